"""Drive each explorable by keyboard, and compare what it shows with the libraries' answers."""

import json
import re
from itertools import permutations

import numpy as np
import pytest
import shap
from nbformat import v4
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from chapter.html import explorables
from evalxai import SEED, happiness
from evalxai.tumours import GROUPS, clear_case, missed_case

PLACES = {
    "praevalenz": ("konfusionsmatrix", "abb-praevalenz"),
    "schwellwert": ("roc-auc", "abb-kosten"),
    "anpassung": ("anpassung", "abb-drei-modelle"),
    "baukasten": ("shapley", "abb-koalitionen"),
    "fall": ("shapley", "abb-force"),
}
GERMAN_NUMBER = re.compile(r"(?<!\w)−?\d{1,3}(?:\.\d{3})*(?:,\d+)?(?!\w)")


def numbers(*texts):
    found = GERMAN_NUMBER.findall(" ".join(texts))
    return [float(n.replace(".", "").replace(",", ".").replace("−", "-")) for n in found]


def shown(box, selector):
    return numbers(*box.locator(selector).all_text_contents())


def rounded(expected, digits):
    return pytest.approx(list(expected), abs=0.5001 * 10**-digits)


def move(slider, position):
    """Walk there by arrow keys, and give the text that a screen reader would say."""
    slider.focus()
    distance = position - int(slider.input_value())
    for _ in range(abs(distance)):
        slider.page.keyboard.press("ArrowRight" if distance > 0 else "ArrowLeft")
    return slider.get_attribute("aria-valuetext")


def plotted(panel, x_top=1, y_top=1):
    """Where the marked point lies, read off the grid lines."""
    lines = [numbers_in(line.get_attribute("d")) for line in panel.locator(".grid").all()]
    (left, bottom, right, _), top = lines[0], lines[-1][1]
    x, y = (float(panel.locator("circle.now").get_attribute(name)) for name in ("cx", "cy"))
    return [x_top * (x - left) / (right - left), y_top * (bottom - y) / (bottom - top)]


def numbers_in(path):
    return [float(number) for number in re.findall(r"-?[\d.]+", path)]


def drawn(waterfall):
    """The scores at which the arrows of a waterfall end, read off the axis."""
    zero, _, one = (
        numbers_in(g.get_attribute("d"))[0] for g in waterfall.locator(".grid").all()[:3]
    )
    tips = [numbers_in(arrow.get_attribute("d"))[4] for arrow in waterfall.locator(".arrow").all()]
    return [(tip - zero) / (one - zero) for tip in tips]


@pytest.fixture
def open_box(visit):
    def open_one(name, **options):
        page = visit(f"book/{PLACES[name][0]}.html", width=360, **options).page
        return page.locator(f"#ausprobieren-{name}")

    return open_one


def test_threshold_moves_cases_counts_measures_points_and_cost(open_box, study):
    folds = StratifiedKFold(5, shuffle=True, random_state=SEED)
    truth = study.y_train
    scores = cross_val_predict(study.model, study.X_train, truth, cv=folds, method="predict_proba")
    scores = scores[:, 1]
    assert (scores == 1).any()  # so one of the thresholds below meets scores exactly
    box = open_box("schwellwert")
    slider, price = box.get_by_role("slider", name="Schwellwert"), box.get_by_role("combobox")
    for jump, step in [("Shift", 50), ("PageDown", 37), ("Home", 0), ("Home", 3), ("End", 100)]:
        price.press(["Home", "ArrowDown", "End"][step % 3])
        slider.press(jump)
        assert numbers(move(slider, step)) == [step / 100]
        predicted = scores >= step / 100
        tn, fp, fn, tp = metrics.confusion_matrix(truth, predicted).ravel()
        accuracy = metrics.accuracy_score(truth, predicted)
        precision, recall, *_ = metrics.precision_recall_fscore_support(
            truth, predicted, average="binary"
        )
        assert shown(box, ".count") == [tn, fp, fn, tp]
        assert box.locator("circle.hollow.negative").count() == fp
        assert box.locator("circle.hollow.positive").count() == fn
        measures = 100 * np.array([accuracy, precision, recall, fp / (fp + tn)])
        assert shown(box, ".readouts b") == rounded(measures, 1)
        roc, pr = (box.get_by_role("img", name=name) for name in ("ROC", "Precision-Recall"))
        assert plotted(roc) == rounded([fp / (fp + tn), recall], 3)
        assert plotted(pr) == rounded([recall, precision], 3)
        [miss_cost] = shown(price, "option:checked")
        assert shown(box, "[aria-live]") == rounded([fn, fp, *measures, miss_cost * fn + fp], 1)
    slider.press("End")
    assert box.locator(".readouts b").nth(1).text_content() == "nicht definiert"
    assert pr.locator("circle").count() == 0


def test_prevalence_moves_the_precision_and_not_the_roc_point(open_box, study):
    rates = metrics.confusion_matrix(study.y_test, study.scores >= 0.5, normalize="true")
    box = open_box("praevalenz")
    slider = box.get_by_role("slider", name="Prävalenz")
    assert numbers(slider.get_attribute("aria-valuetext")) == rounded(
        [100 * study.y_test.mean()], 1
    )
    for position, prevalence in [(0, 0.001), (3, 0.01), (12, 0.5)]:
        assert numbers(move(slider, position)) == rounded([100 * prevalence], 1)
        people = 10_000 * rates * [[1 - prevalence], [prevalence]]
        tn, fp, fn, tp = counts = shown(box, ".matrix b")
        assert counts == rounded(people.ravel(), 0)
        precision = people[1, 1] / people[:, 1].sum()
        assert shown(box, "[aria-live]") == rounded([100 * precision, tp, tp + fp], 0)
        assert plotted(box.get_by_role("img", name="ROC")) == rounded(rates[:, 1], 3)
        curve = box.get_by_role("img", name="Präzision")
        assert plotted(curve, x_top=0.5) == rounded([prevalence, precision], 3)
        lengths = box.locator(".people").evaluate_all("all => all.map(p => p.getTotalLength())")
        assert 10_000 * np.array(lengths) / sum(lengths) == rounded([fn, tp, fp, tn], 0)


def test_degree_and_sample_change_fit_and_errors(open_box):
    box = open_box("anpassung")
    wealth, answer = happiness.new_person()
    for degree, sample in [(1, 0), (6, 0), (6, 4), (9, 7)]:
        assert numbers(move(box.get_by_role("slider", name="Grad"), degree - 1)) == [degree]
        move(box.get_by_role("slider", name="Umfrage"), sample)
        answers = happiness.surveys(sample + 1)[sample]
        fit = np.polynomial.Polynomial.fit(happiness.WEALTH, answers, degree)
        training = metrics.mean_squared_error(answers, fit(happiness.WEALTH))
        truth = happiness.true_happiness(happiness.GRID)
        test = metrics.mean_squared_error(truth, fit(happiness.GRID)) + happiness.NOISE**2
        assert shown(box, ".readouts b") == rounded([training, test], 2)
        assert shown(box, "[aria-live]") == rounded([training, test, fit(wealth), answer], 2)
        heights = numbers_in(box.locator(".thick").get_attribute("d"))[1::2]
        assert np.corrcoef(heights, fit(happiness.GRID))[0, 1] < -0.9999  # pixels count downwards


@pytest.mark.parametrize(("key", "pick"), [("Home", missed_case), ("ArrowDown", clear_case)])
def test_six_orders_average_to_the_shapley_values(open_box, study, key, pick):
    case, value = study.X_test.iloc[pick(study)], {}

    def worth(groups):
        if (known := frozenset(groups)) not in value:
            mixed = study.X_train.copy()
            columns = [column for group in known for column in GROUPS[group]]
            mixed[columns] = case[columns].to_numpy()
            value[known] = study.model.predict_proba(mixed)[:, 1].mean()
        return value[known]

    box = open_box("baukasten")
    box.get_by_role("combobox", name="Fall").press(key)
    single, mean = box.get_by_role("img").all()
    table = []
    for order in permutations(GROUPS):
        assert shown(box, ".mean td") == []
        for group in [order[0], *order]:  # a group joins only once, however often it is pressed
            box.get_by_role("button", name=group).press("Enter")
        levels = [worth(order[:size]) for size in range(4)]
        assert shown(single, ".value") == rounded([levels[0], *np.diff(levels), levels[3]], 3)
        assert drawn(single) == rounded(levels[1:], 3)
        table.append([np.diff(levels)[order.index(group)] for group in GROUPS])
    shapley = np.mean(table, axis=0)
    assert shown(box, "td") == rounded([*np.ravel(table), *shapley], 3)
    assert shown(mean, ".value") == rounded([worth([]), *shapley, study.scores[pick(study)]], 3)
    box.get_by_role("button", name="Von vorn").press("Space")
    assert shown(box, "td") == []
    box.get_by_role("button", name="Alle sechs").press("Space")
    assert shown(box, ".result") == rounded(shapley, 3)


def test_any_case_and_every_mistake_is_explained(open_box, study):
    box, explainer = open_box("fall"), shap.TreeExplainer(study.model)
    classes = study.dataset.classes

    def check():
        case = int(box.get_by_role("combobox").input_value())
        explanation = explainer(study.X_test.iloc[[case]])[0, :, 1]
        phi, score = explanation.values, study.scores[case]
        top = np.argsort(-abs(phi))[:5]
        steps = [*phi[top], phi.sum() - phi[top].sum()]
        waterfall = box.get_by_role("img", name="Wasserfall")
        assert shown(waterfall, ".value") == rounded([explanation.base_values, *steps, score], 3)
        assert drawn(waterfall) == rounded(explanation.base_values + np.cumsum(steps), 3)
        assert all(name in waterfall.text_content() for name in study.X_test.columns[top])
        reason = study.X_test.columns[np.argmax(phi if score >= 0.5 else -phi)]
        sentence = box.locator("[aria-live]").text_content()
        verdict = classes[int(score >= 0.5)]
        assert f"Testfall {case} ist laut Modell {verdict}, vor allem wegen {reason} = " in sentence
        assert f"Tatsächlich ist er {classes[study.y_test[case]]}" in sentence
        return case

    assert check() == missed_case(study)
    mistakes, visited = np.flatnonzero((study.scores >= 0.5) != study.y_test), []
    for _ in mistakes:
        box.get_by_role("button", name="Nächster Fehler").press("Enter")
        visited.append(check())
    assert sorted(visited) == list(mistakes)
    box.get_by_role("slider").press("End")
    assert study.scores[check()] == study.scores.max()
    box.get_by_role("combobox").press("End")
    assert check() == len(study.scores) - 1


@pytest.mark.parametrize("name", PLACES)
def test_a_figure_stands_in_without_javascript(open_box, name):
    box, figure = open_box(name, javascript=False), PLACES[name][1]
    assert box.locator("input, button, select, svg").count() == 0
    assert box.locator(f'.stand-in a[href="#{figure}"]').is_visible()
    assert box.locator("xpath=preceding::figure[1]").get_attribute("id") == figure
    answer = box.locator("details > p").last
    assert not answer.is_visible()
    box.locator("summary").press("Enter")
    assert answer.is_visible()


@pytest.mark.parametrize("name", PLACES)
def test_fits_a_phone_and_a_finger(open_box, name):
    box = open_box(name)
    assert box.locator(".stand-in").count() == 0
    assert all(c.bounding_box()["height"] >= 44 for c in box.locator("input, button, select").all())
    unreadable = """all => all.filter(text => {
        const [own, panel] = [text, text.ownerSVGElement].map(e => e.getBoundingClientRect());
        return own.left < panel.left - 2 || own.right > panel.right + 2 || own.height < 13;
    }).map(text => text.textContent)"""
    assert box.locator("svg text").evaluate_all(unreadable) == []


def test_a_page_loads_only_its_own_scripts_and_little_data(html):
    for page in (html / "book").glob("*.html"):
        text = page.read_text("utf-8")
        own = {name for name, (stem, _) in PLACES.items() if stem == page.stem}
        assert set(re.findall(r"explorables/(\w+)\.js", text)) == (own and own | {"draw"})
        assert sum(map(len, re.findall(r'id="explorable-\w+">.*?</script>', text))) < 100_000


def test_data_cannot_close_its_script_element():
    data = {"name": "</script><!-- Größe\n```"}
    text = explorables.embed(data)
    assert json.loads(text) == data
    assert not {"<", "\n"} & set(text)


@pytest.mark.parametrize(
    ("change", "data", "cause"),
    [
        ({"answer": ""}, {"application/json": {}}, "fehlt answer"),
        ({"name": "neu"}, {"application/json": {}}, "neu.js fehlt"),
        ({}, {"text/plain": "1"}, "genau ein JSON"),
    ],
)
def test_an_incomplete_cell_is_refused(change, data, cause):
    settings = dict.fromkeys(explorables.FIELDS, "fall") | change
    cell = v4.new_code_cell(outputs=[v4.new_output("display_data", data)])
    cell.metadata.explorable = settings
    with pytest.raises(ValueError, match=cause):
        explorables.box(cell)
