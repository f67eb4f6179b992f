"""What a user's model consists of, whether it can be analysed, and why it fails on a table."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import (
    BaggingClassifier,
    ExtraTreesClassifier,
    RandomForestClassifier,
    StackingClassifier,
)
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

FORESTS = (RandomForestClassifier, ExtraTreesClassifier)


def parts_of(thing: Any) -> Iterator[Any]:
    """A model and all that is in it, splitters and the candidates of a search included."""
    yield thing
    if hasattr(thing, "get_params") and not isinstance(thing, type):
        thing = thing.get_params(deep=False)
    if isinstance(thing, dict | list | tuple):
        for part in thing.values() if isinstance(thing, dict) else thing:
            yield from parts_of(part)


def steps_of(model: BaseEstimator) -> list[BaseEstimator]:
    """The steps from a row to its score, out of pipelines and wrappers that leave scores alone."""
    if type(model) is Pipeline:
        parts = [part for _, part in model.steps if part not in (None, "passthrough")]
        return [step for part in parts for step in steps_of(part)]
    if hasattr(model, "refit") and hasattr(model, "return_train_score"):  # any kind of search
        return steps_of(getattr(model, "best_estimator_", model.estimator))
    if isinstance(model, FixedThresholdClassifier | TunedThresholdClassifierCV):
        return steps_of(getattr(model, "estimator_", model.estimator))
    return [model]


def averages_trees(model: BaseEstimator) -> bool:
    """Is the score that of one decision tree, or the mean of several?"""
    if isinstance(model, BaggingClassifier):
        return model.estimator is None or isinstance(model.estimator, DecisionTreeClassifier)
    return isinstance(model, (DecisionTreeClassifier, *FORESTS))


def seeded_copy(model: BaseEstimator, seed: int) -> BaseEstimator:
    """An unfitted copy, with `seed` wherever the model leaves `random_state` open."""
    if isinstance(model, type) or not hasattr(model, "get_params"):
        raise TypeError(
            f"{model!r} ist kein Modell. Erwartet wird ein Klassifikator von scikit-learn "
            "samt Klammern, etwa model=LogisticRegression()."
        )
    parts = list(parts_of(model))
    if any(map(_is_prefitted, parts)):
        raise ValueError(
            "Das Modell enthält einen schon trainierten Teil (FrozenEstimator oder prefit). Er "
            "könnte die Testzeilen gesehen haben, und jede Zahl wäre geschönt. Übergeben Sie ihn "
            "ohne diese Angabe; dann lernt er allein aus den Trainingsdaten."
        )
    knows_only_once_fitted = any(isinstance(part, StackingClassifier) for part in parts)
    if not (hasattr(model, "predict_proba") or knows_only_once_fitted):
        raise ValueError(
            f"Das Modell {type(model).__name__} liefert keine Wahrscheinlichkeiten "
            "(predict_proba), und ohne Score gibt es weder Schwellwert noch SHAP. Wählen Sie einen "
            "anderen Klassifikator oder umhüllen Sie ihn mit CalibratedClassifierCV(model)."
        )
    copy = clone(model)
    for part in parts_of(copy):
        if getattr(part, "random_state", seed) is None:
            part.random_state = seed
    return copy


def _is_prefitted(part: Any) -> bool:
    prefit = getattr(part, "prefit", False) is True or str(getattr(part, "cv", "")) == "prefit"
    return prefit or isinstance(part, FrozenEstimator)


@contextmanager
def failures_explained(where: str) -> Iterator[None]:
    """Around the fitting and scoring of a user's model."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        cure = "Prüfen Sie seine Einstellungen und Spaltennamen (die Klassen heißen darin 1 und 0)"
        if "unknown categories" in str(error):
            cure = "Ein seltener Wert fehlt im Training. Setzen Sie im Encoder handle_unknown"
            cure += " (beim OneHotEncoder auf 'ignore')"
        raise ValueError(
            f"Das Modell kommt {where} nicht zurecht. {cure}, oder versuchen Sie es mit "
            f"model=None. Es meldet: {error}"
        ) from None
