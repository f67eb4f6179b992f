"""Each type's answers, worked out again from nothing but the text that a student reads."""

import re
from itertools import permutations

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn import metrics
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.inspection import partial_dependence
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.tree import DecisionTreeClassifier

from evalxai.tasks import Step, Task, need, show, task_type
from evalxai.tasks.catalogue import on_site, task_types
from evalxai.tasks.render import html, latex
from evalxai.tasks.settings import SETTINGS

TYPES = {kind.name: kind for kind in task_types()}


def numbers(text):
    found = re.findall(r"−?\d+(?:\.\d{3})*(?:,\d+)?", text)
    values = [float(n.replace(".", "").replace(",", ".").replace("−", "-")) for n in found]
    return [int(value) if value.is_integer() else value for value in values]


def tables(text):
    """Each table as its header and rows of cells."""
    blocks = [block.splitlines() for block in re.split("\n\n+", text) if block.startswith("|")]
    return [[line[2:-2].split(" | ") for line in [head, *rows]] for head, _, *rows in blocks]


def grid(table):
    return np.array([numbers(" ".join(row[1:])) for row in table[1:]])


def labels(matrix):
    """True and predicted classes with this confusion matrix."""
    return np.repeat(np.indices(np.shape(matrix)).reshape(2, -1), np.ravel(matrix), axis=1)


def folds(text, asks):
    cases, positives, percent, candidates, k = numbers(text)
    y = np.repeat([1, 0], [positives, cases - positives])
    rest, _ = train_test_split(y, test_size=cases * percent // 100, stratify=y, random_state=0)
    splits = list(StratifiedKFold(k).split(rest, rest))
    (sizes,) = {(len(held), rest[held].sum(), len(fit)) for fit, held in splits}
    return [*sizes, len(splits) * candidates + 1]


def four_counts(text, asks):
    total, positives, alarms, tp = numbers(text)
    y, predicted = np.arange(total) < positives, np.zeros(total, bool)
    predicted[positives - tp :][:alarms] = True
    (_, fp), (fn, _) = metrics.confusion_matrix(y, predicted)
    precision, (specificity, recall), f1, _ = metrics.precision_recall_fscore_support(y, predicted)
    return [fp, fn, np.mean(y == predicted), precision[1], recall, specificity, f1[1]]


def classes(text, asks):
    (table,) = tables(text)
    y, predicted = labels(grid(table))
    first, second = (table[0].index(re.search("„(.*)“", ask)[1]) - 1 for ask in asks[:2])
    precision, recall, *_ = metrics.precision_recall_fscore_support(y, predicted)
    balanced = metrics.balanced_accuracy_score(y, predicted)
    return [recall[first], precision[second], np.mean(y == predicted), balanced]


def prevalence(text, asks):
    recall, specificity, cases, percent = numbers(text)

    def alarms(percent):
        ill = cases * percent / 100
        return ill * recall / 100, (cases - ill) * (100 - specificity) / 100

    here, there = alarms(percent), alarms(*numbers(asks[3]))
    return [*here, here[0] / sum(here), there[0] / sum(there)]


def wilson(text, asks):
    tp, fp, fn, tn = numbers(text)[:4]
    measure = re.search(r"\*\*\w+ (\w+)", text)[1]
    hits, misses = {"Recall": (tp, fn), "Präzision": (tp, fp), "Spezifität": (tn, fp)}[measure]
    n = hits + misses

    def score_test(p):
        return (hits / n - p) ** 2 - 1.959964**2 * p * (1 - p) / n

    low, high = (optimize.brentq(score_test, end, hits / n) for end in (0, 1))
    return [n, (low + high) / 2, low, high]


def roc(text, asks):
    positives, negatives = map(numbers, text.splitlines()[-2:])
    y, scores = [1] * len(positives) + [0] * len(negatives), positives + negatives
    fpr, recall, thresholds = metrics.roc_curve(y, scores, drop_intermediate=False)
    at, youden = list(thresholds).index(*numbers(asks[0])), recall - fpr
    (best,) = thresholds[np.isclose(youden, youden.max())]
    return [recall[at], fpr[at], metrics.auc(fpr, recall), best]


def costs(text, asks):
    miss, alarm = numbers(text)[:2]
    rows = [numbers(" ".join(row)) for row in tables(text)[0][1:]]
    cost = {t: fn * miss + fp * alarm for t, fn, fp in rows}
    (best,) = [t for t in cost if cost[t] == min(cost.values())]
    even = optimize.brentq(lambda p: p * miss - (1 - p) * alarm, 0, 1)
    return [cost[0.5], best, cost[0.5] - cost[best], even]


def bias_and_variance(text, asks):
    *predictions, truth, noise = numbers(text)
    observed = truth + np.sqrt(noise) * np.array([[-1], [1]])
    mean = np.mean(predictions)
    return [mean, (mean - truth) ** 2, np.var(predictions), np.mean((observed - predictions) ** 2)]


def tree(text, asks):
    root, cut = re.search(r"^- (\w+) höchstens (\d+)", text, re.M).groups()
    leaves = re.findall(r"^  - (\w+) (\w+) (\d+): (\d+) von (\d+)", text, re.M)
    (table,) = tables(text)
    first, second = (dict(zip(table[0][1:], row, strict=True)) for row in grid(table))

    def score(case):
        for name, word, limit, hits, size in leaves[2:] if case[root] > int(cut) else leaves[:2]:
            if (case[name] > int(limit)) == (word == "über"):
                return int(hits) / int(size)

    name = re.search(r"Merkmal (\w+)", asks[2])[1]
    flips = [x for x in range(101) if (score(first | {name: x}) >= 0.5) != (score(first) >= 0.5)]
    errors = sum(min(int(hits), int(size) - int(hits)) for *_, hits, size in leaves)
    return [score(first), score(second), min(abs(x - first[name]) for x in flips), errors]


def shapley(text, asks):
    v = {"".join(re.findall("[ABC]", S)): numbers(value)[0] for S, value in tables(text)[0][1:]}
    phi = dict.fromkeys("ABC", 0)
    for order in permutations("ABC"):
        for i, player in enumerate(order):
            phi[player] += (v["".join(sorted(order[: i + 1]))] - v["".join(sorted(order[:i]))]) / 6
    return [v["AB"] - v["B"], *phi.values()]


def waterfall(text, asks):
    base, score = numbers(text)[:2]
    rows = tables(text)[0][1:]
    missing = score - base - sum(sum(numbers(a)) for _, a, _ in rows)
    values = {name: [*(numbers(a) or [missing]), *numbers(b)] for name, a, b in rows}
    first, second = np.transpose(list(values.values()))
    largest = sorted(first, key=abs)
    assert abs(largest[2]) - abs(largest[1]) > 0.005
    asked = values[re.search(r"Merkmals (\w+)", asks[3])[1]]
    return [missing, base + sum(largest[2:]), base + second.sum(), np.abs(asked).mean()]


def gini(text, asks):
    side, y = labels(grid(tables(text)[0]))
    nodes = DecisionTreeClassifier().fit(side[:, None], y).tree_
    decrease = nodes.impurity * nodes.n_node_samples @ [1, -1, -1]
    return [*nodes.impurity[:2], decrease, decrease / (decrease + numbers(text)[-1])]


def permutation(text, asks):
    y, a, b, mixed = grid(tables(text)[0]).T
    assert sorted(a) == sorted(mixed)
    before, after = (np.mean(y == (x + b >= numbers(text)[0])) for x in (a, mixed))
    right = (a[:, None] + b >= numbers(text)[0]) == y  # if case j gets the A of case i
    worst, best = (right[optimize.linear_sum_assignment(right, most)].mean() for most in (0, 1))
    assert all(worst <= q <= best for q in numbers(asks[2]))
    return [before, after, np.mean([before - q for q in [after, *numbers(asks[2])]])]


def dependence(text, asks):
    rule, data = tables(text)
    (cut_a,), (cut_b,) = numbers(rule[1][0]), numbers(rule[0][1])

    class Model(RegressorMixin, BaseEstimator):
        def fit(self):
            self.scores_ = grid(rule)
            return self

        def predict(self, X):
            return self.scores_[1 * (X[:, 0] > cut_a), 1 * (X[:, 1] > cut_b)]

    case, *places = numbers(" ".join(asks))
    X = grid(data).T.astype(float)
    curves = partial_dependence(Model().fit(), X, [0], custom_values={0: places}, kind="both")
    return [curves.individual[0, case - 1, 0], *curves.average[0, 1:]]


def comparison(text, asks):
    a, b = grid(tables(text)[0])
    corrected = stats.ttest_rel(a, b).statistic / np.sqrt(1 + 5 / 4)
    mean = np.mean(a - b)
    return [mean, np.var(a - b, ddof=1), corrected, mean - numbers(asks[3])[1] * mean / corrected]


SOLVERS = {
    "folds": folds, "vier-felder": four_counts, "klassen": classes, "praevalenz": prevalence,
    "wilson": wilson, "roc": roc, "kosten": costs, "verzerrung-varianz": bias_and_variance,
    "baum": tree, "shapley-werte": shapley, "wasserfall": waterfall, "gini": gini,
    "permutation": permutation, "partial-dependence": dependence, "vergleich": comparison,
}  # fmt: skip


@pytest.mark.parametrize("name", SOLVERS)
def test_the_text_alone_leads_to_the_answers(name):
    for seed in range(200):
        (task,) = TYPES[name].variants(1, seed)
        expected = SOLVERS[name](task.text, [step.ask for step in task.steps])
        assert [step.value for step in task.steps] == pytest.approx(expected, abs=1e-5), seed
        for step in task.steps:
            assert all(abs(step.value - v) > 2 * step.margin for v in step.mistakes.values())
            assert step.margin or all(isinstance(v, int) for v in step.mistakes.values())


@pytest.mark.parametrize("name", SOLVERS)
def test_the_site_varies_the_story_and_shows_no_raw_number(name):
    tasks = on_site(TYPES[name])
    assert len({task.answers for task in tasks}) >= 30
    assert len({re.sub(r"[\d\W]", "", task.text) for task in tasks}) >= 4
    for task in tasks:
        text = " ".join([task.text, *(step.ask + step.solution for step in task.steps)])
        assert not re.search(r"\d\.(?!\d{3}\b)\d|\b0\.\d|,\d{5}|\bnan\b|[-+] [-−]\d", text)


def test_no_feature_is_a_word_that_a_question_uses_in_another_sense():
    features = {name for setting in SETTINGS for name in setting.features}
    for kind in TYPES.values():
        asks = [" ".join(step.ask for step in task.steps) for task in on_site(kind)]
        assert not features.intersection(*(re.findall(r"\w+", ask) for ask in asks)), kind.name


def test_the_classic_mistakes_give_the_numbers_that_students_get():
    def mistaken(name, position, words):
        task = on_site(TYPES[name])[0]
        (value,) = [v for text, v in task.steps[position].mistakes.items() if words in text]
        return task, pytest.approx(value)

    task, value = mistaken("vier-felder", 3, "Das ist der Recall")
    _, positives, _, tp = numbers(task.text)
    assert value == tp / positives
    task, value = mistaken("praevalenz", 2, "Prävalenz vergessen")
    recall, specificity, *_ = numbers(task.text)
    assert value == recall / (recall + 100 - specificity)
    task, value = mistaken("shapley-werte", 1, "Gewichte fehlen")
    assert value == grid(tables(task.text)[0]).ravel() @ [-1, 1, -1, -1, 1, 1, -1, 1] / 4


def drawn_by(function):
    return task_type("probe", "Probe", topic="t", passage="p", minutes=1)(function)


def test_draws_are_rejected_by_need_and_by_a_mistake_that_gives_the_right_number():
    @drawn_by
    def kind(rng):
        n = rng.randrange(6)
        need(n != 5)
        return Task("", [Step("", n + n, "", {"mal statt plus": n * n})])

    assert sorted(task.steps[0].value for task in kind.variants(3, 0)) == [2, 6, 8]
    with pytest.raises(ValueError, match="„probe“ liefert nur 3 Varianten"):
        kind.variants(4, 0)


@pytest.mark.parametrize("points", [[1, 2], [0.5], [0]])
def test_variants_need_the_same_whole_points(points):
    kind = drawn_by(lambda rng: Task("", [Step("", rng.random(), "", points=rng.choice(points))]))
    with pytest.raises(ValueError, match="denselben ganzen"):
        kind.variants(20, 0)


def test_numbers_are_shown_as_students_round_them():
    values = [0.0625, -0.0625, 2 / 3, 0.1 + 0.2, -1e-17, 12000, 4.0]
    assert list(map(show, values)) == ["0,063", "−0,063", "0,667", "0,3", "0", "12.000", "4"]


def test_text_stays_text():
    text = "<b>R&D</b> 5 % a_b #1 {x} ~ $−0,5 < 1$"
    assert html(text) == (
        "<p>&lt;b&gt;R&amp;D&lt;/b&gt; 5 % a_b #1 {x} ~ "
        r'<span class="math">\(-0{,}5 &lt; 1\)</span></p>'
    )
    assert latex(text) == r"<b>R\&D</b> 5 \% a\_b \#1 \{x\} \~{} $-0{,}5 < 1$"
    with pytest.raises(ValueError, match="nicht aus „image“"):
        latex("![Bild](bild.png)")
