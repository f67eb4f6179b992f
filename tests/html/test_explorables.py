"""Drive each explorable by keyboard, and compare what it shows with the libraries' answers."""

import json
import re
from itertools import permutations

import numpy as np
import pytest
import shap
from nbformat import v4
from scipy import stats
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from chapter.html import explorables
from evalxai import SEED, happiness
from evalxai.explorables import fits
from evalxai.shapley import exact_shapley
from evalxai.tumours import GROUPS, clear_case, missed_case

PLACES = {
    "praevalenz": "konfusionsmatrix",
    "trennung": "roc-auc",
    "schwellwert": "roc-auc",
    "anpassung": "anpassung",
    "baukasten": "shapley",
    "fall": "shapley",
}
UNREADABLE = """all => all.filter(text => {
    const [own, panel] = [text, text.ownerSVGElement].map(e => e.getBoundingClientRect());
    return own.left < panel.left - 2 || own.right > panel.right + 2 || own.height < 13;
}).map(text => text.textContent)"""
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
        page = visit(f"book/{PLACES[name]}.html", width=360, **options).page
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


def test_separation_shapes_the_curve_and_the_threshold_picks_a_point(open_box):
    box = open_box("trennung")
    quantiles = stats.norm.ppf((np.arange(20_000) + 0.5) / 20_000)
    truth = np.repeat([0, 1], len(quantiles))
    for position, threshold in [(6, 50), (0, 45), (10, 58), (26, 33)]:
        [distance] = numbers(move(box.get_by_role("slider", name="Abstand"), position))
        move(box.get_by_role("slider", name="Schwellwert"), threshold)
        scores = 0.5 + 0.08 * np.concatenate([quantiles - distance / 2, quantiles + distance / 2])
        fpr, recall = metrics.confusion_matrix(truth, scores >= threshold / 100, normalize="true")[
            :, 1
        ]
        auc = metrics.roc_auc_score(truth, scores)
        shares = np.divide(shown(box, ".readouts b"), [1, 100, 100])
        assert shares == pytest.approx([auc, recall, fpr], abs=6e-4)
        roc = box.get_by_role("img", name="ROC")
        assert plotted(roc) == rounded([fpr, recall], 3)
        x, y = np.reshape(numbers_in(roc.locator(".thick").get_attribute("d")), (-1, 2)).T
        drawn_area = metrics.auc((x - x.min()) / np.ptp(x), (y.max() - y) / np.ptp(y))
        assert drawn_area == pytest.approx(auc, abs=1e-3)


def type_in(box, *texts):
    for field, text in zip(box.get_by_role("textbox").all(), texts, strict=False):
        field.fill(text)


def test_ten_thousand_people_follow_prevalence_recall_and_specificity(open_box, study):
    box = open_box("praevalenz")

    def check(prevalence, recall, fpr):
        rates = np.array([[1 - fpr, fpr], [1 - recall, recall]])
        people = 10_000 * rates * [[1 - prevalence], [prevalence]]
        tn, fp, fn, tp = counts = shown(box, ".matrix b")
        assert counts == pytest.approx(people.ravel(), abs=1) and sum(counts) == 10_000
        precision = metrics.precision_score(
            [0, 0, 1, 1], [0, 1, 0, 1], sample_weight=people.ravel()
        )
        assert shown(box, ".result") == rounded([100 * precision, tp, tp + fp], 1)
        assert plotted(box.get_by_role("img", name="ROC")) == rounded([fpr, recall], 3)
        assert plotted(box.get_by_role("img", name="Präzision")) == rounded(
            [prevalence, precision], 3
        )
        lengths = box.locator(".people").evaluate_all("all => all.map(p => p.getTotalLength())")
        assert 10_000 * np.array(lengths) / sum(lengths) == rounded([fn, tp, fp, tn], 0)

    fpr, recall = metrics.confusion_matrix(study.y_test, study.scores >= 0.5, normalize="true")[
        :, 1
    ]
    check(study.y_test.mean(), recall, fpr)
    box.get_by_role("slider", name="Prävalenz").press("Home")
    assert box.get_by_role("textbox", name="Prävalenz").input_value() == "0,1"
    check(0.001, recall, fpr)
    type_in(box, "20", "90 %", "95")  # the exercise "Derselbe Test, andere Menschen"
    check(0.2, 0.9, 0.05)
    type_in(box, "1", "90", "99,09")
    check(0.01, 0.9, 0.0091)
    type_in(box, "0.35", "12,5", "3")
    check(0.0035, 0.125, 0.97)
    type_in(box, "5", "0", "100")
    assert "nicht definiert" in box.locator(".result").text_content()
    type_in(box, "101")
    assert "zwischen 0 und 100" in box.locator(".objection").text_content()
    assert not box.locator(".result").is_visible()
    box.get_by_role("button", name="Zurück").click()
    check(study.y_test.mean(), recall, fpr)


def test_controls_and_numbers_agree_after_back(open_box):
    box = open_box("schwellwert")
    move(box.get_by_role("slider"), 27)
    box.get_by_role("combobox").press("End")
    box.page.locator(".brand").click()
    box.page.go_back()
    assert shown(box, ".slider b") == [int(box.get_by_role("slider").input_value()) / 100]
    fn, fp, *_, cost = shown(box, "[aria-live]")
    assert cost == shown(box, "option:checked")[0] * fn + fp


def test_a_value_off_the_scale_is_marked_and_long_ticks_are_whole(open_box):
    box = open_box("schwellwert")
    box.get_by_role("combobox").press("End")
    costs = box.get_by_role("img", name="Kosten")
    assert costs.locator(".beyond").count() == 0
    box.get_by_role("slider").press("End")
    assert costs.locator("circle").count() == 0 and "über der Skala" in costs.text_content()
    assert box.locator("svg text").evaluate_all(UNREADABLE) == []


def test_only_a_curve_through_all_points_has_no_training_error():
    *lower, last = fits()["degrees"]
    texts = {fit["texts"][0] for degree in lower for fit in degree["fits"]}
    assert "0,00" not in texts and "<\xa00,01" in texts
    assert {fit["texts"][0] for fit in last["fits"]} == {"0,00"}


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


@pytest.mark.parametrize(
    "typed",
    [
        "20 44 32 20 68 56 32 92",  # the exercise "Shapley-Werte von Hand"
        "−1,5 0,25 -7 3.5 0 1.200,5 -0,125 -40",
        "0 0 0 0 0 0 0 0",
        "0 -1000000 1.000.000 0 0 0 0 1",
    ],
)
def test_an_own_game_gives_its_shapley_values(open_box, typed):
    box = open_box("baukasten")
    box.get_by_role("combobox").select_option(label="Eigenes Spiel")
    type_in(box, *typed.split())
    box.get_by_role("button", name="Alle sechs").click()
    plain = re.sub(r"\.(?=\d{3})", "", typed).replace(",", ".").replace("−", "-")
    members = map(frozenset, ["", "A", "B", "C", "AB", "AC", "BC", "ABC"])
    game = dict(zip(members, map(float, plain.split()), strict=True))
    assert shown(box, ".mean td") == rounded(exact_shapley(game.get, "ABC").values(), 2)
    assert box.locator("svg text").evaluate_all(UNREADABLE) == []


def test_an_absurd_field_is_named_and_no_result_stays(open_box):
    box = open_box("baukasten")
    box.get_by_role("combobox").select_option(label="Eigenes Spiel")
    for text, cause in {
        "": "eine Zahl ein",
        "zwölf": "keine Zahl",
        "1e999": "keine Zahl",
        "1,2,3": "keine Zahl",
        "1.500": "1500 oder 1,500",
        "99999999": "zwischen",
        "0,00000001": "Nachkommastellen",
    }.items():
        box.get_by_role("textbox", name="v(A, C)").fill(text)
        assert re.match(rf"v\(A, C\): .*{cause}", box.locator(".objection").text_content())
        assert not box.locator("table").is_visible()
    box.get_by_role("combobox").press("Home")
    assert box.locator("table").is_visible()


def test_each_sentence_names_only_features_that_are_drawn(open_box):
    data = json.loads(open_box("fall").locator("script").text_content())
    for state in data["states"]:
        reasons = state["sentence"].removesuffix(".").partition(" wegen ")[2].split(" und ")
        assert set(reasons) <= {"", *(label for label, *_ in state["steps"])}


def test_a_click_in_the_overview_selects_the_case(open_box):
    box = open_box("fall")
    box.get_by_role("slider").press("Home")
    box.locator("circle.hollow.negative").last.click(force=True)
    assert box.locator(".result").text_content().endswith("Fehlalarm.")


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
        reason = study.X_test.columns[top[np.argmax((phi if score >= 0.5 else -phi)[top])]]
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
    box = open_box(name, javascript=False)
    assert box.locator("input, button, select, svg").count() == 0
    figure = box.locator(".stand-in a").get_attribute("href")
    assert box.locator(f"xpath=preceding::figure[@id='{figure[1:]}']").is_visible()
    answer = box.locator("details > p").last
    assert not answer.is_visible()
    box.locator("summary").press("Enter")
    assert answer.is_visible()


@pytest.mark.parametrize("name", PLACES)
def test_fits_a_phone_and_a_finger(open_box, name):
    box = open_box(name)
    assert box.locator(".stand-in").count() == 0
    controls = box.locator(":is(input, button, select):visible").all()
    assert all(control.bounding_box()["height"] >= 44 for control in controls)
    assert box.locator("svg text").evaluate_all(UNREADABLE) == []


def test_a_page_loads_only_its_own_scripts_and_little_data(html):
    for page in set((html / "book").glob("*.html")) - set((html / "book").glob("vorlesung-*")):
        text = page.read_text("utf-8")
        own = {name for name, stem in PLACES.items() if stem == page.stem}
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
