"""Put a step before a model that needs numbers where a table has text or gaps."""

from itertools import groupby

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like, is_numeric_dtype
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import GradientBoostingClassifier, HistGradientBoostingClassifier
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, OrdinalEncoder, TargetEncoder

from evalxai._tables.models import averages_trees, parts_of, steps_of
from evalxai._tables.text import as_text

MAX_LEVELS = 50  # one-hot columns per text column
MAX_CELLS = 30_000_000  # of all one-hot columns together: 240 MB

BOOSTED = (GradientBoostingClassifier, HistGradientBoostingClassifier)
READS_TABLES = (
    ColumnTransformer,
    FunctionTransformer,
    OneHotEncoder,
    OrdinalEncoder,
    TargetEncoder,
)


def encoder(X: pd.DataFrame, one_hot: int, fill: bool) -> ColumnTransformer:
    """A table like `X` as numbers, in the order of its columns. Only the types of `X` are read.

    A text column becomes up to `one_hot` 0/1 columns, or, if that is 0, one column of codes.
    A gap in text is a value of its own; with `fill`, a gap in numbers becomes the median.
    """
    named = all(isinstance(name, str) for name in X.columns)
    transformers = []
    for numeric, run in groupby(enumerate(X.dtypes), lambda column: is_numeric_dtype(column[1])):
        places, dtypes = zip(*run, strict=True)
        columns = [X.columns[place] if named else place for place in places]
        if numeric:
            median = [SimpleImputer(strategy="median", keep_empty_features=True)] * fill
            transformers.append((make_pipeline(FunctionTransformer(_as_numbers), *median), columns))
        else:
            transformers += [
                (make_pipeline(FunctionTransformer(as_text), _text_step(dtype, one_hot)), [column])
                for column, dtype in zip(columns, dtypes, strict=True)
            ]
    return ColumnTransformer([(f"part{i}", *part) for i, part in enumerate(transformers)])


def _as_numbers(table: pd.DataFrame) -> np.ndarray:
    return table.to_numpy(dtype=float, na_value=np.nan)


def _text_step(dtype: object, one_hot: int) -> BaseEstimator:
    if one_hot:
        return OneHotEncoder(max_categories=one_hot, handle_unknown="ignore", sparse_output=False)
    step = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
        step.set_params(categories=[as_text(dtype.categories.to_frame())[:, 0].tolist()])
    return step


def keeps_columns(step: BaseEstimator) -> bool:
    """Is this an `encoder` that turns each column into one, in the same place?"""
    return isinstance(step, ColumnTransformer) and all(
        isinstance(part, Pipeline)
        and getattr(part[0], "func", None) in (_as_numbers, as_text)
        and not isinstance(part[-1], OneHotEncoder)
        for _, part, _ in step.transformers
    )


def with_encoder(model: BaseEstimator, X: pd.DataFrame) -> tuple[BaseEstimator, str]:
    """The model, behind an `encoder` if it needs one for this table, and what that does."""
    parts = [part for part in parts_of(model) if hasattr(part, "fit")]
    if any(isinstance(part, READS_TABLES) or _may_ask_for_names(part) for part in parts):
        return model, "Die Pipeline erhält die Tabelle unverändert."
    imputes = any(isinstance(part, SimpleImputer | KNNImputer) for part in parts)
    fill = X.isna().any(axis=None) and not (imputes or all(map(_takes_gaps, parts)))
    if any(isinstance(part, HistGradientBoostingClassifier) for part in parts):
        fill = fill or X.isna().all().any()  # it takes gaps, but crashes on an empty column
    texts = sum(not is_numeric_dtype(dtype) for dtype in X.dtypes)
    if not (texts or fill):
        return model, ""
    # Trees can single out any code, but to other models codes would suggest an order.
    final = steps_of(model)[-1]
    one_hot, notes = 0, []
    if texts and (averages_trees(final) or isinstance(final, BOOSTED)):
        notes.append("Die Werte jeder Textspalte sind für die Bäume durchnummeriert.")
    elif texts:
        one_hot = int(np.clip(MAX_CELLS // (len(X) * texts), 2, MAX_LEVELS))
        notes.append(f"Aus jeder Textspalte werden bis zu {one_hot} Spalten mit 0 und 1.")
    if fill:
        notes.append("Lücken in Zahlenspalten füllt der Median der Trainingsdaten.")
    return Pipeline([("encoder", encoder(X, one_hot, bool(fill))), ("model", model)]), " ".join(
        notes
    )


def _may_ask_for_names(part: BaseEstimator) -> bool:
    """A transformer from outside scikit-learn, or a model that is told its categories by name."""
    is_foreign = hasattr(part, "transform") and not type(part).__module__.startswith("sklearn.")
    categories = getattr(part, "categorical_features", ())
    return is_foreign or (is_list_like(categories) and any(isinstance(c, str) for c in categories))


def _takes_gaps(part: BaseEstimator) -> bool:
    tags = getattr(part, "__sklearn_tags__", None)
    return isinstance(part, Pipeline) or (tags is not None and tags().input_tags.allow_nan)
