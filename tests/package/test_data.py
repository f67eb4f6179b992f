import re
from decimal import Decimal
from io import StringIO

import numpy as np
import pandas as pd
import pytest

from evalxai.data import Dataset
from evalxai.grouping import feature_groups
from evalxai.importance import permutation_importance
from tables import customers

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

ROWS = len(customers())
TRUTH = (customers()["Kündigung"] == "ja").astype(int).tolist()


def load(table, target="Kündigung", positive="ja"):
    return Dataset.from_frame(table, target=target, positive=positive)


def refusal(table, **names):
    with pytest.raises(ValueError) as error:
        load(table, **names)
    return str(error.value)


def cycle(*values):
    return [values[row % len(values)] for row in range(ROWS)]


def export(table):
    return table.to_csv(sep=";", decimal=",", index=False)


def read(text, **options):
    return pd.read_csv(StringIO(text), **{"sep": ";", "decimal": ","} | options)


@pytest.mark.parametrize("dtype", [None, object, "category", "nullable"])
@pytest.mark.parametrize(
    ("negative", "positive"),
    [("gutartig", "bösartig"), ("a", "b"), (0, 1), (1, 0), (2, -1), (False, True), (True, False)],
)
def test_the_named_class_is_positive_whichever_sorts_first(negative, positive, dtype):
    labels = pd.Series([positive if case else negative for case in TRUTH])
    labels = (
        labels.convert_dtypes() if dtype == "nullable" else labels.astype(dtype or labels.dtype)
    )
    data = load(customers().assign(Kündigung=labels), positive=positive)
    assert data.y.tolist() == TRUTH
    assert data.classes == (str(negative), str(positive))


def test_values_and_index_stay_and_the_table_is_not_shared():
    table = customers().set_axis(cycle("b", "a", "c"))
    before = table.copy()
    data = load(table)
    pd.testing.assert_frame_equal(data.X, before.drop(columns="Kündigung"))
    data.X.iloc[0, 0] = -1
    pd.testing.assert_frame_equal(table, before)


def test_every_kind_of_gap_becomes_nan():
    table = (
        customers()
        .convert_dtypes()
        .assign(Ort=cycle("Ulm", " ", None), Betrag=cycle(Decimal("1.5"), None))
    )
    X = load(table).X
    pd.testing.assert_frame_equal(X.iloc[:, :4], customers().iloc[:, :4])
    assert X["Ort"].isna().tolist() == cycle(False, True, True)
    assert X["Betrag"].dtype == float and X["Betrag"].sum() == 1.5 * ROWS / 2


def test_a_spreadsheets_empty_rows_and_columns_are_left_out():
    lines = [f"{line};" for line in export(customers().assign(Kündigung=TRUTH)).splitlines()]
    data = load(read("\n".join([*lines[:9], ";;;;;", *lines[9:], ";; ;;;"])), positive=1)
    pd.testing.assert_frame_equal(data.X.reset_index(drop=True), customers().iloc[:, :4])
    assert data.y.tolist() == TRUTH and data.classes == ("0", "1")


@pytest.mark.parametrize(
    "column",
    [
        cycle(1),
        cycle("immer"),
        cycle(np.nan),
        cycle("0", "1", "2", "3+"),
        cycle("18-25", "26-35", "36-45"),
        cycle("1. Klasse", "2. Klasse"),
        cycle("10 bis 19", "20 bis 29"),
        cycle("<1000", "1000-2000", ">2000"),
        cycle("0", "1", "2", ">2"),
        cycle("0", "1", "2", "mehr"),
        cycle("2019-20", "2020-21"),
        cycle("06:00", "14:00", "22:00"),
        cycle("Marke 12", "Dezernat 10"),
        cycle("a", "b", 3),
        pd.Categorical(cycle("01067", "80331", "?")),
        pd.cut(np.arange(ROWS), 3),
        np.arange(ROWS) ** 2,
        cycle(0, 0, 0, 5000, 5100, 5200, 5300, 5400),
        cycle(-1, 0, 1),
        cycle(99, *range(18, 81)),
        pd.Categorical(cycle("AA", "Aa", "aa")),
        np.arange(ROWS, dtype=float),
    ],
)
def test_harmless_columns_pass(column):
    X = load(customers().assign(Probe=column)).X
    assert X["Probe"].equals(pd.Series(column))


@pytest.mark.parametrize(
    ("column", "cause", "cure"),
    [
        (cycle("1,5", "2,25"), "Zahlen als Text", "Dezimalkomma"),
        (cycle("1.234,5", "7"), "Zahlen als Text", "Punkt Tausender"),
        (cycle("1,168", "938"), "Zahlen als Text", "Komma Tausender"),
        (cycle("119,- €", "89,- €"), "Zahlen als Text", "Einheiten"),
        (cycle(*(f"{n} Monate" for n in range(30))), "Zahlen als Text", "Einheiten"),
        (cycle("1.5", "2.25"), "Zahlen als Text", "Dezimalpunkt"),
        (cycle("1", "2", "?"), "Zahlen als Text", "na_values={'Probe': ['?']}"),
        (cycle(1.5, 2, "k. A."), "Zahlen als Text", "na_values={'Probe': ['k. A.']}"),
        (cycle("1", "2", "?", "-", "k. A."), "Zahlen als Text", "['?', '-', 'k. A.']"),
        (cycle("12 €", "7 €"), "Zahlen als Text", "Einheiten"),
        (cycle(*(f"{kg} kg" for kg in range(30))), "Zahlen als Text", "Einheiten"),
        (cycle(*map(str, range(30))), "Zahlen als Text", "to_numeric"),
        (cycle(1.0, -np.inf), "unendlich", "mask"),
        (cycle(1.0, 1e300), "zu große", "Berichtigen"),
        (np.arange(ROWS)[::-1] + 1000, "Kennung", "drop"),
        (np.delete(np.arange(ROWS + 9), range(5, 14)), "Kennung", "drop"),
        (np.where(np.arange(ROWS) == 7, np.nan, np.arange(ROWS)), "Kennung", "drop"),
        ([f"K-{row % 70}" for row in range(ROWS)], "Kennung", "unit='Probe'"),
        (cycle(-999, *range(20, 29)), "„−999“", "na_values={'Probe': [-999]}"),
        (cycle(-1, *range(20, 70)), "„−1“", "na_values"),
        (cycle(1, 2, 3, 4, 5, 98, 99), "„98“ und „99“", "na_values"),
        ([9999, *cycle(1.5, 2, 70)[1:]], "„9999“", "na_values"),
        (cycle("nein", "NEIN", "ja"), "„nein“ und „NEIN“", "lower"),
        (cycle("Süd", "Sued", "Nord"), "„Süd“ und „Sued“", "replace"),
        ([f"K-{row}" for row in range(ROWS)], "Kennung", "drop"),
        (cycle(*(f"Der Kunde rief heute zum {n}. Mal an" for n in range(25))), "Freitext", "drop"),
        (pd.date_range("2024-01-01", periods=ROWS), "Datum", "time='Probe'"),
        (pd.date_range("2024-01-01", periods=ROWS, tz="UTC"), "Datum", "time='Probe'"),
        (pd.date_range("2024-01-01", periods=ROWS).date, "Datum", "time='Probe'"),
        (cycle("31.01.2024", "1.2.2024"), "Datum", "time='Probe'"),
        (cycle("2024-01-31 12:00", "2024-02-01 08:15"), "Datum", "time='Probe'"),
        (cycle("3. März 2024", "Jan 5, 2024"), "Datum", "time='Probe'"),
        (cycle(20240131, 20240201), "Datum", "time='Probe'"),
        (cycle(31012024, 1022024), "Datum", "time='Probe'"),
        (cycle("Jan 22", "January 2022"), "Datum", "category"),
        (cycle("Montag, 3. März 2025", "27.01."), "Datum", "time='Probe'"),
        (cycle(*(f"8:{minute}" for minute in range(10, 40))), "Zeit", "drop"),
        (cycle([1], [2]), "weder", "drop"),
    ],
)
def test_a_misleading_column_is_named_with_cause_and_cure(column, cause, cure):
    message = refusal(customers().assign(Probe=column))
    assert "„Probe“" in message and cause in message and cure in message


@pytest.mark.parametrize("name", ["customerid", "KundenID", "RowNumber", "Matrikel", "Unnamed: 0"])
def test_an_identifier_is_known_by_its_name(name):
    assert "Kennung" in refusal(customers().assign(**{name: np.arange(ROWS) ** 2}))


@pytest.mark.parametrize("name", ["PAID", "LIPID", "Preis-Index"])
def test_a_similar_name_is_no_identifier(name):
    assert name in load(customers().assign(**{name: np.arange(ROWS) ** 2})).X


@pytest.mark.parametrize(
    ("change", "positive"),
    [
        ({"Kündigung": cycle("ja", "nein", " ", None)}, "ja"),
        ({"Kündigung": cycle(1, 0, np.nan)}, 1),
        ({"Kündigung": cycle("ja", "Ja ", "nein")}, "ja"),
        ({"Probe": cycle("Süd", "SUED", "Su\u0308d ", "Nord")}, "ja"),
        ({"Probe": cycle(1.0, np.inf)}, "ja"),
        ({"Probe": cycle(*map(str, range(30)))}, "ja"),
        ({"Probe": cycle("Jan 22", "Feb 22")}, "ja"),
    ],
)
def test_the_cure_works_as_it_is_written(change, positive):
    names = {"table": customers().assign(**change), "np": np, "pd": pd}
    message = refusal(names["table"], positive=positive)
    exec(re.search(r"table\S* = .*?[)\]](?=\.$|\. | um)", message)[0], names)
    assert load(names["table"], positive=positive).classes in [("nein", "ja"), ("0", "1")]


def test_text_keeps_the_type_by_which_a_pipeline_selects_it():
    assert list(load(customers().convert_dtypes()).X.select_dtypes("string")) == ["Tarif"]


def test_all_faulty_columns_are_reported_at_once():
    message = refusal(customers().assign(Kundennr=np.arange(ROWS) * 7, Tag="01.02.2024"))
    assert "„Kundennr“" in message and "„Tag“" in message


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_blanks_and_unicode_form_never_matter(dtype):
    clean = customers().assign(Ort=cycle("Bad Tölz", "Bad Tölz", "Bad Tölz", "Ulm"))
    saved = clean.assign(
        Ort=cycle("Bad Tölz", " Bad\xa0 Tölz ", "Bad To\u0308lz", "Ulm\t"),
        Kündigung=clean["Kündigung"] + cycle("", " "),
    ).astype({"Ort": dtype, "Kündigung": dtype})
    data = load(saved.rename(columns={"Kündigung": "Ku\u0308ndigung "}), positive="ja ")
    assert data.X["Ort"].tolist() == clean["Ort"].tolist() and data.y.tolist() == TRUTH


@pytest.mark.parametrize(
    ("cells", "condition", "expected"),
    [
        (["1.234,5", " 7", "k. A."], "Punkt Tausender", [1234.5, 7, np.nan]),
        (["1.234", "12"], "Punkt Tausender", [1234, 12]),
        (["3,550", "938"], "Komma Tausender", [3550, 938]),
        (["3,550", "938"], "Dezimalkomma", [3.55, 938]),
        (["-1,5", "2.25", "?"], "Dezimalkomma", [-1.5, 2.25, np.nan]),
        ([-999, 20, 21, 25], "Lücke", [np.nan, 20, 21, 25]),
    ],
)
def test_a_cure_mends_its_column_and_no_other(cells, condition, expected):
    table = customers().assign(Probe=cycle(*cells), Größe=cycle(1.75, 1.8), Ort=cycle("?", "Ulm"))
    message, before = refusal(table), table.drop(columns=["Probe", "Kündigung"])
    assert "thousands" not in message and "decimal=" not in message
    exec(re.search(rf"{condition}, hilft (.*?\))(\. [A-Z]| oder)", message)[1], globals(), locals())
    X = load(table).X
    np.testing.assert_equal(X.pop("Probe").to_numpy(), cycle(*expected))
    pd.testing.assert_frame_equal(X, before)


def test_the_overview_shows_how_each_column_was_read():
    table = customers().assign(
        PLZ=cycle(1067, 80331), Preis=cycle(3.55, 4), Tag=cycle("1.2.2024", "31.01.2024")
    )
    data = Dataset.from_frame(table, target="Kündigung", positive="ja", time="Tag")
    rows = {name: rest for name, *rest in data.overview().rows}
    assert set(rows) == set(table.columns)
    assert rows["PLZ"] == ["Zahl", "1067 bis 80331", "0"] and rows["Preis"][1] == "3,55 bis 4"
    assert rows["Tag"][:2] == ["Zeit", "31.01.2024 bis 01.02.2024"]
    assert rows["Tarif"][::2] == ["Kategorie", "4"] and "„Plus“" in rows["Tarif"][1]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (cycle("Ja", "ja ", "nein"), "Schreibweisen derselben Klasse: „Ja“ und „ja“"),
        (cycle("ja", "Ja"), "Schreibweisen"),
        (cycle("ja", "nein", "vielleicht"), "3 Klassen statt zwei"),
        (cycle("ja"), "nur die Klasse „ja“"),
        (cycle("ja", "nein", None), "Lücken (Index „2“, „5“"),
        (cycle("ja", "nein", ""), "Lücken"),
        (cycle("Ja", "Nein"), "positive='Ja' oder positive='Nein'"),
        (cycle(0, 1), "positive=0 oder positive=1"),
    ],
)
def test_faulty_labels(labels, expected):
    message = refusal(customers().assign(Kündigung=labels))
    assert "„Kündigung“" in message and expected in message


def test_faults_of_reading_a_file():
    text = export(customers())
    pd.testing.assert_frame_equal(load(read(text)).X, customers().iloc[:, :4])
    assert "sep=';'" in refusal(read(customers().to_csv(sep=";"), sep=","))
    assert "sep=','" in refusal(read(customers().to_csv()))
    assert "decimal=','" in refusal(read(text, decimal="."))
    assert "skiprows" in refusal(read(f"Kunden 2024;;;;\n{text}"))
    assert "Kennung" in refusal(read(customers().to_csv(sep=";", decimal=",")))
    assert "doppelt vor: „Alter“" in refusal(read(text.replace("Tarif", "Alter")))
    assert "keine Zeilen" in refusal(read(text.splitlines()[0]))


def test_faults_of_the_layout():
    table = customers()
    assert "Meinten Sie 'Kündigung'?" in refusal(table, target="kuendigung")
    assert "reset_index" in refusal(table.set_index("Kündigung"))
    assert "doppelt vor: „Alter“" in refusal(table.rename(columns={"Tarif": "Alter"}))
    assert "nur die Zielspalte" in refusal(table[["Kündigung"]])
    assert "Ebenen" in refusal(pd.concat({"oben": table}, axis=1))
    with pytest.raises(TypeError, match="read_csv"):
        load("kunden.csv")


@pytest.mark.parametrize(("rows", "features"), [(100_000, 1), (30, 200)])
def test_the_size_limit_is_100000_rows_and_200_features(rows, features):
    def table(rows, features):
        return pd.DataFrame(np.zeros((rows, features))).assign(Ziel=np.arange(rows) % 2)

    assert load(table(rows, features), "Ziel", 1).X.shape == (rows, features)
    message = refusal(table(rows + 1, features + 1), target="Ziel", positive=1)
    assert "zu groß" in message
    assert ("sample" in message, "drop" in message) == (rows == 100_000, features == 200)


def test_correlated_columns_form_a_group_and_all_others_stand_alone():
    X = load(customers().assign(Konstante=1, Rabatt=-customers()["Alter"])).X
    assert feature_groups(X) == {
        "Alter + 2 weitere": ["Alter", "Rabatt", "Umsatz in $"],
        **{name: [name] for name in ("Tarif", "Newsletter", "Konstante")},
    }
    assert feature_groups(X[["Tarif"]]) == {"Tarif": ["Tarif"]}


def test_given_groups_are_completed_and_checked():
    X = customers()[["Alter", "Tarif", "Newsletter"]]
    given = {"Vertrag": ["Tarif", "Newsletter"]}
    assert feature_groups(X, given) == given | {"Alter": ["Alter"]}
    with pytest.raises(ValueError, match="Tariff"):
        permutation_importance(len, X, TRUTH, groups=feature_groups(X, {"Vertrag": ["Tariff"]}))
    for malformed in ({"Vertrag": "Tarif"}, [["Tarif", "Alter"]]):
        with pytest.raises(TypeError, match="haben die Form"):
            feature_groups(X, malformed)
    with pytest.raises(ValueError, match="heißen wie"):
        feature_groups(X, {"Alter": ["Tarif"]})
