"""The Praxis printout. It keeps the printed chapter's decimal points and English column names."""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
from joblib import cpu_count
from sklearn.metrics import accuracy_score, classification_report

from evalxai.data import Dataset
from evalxai.importance import Importance, permutation_importance, ranked, rule_of_thumb
from evalxai.metrics import auc, count, decide, youden_threshold
from evalxai.study import TEST_SHARE, Study, forest, run_study
from evalxai.tumours import GERMAN, clear_case, load_tumours
from evalxai.validation import CrossValidation, cross_validate

ENGLISH = {german: english for english, german in GERMAN.items()}

# The printed order among features of equal importance. It decides nothing but ties.
TIE_ORDER = [
    GERMAN[name]
    for name in (
        "worst texture",
        "mean texture",
        "symmetry error",
        "concave points error",
        "texture error",
        "mean fractal dimension",
    )
]


def praxis() -> str:
    """Run the printed study from the start and return its printout."""
    data = load_tumours()
    with ProcessPoolExecutor(min(cpu_count(), 4)) as pool:
        single_split = pool.submit(_fit_and_shuffle, data)
        validation = cross_validate(forest(), data.X, data.y, each=pool.map)
        study, importance = single_split.result()
    return printout(study, validation, importance)


def _fit_and_shuffle(data: Dataset) -> tuple[Study, Importance]:
    study = run_study(data)
    return study, permutation_importance(study.model.predict, study.X_test, study.y_test)


def printout(
    study: Study, validation: CrossValidation | pd.DataFrame, importance: Importance
) -> str:
    """`validation` may also be anything else with each fold's `accuracy` and `auc`."""
    if isinstance(validation, CrossValidation):
        # The print used the forest's own `predict`, which calls a score of exactly 0.5 negative.
        correct = (validation.scores > 0.5) == study.dataset.y
        accuracy = np.array([correct[rows].mean() for rows in validation.tested])
        validation = replace(validation, accuracy=accuracy)
    sections = [
        _data(study.dataset.y, study.dataset.X.shape[1]),
        _confusion_matrix(study),
        _cross_validation(np.asarray(validation.accuracy), np.asarray(validation.auc)),
        _roc(study),
        _global_importance(study, importance),
        _local_case(study, importance),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections)


def _data(y: np.ndarray, features: int) -> list[str]:
    minority = min(y.mean(), 1 - y.mean())
    degree = "starkes" if minority < 0.2 else "leichtes"
    remark = f"  ({degree} Ungleichgewicht)" if minority < 0.45 else ""
    return [
        "=== Datensatz: Wisconsin Breast Cancer ===",
        f"  {len(y)} Tumore, {features} Merkmale",
        f"  positiv (bösartig): {y.sum()}   negativ (gutartig): {len(y) - y.sum()}",
        f"  Klassenanteil positiv: {100 * y.mean():.1f} %{remark}",
    ]


def _confusion_matrix(study: Study) -> list[str]:
    predicted = decide(study.scores)
    c = count(study.y_test, predicted)
    table = classification_report(
        study.y_test, predicted, target_names=study.dataset.classes, digits=3
    )
    return [
        f"=== Konfusionsmatrix (Testsplit, {100 * TEST_SHARE:.0f} %) ===",
        f"  TP={c.tp}  FP={c.fp}  FN={c.fn}  TN={c.tn}",
        "  Von Hand aus den Zellen:",
        f"    Genauigkeit = (TP+TN)/n      = {c.accuracy:.3f}",
        f"    Präzision   = TP/(TP+FP)     = {c.precision:.3f}",
        f"    Recall      = TP/(TP+FN)     = {c.recall:.3f}",
        f"    F1          = 2PR/(P+R)      = {c.f1:.3f}",
        f"    Spezifität  = TN/(TN+FP)     = {c.specificity:.3f}",
        f"  Gegenprobe accuracy_score:     {accuracy_score(study.y_test, predicted):.3f}",
        "",
        "  classification_report:",
        *(f"    {line}" for line in table.splitlines() if line),
    ]


def _cross_validation(folds: np.ndarray, areas: np.ndarray) -> list[str]:
    remark = "  -> Streuung über die Folds zeigt: ein einzelner Split kann täuschen."
    return [
        f"=== {len(folds)}-fache stratifizierte Kreuzvalidierung (ganzer Datensatz) ===",
        f"  Genauigkeit je Fold: {', '.join(f'{value:.3f}' for value in folds)}",
        f"  Genauigkeit:  {folds.mean():.3f} ± {folds.std():.3f}",
        f"  ROC-AUC:      {areas.mean():.3f} ± {areas.std():.3f}",
        *([remark] if np.ptp(folds) >= 0.01 else []),
    ]


def _roc(study: Study) -> list[str]:
    threshold = youden_threshold(study.y_test, study.scores)
    c = count(study.y_test, decide(study.scores, threshold))
    return [
        "=== ROC / AUC (Testsplit) ===",
        f"  AUC = {auc(study.y_test, study.scores):.3f}",
        f"  bester Schwellwert (Youden) t={threshold:.2f}: "
        f"TPR={c.recall:.3f}, FPR={c.false_positive_rate:.3f}",
    ]


def _global_importance(study: Study, importance: Importance) -> list[str]:
    gini = pd.Series(study.model.feature_importances_, study.X_train.columns)
    top = ranked(importance.mean, TIE_ORDER).head(8)
    return [
        "=== XAI: globale Merkmalswichtigkeit ===",
        f"  Top-{len(top)} nach Permutationswichtigkeit "
        "(Genauigkeitsabfall bei Spaltenpermutation):",
        *(
            f"    {ENGLISH[name]:<27} perm={mean:z.4f} ± {importance.std[name]:.4f}"
            f"   gini={gini[name]:.4f}"
            for name, mean in top.items()
        ),
    ]


def _local_case(study: Study, importance: Importance) -> list[str]:
    case = clear_case(study)
    rule = rule_of_thumb(study.X_test.iloc[case], study.X_train, study.y_train, importance.mean)
    top = rule.loc[ranked(rule["product"], TIE_ORDER).index[:5]]
    leaders = top.head(3)
    borne_out = (
        decide(study.scores[case])
        and (leaders["z"] > 1).all()
        and (importance.mean[leaders.index] > 0).all()
    )
    remark = [
        "  -> Die Vorhersage ist nachvollziehbar: dieselben Merkmale, die global zählen,",
        "     liegen bei diesem Tumor deutlich im bösartigen Bereich.",
    ]
    return [
        "=== XAI: lokale Erklärung einer Einzelvorhersage ===",
        f"  Testfall #{case}: wahre Klasse = {study.dataset.classes[study.y_test[case]]}, "
        f"P(bösartig) = {study.scores[case]:.3f}",
        "  stärkste Treiber RICHTUNG bösartig (Wert weit über gutartigem Mittel × Wichtigkeit):",
        *(
            f"    {ENGLISH[name]:<27} Wert={value:.2f}  (z={z:+.2f} vs. gutartig)"
            f"  Beitrag={product:+z.3f}"
            for name, value, z, product in top.itertuples()
        ),
        *(remark if borne_out else []),
    ]
