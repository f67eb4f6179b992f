"""Rows that belong together: refused unless named, and once named never split apart."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.ensemble import RandomForestClassifier

from evalxai._tables.dependence import _likeness
from evalxai._tables.door import Labels
from evalxai.data import Dataset
from evalxai.metrics import auc, auc_interval, count, decide, measures, youden_threshold
from evalxai.study import run_study
from evalxai.validation import cross_validate
from tables import copied, noise, series, signal, survey, visits

ID = "Patienten-ID"
FOREST = RandomForestClassifier(15)


def load(table, **roles):
    return Dataset.from_frame(table, target="krank", positive="ja", **roles)


def refusal(table, **roles):
    with pytest.raises(ValueError) as error:
        run_study(load(table, **roles), model=FOREST)
    return str(error.value)


@pytest.mark.parametrize("rows", [1, 0.5])
@pytest.mark.parametrize("form", [int, float, "P{}".format, lambda n: n * 7919 % 1009])
def test_an_identifier_that_repeats_is_known_by_its_values(form, rows):
    table = visits().sample(frac=rows, random_state=0)
    table["x"] = table.pop(ID).map(form)
    assert "„x“" in refusal(table) and "unit='x'" in refusal(table)
    assert "x" not in load(table, unit="x").X
    assert "unit='x'" in refusal(table.assign(Tag=range(len(table))), time="Tag")


def test_an_identifier_is_known_even_if_it_is_sorted_by_class():
    table = visits().sort_values(["krank", ID]).drop(columns=ID)
    assert "unit='x'" in refusal(table.assign(x=np.arange(320) // 4))


@pytest.mark.parametrize(
    ("table", "copies"),
    [
        (copied(), 200),
        (pd.concat([noise(), noise()[:60]]), 60),
        (pd.concat([noise(400, 0.05), *[noise(400, 0.05).query("krank == 'ja'")] * 4]), 80),
    ],
)
def test_copies_are_counted_and_both_cures_named(table, copies):
    message = refusal(table)
    assert message.startswith(f"{copies} der") and "drop_duplicates" in message
    assert "unit=" in message and len(load(table.drop_duplicates()).y) == len(table) - copies


def test_a_series_is_refused_also_when_only_a_column_tells_its_order():
    assert "time='Zeit'" in refusal(series())
    stamped = series().assign(u=1.7e9 + 3600 * np.arange(400)).sample(frac=1, random_state=0)
    assert "time='u'" in refusal(stamped)


@pytest.mark.parametrize("table", [visits(), copied(), series()])
def test_one_can_vouch_for_independence(table):
    assert "independent=True" in refusal(table)
    assert len(load(table, independent=True).y) == len(table)


def questionnaire():
    """Correlated answers whose sum decides the class, so that twins always agree."""
    random = np.random.default_rng(0)
    answers = pd.DataFrame(random.normal(random.normal(size=(2000, 1)), 0.5, (2000, 6)))
    answers = answers.round().clip(-2, 2)
    return answers.assign(krank=np.where(answers.sum(axis=1) > 0, "ja", "nein"))


def tumours():
    table = load_breast_cancer(as_frame=True).frame
    return table.assign(krank=table.pop("target").map({0: "ja", 1: "nein"}))


@pytest.mark.parametrize(
    "table", [survey(), questionnaire(), signal(), tumours(), pd.concat([noise(), noise()[:4]])]
)
def test_independent_rows_pass_however_they_are_sorted(table):
    for keys in ([], ["krank"], [table.columns[1]], [table.columns[0], "krank"], list(table)):
        assert len(load(table.sort_values(keys)).y) == len(table)


def test_a_jump_between_the_classes_is_no_wandering():
    flowers = load_iris(as_frame=True).frame.sort_values("sepal width (cm)", kind="stable")
    load(flowers.assign(krank=np.where(flowers.pop("target") == 0, "ja", "nein")))
    table = signal(1500).sort_values("krank")
    load(table.assign(**{n: table[n].where(table["krank"] == "ja") for n in ("BMI", "Puls")}))


@pytest.mark.filterwarnings("error")
def test_a_series_whose_classes_take_turns_is_refused():
    turns = np.where(np.arange(400) // 8 % 2, "ja", "nein")
    assert "Zeitreihe" in refusal(series().assign(krank=turns))


def test_a_column_that_only_grows_is_not_taken_for_the_time_unasked():
    message = refusal(series().assign(Preis=1.01 ** np.arange(400)))
    assert "time='Preis', wenn" in message and "time='Zeit'" in message


def test_groups_that_are_not_alike_overall_are_not_alike_beside_their_neighbours():
    means = np.resize([0.7, -0.7], 24)
    values = (means[:, None] + np.resize([1, -1], 6)).reshape(1, -1)
    assert not np.any(_likeness(values, np.full(24, 6), 1e-5))


def test_an_identifier_that_looks_like_a_measurement_is_offered_as_unit():
    table = visits()
    assert "unit='x'" in refusal(table.assign(x=table.pop(ID).map("{}a".format)))


def test_weeks_are_offered_as_time():
    assert "time='x'" in refusal(noise().assign(x=["2024-W05", "2024-W06"] * 100))


@pytest.mark.parametrize("convert", [list, pd.Series, np.array])
def test_labels_that_have_lost_their_units_are_not_split_at_random(convert):
    study = run_study(load(visits(), unit=ID), model=FOREST)
    with pytest.raises(ValueError, match=r"study\.y_train"):
        cross_validate(study.model, study.X_train, convert(study.y_train))


class Spy(ClassifierMixin, BaseEstimator):
    """Fails if it is asked about a row that it should not be judged on."""

    def __init__(self, apart=False, later=False):
        self.apart, self.later = apart, later

    def fit(self, X, y):
        self.seen_, self.classes_ = X, np.array([0, 1])
        return self

    def predict_proba(self, X):
        assert not (self.apart and set(X["wer"]) & set(self.seen_["wer"]))
        assert not (self.later and X["wann"].min() <= self.seen_["wann"].max())
        return np.c_[1 - X["BMI"] / 50, X["BMI"] / 50]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("staggered", [0, 1])
@pytest.mark.parametrize(("unit", "time"), [(ID, None), (None, "Tag"), (ID, "Tag")])
def test_no_model_is_judged_on_a_known_person_or_an_earlier_day(unit, time, staggered, seed):
    table = visits().assign(wer=lambda t: t[ID], wann=lambda t: t.index % 4 + staggered * t[ID])
    days = pd.Timestamp("2023-12-30") + pd.to_timedelta(table["wann"], "D")
    table = table.assign(Tag=days.dt.strftime("%d.%m.%Y")).sample(frac=1, random_state=seed)
    table = table.drop(columns=list({ID, "Tag", "Region"} - {unit, time}))
    data = load(table, unit=unit, time=time, independent=True)
    study = run_study(data, model=Spy(bool(unit), bool(time)), seed=seed)
    validation = cross_validate(study.model, study.X_train, study.y_train, seed=seed)
    judged = np.concatenate(validation.tested)
    y, scores = np.asarray(study.y_train)[judged], np.asarray(validation.scores)[judged]
    assert youden_threshold(study.y_train, validation.scores) == youden_threshold(y, scores)
    assert count(study.y_train, decide(validation.scores)) == count(y, decide(scores))
    assert measures(study.y_train, validation.scores).loc["AUC", "value"] == auc(y, scores)
    assert (len(judged) == len(study.y_train)) == (time is None)
    assert all(f"„{name}“" in study.split for name in (unit, time) if name)
    assert ("zugelost" in study.split) == (len(study.y_train) + len(study.y_test) < 320)


@pytest.mark.parametrize(
    ("table", "roles"), [(visits(), {"unit": ID}), (series().assign(t=range(400)), {"time": "t"})]
)
def test_noise_is_no_better_than_chance_once_the_dependence_is_named(table, roles):
    study = run_study(load(table, **roles), model=FOREST)
    assert auc_interval(study.y_test, study.scores).low < 0.5
    assert np.nanmean(cross_validate(study.model, study.X_train, study.y_train).auc) < 0.75


@pytest.mark.parametrize(
    "texts",
    [
        ["31.12.2023", "1.2.2024", "02.02.2024", "1. 3. 2024"],
        ["31.12.99", "02.01.00", "01.02.00"],
        ["31.01.2024 9:05", "31.01.2024, 10:00 Uhr", "31.01.2024 10:00:01", "01.02.2024"],
        ["2023-12-31", "2024-01-02 08:00", "2024-01-02T09:00:00"],
        ["2024-01-01T12:00:00+02:00", "2024-01-01T11:00:00Z"],
        ["Montag, 3. März 2025", "1. April 2025", "Mai 2025", "02-Okt-2025"],
        ["12/2023", "01/2024"],
        ["2023-12", "2024-01"],
        ["31. Jan. 2024", "1. Febr. 2024"],
        ["2023-W52", "2024-W01", "2024-W01-3", "20240131T0900"],
        ["31/01/2024", "01/02/2024"],
        ["9", "10"],
        [31012024, 1022024],
        [12.2019, 1.2020],
        [-1.5, 2, 2024],
        pd.Categorical(["Mo", "Di"], ["Mo", "Di"], ordered=True),
        pd.date_range("2024-01-01", periods=3, tz="Europe/Berlin"),
        pd.date_range("2024-01-01", periods=3).date,
        pd.period_range("2024-01", periods=3, freq="M"),
    ],
)
def test_times_are_put_in_order(texts):
    place = np.arange(200)[::-1] % len(texts)
    data = load(noise().assign(t=pd.Series(texts).iloc[place].array), time="t")
    assert data.y.time.tolist() == place.tolist() and " bis " in data.overview().rows[1][2]


@pytest.mark.parametrize(
    ("column", "roles", "expected"),
    [
        (["03/04/2024", "04/03/2024"], {"time": "x"}, "kein eindeutiges Datum"),
        (["01/31/2024", "02/01/2024"], {"time": "x"}, "kein eindeutiges Datum"),
        (["30.02.2024", "gestern"], {"time": "x"}, "„30.02.2024“ und „gestern“"),
        ([1, None], {"time": "x"}, "Lücken"),
        (["a", " "], {"unit": "x"}, "Lücken"),
        (["p1", "P1"], {"unit": "x"}, "Schreibweisen"),
        ([1, 1], {"time": "x"}, "nur einen Wert"),
        ([1, 2], {"unit": "x"}, "zu wenige Werte von „x“"),
        ([1, 2], {"unit": "X"}, "Meinten Sie 'x'"),
        ([1, 2], {"unit": "x", "time": "x"}, "verschiedene Spalten"),
    ],
)
def test_an_unusable_unit_or_time_is_refused(column, roles, expected):
    assert expected in refusal(noise().assign(x=column * 100), **roles)


def test_a_class_that_ends_before_the_test_period_is_refused():
    table = noise().sort_values("krank").assign(t=range(200))
    assert "Testdaten kein Fall der Klasse „ja“" in refusal(table, time="t")


def test_labels_keep_their_units_and_are_otherwise_an_array():
    data = load(visits(), unit=ID)
    y, rows = data.y, np.arange(320)[::-1]
    for chosen in (y[rows], y[::-1], np.take(y, rows), pickle.loads(pickle.dumps(y[rows].copy()))):
        assert chosen.unit.tolist() == visits()[ID].tolist()[::-1]
    assert np.isscalar(y[0]) and np.isscalar(y.sum()) and y.mean() == 0.5
    assert (replace(data, y=list(y)).y.unit == y.unit).all()


def test_four_equal_rows_tell_as_much_as_one():
    random = np.random.default_rng(0)
    y, unit = np.arange(60) % 2, np.arange(60).repeat(4)
    scores = random.normal(y)
    repeated = measures(Labels(y[unit], unit, None), scores[unit])
    assert repeated.to_numpy() == pytest.approx(measures(y, scores).to_numpy(), abs=0.003)


@pytest.mark.parametrize("waves", [3, 7, 40])
def test_few_waves_give_a_usable_interval_and_say_what_it_holds_for(waves):
    table = signal(1200).assign(Welle=np.arange(1200) % waves)
    study = run_study(load(table, time="Welle"), model=FOREST)
    assert auc_interval(study.y_test, study.scores).low > 0.6
    assert ("wenigen Zeitpunkten" in study.split) == (waves < 40)
