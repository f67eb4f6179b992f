"""Refuse a table whose layout or labels would be misread, naming the cause and the cure."""

from collections.abc import Hashable, Iterable
from difflib import get_close_matches

import pandas as pd
from pandas.api import types

from evalxai._tables.text import normal, spelling_fault
from evalxai.formatting import num, quoted

MAX_ROWS = 100_000
MAX_FEATURES = 200


def check_layout(
    frame: pd.DataFrame, target: Hashable, unit: Hashable, time: Hashable
) -> list[Hashable]:
    """What the names and the size reveal. Returns the three columns as the table spells them."""
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(
            f"Erwartet wird eine pandas-Tabelle (DataFrame), nicht {type(frame).__name__}. "
            "Eine Datei lesen Sie mit pd.read_csv(…) oder pd.read_excel(…) ein."
        )
    if frame.columns.nlevels > 1:
        raise ValueError(
            "Die Spaltennamen haben mehrere Ebenen. Geben Sie jeder Spalte einen einfachen "
            "Namen, etwa mit table.columns = table.columns.get_level_values(-1)."
        )
    if repeated := _repeated_names(frame.columns):
        raise ValueError(
            f"Spaltennamen kommen doppelt vor: {quoted(repeated)} (beim Einlesen hängt pandas an "
            "den zweiten „.1“ an). Benennen Sie eine der Spalten um oder entfernen Sie sie."
        )
    names = [_find(frame, target, "Zielspalte")]
    for role, name in (("unit", unit), ("time", time)):
        names.append(None if name is None else _find(frame, name, f"Spalte für {role}"))
    given = [name for name in names if name is not None]
    if len(set(given)) < len(given):
        raise ValueError("target, unit und time müssen verschiedene Spalten nennen.")
    rows, features = frame[names[0]].count(), frame.shape[1] - len(given)
    excess = []
    if rows > MAX_ROWS:
        draw = f"sample({MAX_ROWS}, random_state=0)" if time is None else f"tail({MAX_ROWS})"
        excess.append(
            f"Sie hat {num(rows, 0)} Zeilen, und die Grenze liegt bei {num(MAX_ROWS, 0)}. Nehmen "
            f"Sie einen Teil, etwa mit table = table.{draw}.sort_index()."
        )
    if features > MAX_FEATURES:
        excess.append(
            f"Sie hat {num(features, 0)} Merkmale, und die Grenze liegt bei {MAX_FEATURES}. "
            "Entfernen Sie Spalten mit table = table.drop(columns=[…]), und zwar nach Sachwissen: "
            "Eine Auswahl nach dem Zusammenhang mit der Klasse wäre ein Datenleck."
        )
    if excess:
        raise ValueError(" ".join(["Die Tabelle ist zu groß.", *excess]))
    return names


def _find(frame: pd.DataFrame, wanted: Hashable, role: str) -> Hashable:
    if not types.is_hashable(wanted):
        raise TypeError(f"Als {role} wird der Name einer einzelnen Spalte erwartet.")
    for name in frame.columns:
        if normal(name) == normal(wanted):
            return name
    raise ValueError(_missing(frame, wanted, role))


def _repeated_names(columns: pd.Index) -> list[str]:
    names = pd.Index([normal(str(name)) for name in columns])
    # pandas reads a second "Alter" as "Alter.1". "Frage 2.1" is a name of its own.
    renamed = [n for n in names if f"{n}.1" in names and not n[-1:].isdigit()]
    return [*names[names.duplicated()].unique(), *renamed]


def _missing(frame: pd.DataFrame, target: Hashable, role: str) -> str:
    for name in map(str, frame.columns):
        separator = max(";,\t|", key=name.count)
        if separator in name and (frame.shape[1] == 1 or str(target) in name.split(separator)):
            return (
                f"Die Daten stehen in nur einer Spalte, {quoted([name])}: Das Trennzeichen stimmt "
                f"nicht. Lesen Sie die Datei mit pd.read_csv(…, sep={separator!r}) ein."
            )
    message = f"Die {role} {quoted([target])} gibt es nicht."
    if target in frame.index.names:
        return f"{message} So heißt der Index; table = table.reset_index() macht ihn zur Spalte."
    if frame.head(10).astype(str).eq(str(target)).any(axis=None):
        return (
            f"{message} Der Name steht in einer Datenzeile, wohl unter einer Überschrift. "
            "Überspringen Sie die Zeilen über den Spaltennamen mit pd.read_csv(…, skiprows=…)."
        )
    if frame.shape[1] == 1:
        message += " Die Tabelle hat nur eine Spalte: Prüfen Sie das Trennzeichen (sep=…)."
    return f"{message}{_nearest(target, frame.columns)} Die Spalten sind {quoted(frame.columns)}."


def check_labels(labels: pd.Series, positive: Hashable) -> None:
    """The target column has two classes and no gaps, and one of them is `positive`."""
    column = f"Die Zielspalte {quoted([labels.name])}"
    if labels.empty:
        raise ValueError(f"{column} ist leer: Die Tabelle hat keine Zeilen. Prüfen Sie die Datei.")
    cell = f"table[{labels.name!r}]"
    if labels.hasnans:
        raise ValueError(
            f"{column} hat Lücken (Index {quoted(labels.index[labels.isna()])}). Ohne bekannte "
            "Klasse lässt sich ein Fall weder lernen noch prüfen. Ergänzen Sie die Werte oder "
            f"entfernen Sie die Zeilen, etwa mit table = table[{_known(labels)}]."
        )
    classes = labels.value_counts().loc[lambda cases: cases > 0].index.tolist()
    if fault := spelling_fault(labels.name, classes):
        raise ValueError(f"{column} enthält mehrere Schreibweisen derselben Klasse: {fault}")
    if len(classes) > 2:
        raise ValueError(
            f"{column} enthält {num(len(classes), 0)} Klassen statt zwei: {quoted(classes)}. "
            "Entfernen Sie die Zeilen der übrigen Klassen oder fassen Sie Klassen zusammen, "
            f"etwa mit {cell} = {cell}.isin([…]) und positive=True."
        )
    if len(classes) < 2:
        raise ValueError(
            f"{column} enthält nur die Klasse {quoted(classes)}. Nötig sind Fälle aus zwei "
            "Klassen; prüfen Sie, ob ein Filter die andere entfernt hat."
        )
    if not (types.is_scalar(positive) and pd.notna(positive) and positive in classes):
        raise ValueError(
            f"{column} enthält die positive Klasse {positive!r} nicht. "
            f"Schreiben Sie positive={classes[0]!r} oder positive={classes[1]!r}."
        )


def check_role(column: pd.Series | None, role: str) -> None:
    """The column of `unit` or `time` has a value for each row, spelt in one way."""
    if column is None:
        return
    subject = f"Die Spalte {quoted([column.name])} ({role})"
    if column.hasnans:
        raise ValueError(
            f"{subject} hat Lücken (Index {quoted(column.index[column.isna()])}). Solche Zeilen "
            "lassen sich keiner Seite der Aufteilung zuordnen. Ergänzen Sie die Werte oder "
            f"entfernen Sie die Zeilen mit table = table[{_known(column)}]."
        )
    if column.nunique() < 2:
        raise ValueError(f"{subject} hat nur einen Wert; danach lässt sich nicht aufteilen.")
    declared = isinstance(column.dtype, pd.CategoricalDtype)
    if role == "unit" and not declared and (fault := spelling_fault(column.name, column.unique())):
        cell = f"table[{column.name!r}]"
        raise ValueError(
            f"{subject} enthält mehrere Schreibweisen derselben Kennung: {fault} Ist Verschiedenes "
            f"gemeint, hilft {cell} = {cell}.astype('category')."
        )


def _known(column: pd.Series) -> str:
    """Code for the rows that have a value. Text may be blank."""
    is_text = types.infer_dtype(column) == "string"
    return f"table[{column.name!r}]" + (".str.strip().str.len() > 0" if is_text else ".notna()")


def _nearest(wanted: object, names: Iterable[object]) -> str:
    known = {str(name).strip().lower(): name for name in names}
    match = get_close_matches(str(wanted).strip().lower(), known, n=1, cutoff=0.5)
    return f" Meinten Sie {known[match[0]]!r}?" if match else ""
