"""Gini importance, permutation importance and partial dependence."""

from random import Random
from statistics import fmean

from evalxai.formatting import listing, num, plain
from evalxai.metrics import accuracy
from evalxai.tasks import Step, Task, by_hand, need, show, table, task_type
from evalxai.tasks.settings import SETTINGS

TOPIC = "wichtigkeit"


@task_type("gini", "Gini-Wichtigkeit", topic=TOPIC, passage="sec-wichtigkeit-gini", minutes=8)
def gini(rng: Random) -> Task:
    setting, total = rng.choice(SETTINGS), rng.choice([100, 200])
    name, other = rng.sample(setting.features, 2)
    size = total * rng.choice([2, 3, 4, 6, 7, 8]) // 10
    tenths = rng.sample([rng.randint(1, 4), rng.randint(6, 9)], 2)
    left, right = (
        (n * t // 10, n - n * t // 10) for n, t in zip((size, total - size), tenths, strict=True)
    )
    root = (left[0] + right[0], left[1] + right[1])
    before, one, two = (by_hand.gini(*node) for node in (root, left, right))
    decrease, further = by_hand.gini_decrease(left, right), rng.randint(3, 15)
    need(further < min(decrease, size * one) and abs(one - two) > 0.01)
    share = decrease / (decrease + further)

    def impurity(where: str, node: tuple[int, int]) -> Step:
        value, p = by_hand.gini(*node), node[0] / sum(node)
        return Step(
            f"Wie groß ist die Gini-Unreinheit $G$ {where}?",
            value,
            rf"Positiv sind ${node[0]} / {sum(node)}$, also "
            rf"$G = 2 \cdot {show(p)} \cdot {show(1 - p)}$.",
            {
                r"Der Faktor 2 fehlt: $G = 2\,(n_+/n)\,(n_-/n)$.": value / 2,
                "Das ist der Anteil der Positiven, noch nicht die Unreinheit.": p,
            },
        )

    return Task(
        f"{setting.intro} Es ist ein Baum mit zwei Fragen. Die erste gilt dem Merkmal {name} und "
        "teilt die Trainingsfälle der Wurzel auf zwei Knoten auf:"
        + table(
            ["Knoten", setting.positive, setting.negative], [["links", *left], ["rechts", *right]]
        )
        + f"Die zweite gilt dem Merkmal {other} und teilt den linken Knoten. Sie senkt die mit den "
        rf"Fallzahlen gewichtete Unreinheit, also die Summe von $n \cdot G$ über die "
        f"Blätter, um {further}.",
        [
            impurity("in der Wurzel", root),
            impurity("im linken Knoten", left),
            Step(
                "Um wie viel senkt die erste Frage die gewichtete Unreinheit?",
                decrease,
                rf"Rechts ist $G = {show(two)}$. Von ${total} \cdot {plain(before)}$ in der Wurzel "
                rf"bleiben ${size} \cdot {show(one)} + {total - size} \cdot {show(two)}$.",
                {
                    "Gewichten Sie jeden Knoten mit seiner Fallzahl.": total
                    * (before - (one + two) / 2),
                    "Das ist die Abnahme je Fall. Gewichtet wird mit Fallzahlen.": decrease / total,
                    "So viel bleibt übrig. Gefragt ist die Abnahme.": total * before - decrease,
                },
                points=2,
                tolerance=total / 1000,
            ),
            Step(
                f"Wie groß ist die Gini-Wichtigkeit des Merkmals {name}?",
                share,
                f"Sein Anteil an der ganzen Abnahme: "
                f"${show(decrease)} / ({show(decrease)} + {further})$.",
                {
                    "Das ist die Wichtigkeit des anderen Merkmals.": 1 - share,
                    "Teilen Sie durch die Abnahme beider Fragen.": decrease / (total * before),
                },
            ),
        ],
    )


@task_type(
    "permutation",
    "Permutationswichtigkeit",
    topic=TOPIC,
    passage="sec-wichtigkeit-permutation",
    minutes=8,
)
def permutation(rng: Random) -> Task:
    setting, limit, n = rng.choice(SETTINGS), rng.randint(9, 12), 10
    names = rng.sample(setting.features, 2)
    a, b = ([rng.randint(1, 9) for _ in range(n)] for _ in names)
    mixed = rng.sample(a, n)
    before, after = ([int(x + y >= limit) for x, y in zip(xs, b, strict=True)] for xs in (a, mixed))
    wrong = rng.sample(range(n), rng.randint(1, 3))
    truth = [1 - alarm if i in wrong else alarm for i, alarm in enumerate(before)]
    intact, shuffled = accuracy(truth, before), accuracy(truth, after)
    need(3 <= sum(truth) <= 7 and 3 <= sum(before) <= 7 and 0.3 < shuffled < intact)
    hits = {  # what other shuffles of this table can give
        sum((x + y >= limit) == label for x, y, label in zip(xs, b, truth, strict=True))
        for xs in (rng.sample(a, n) for _ in range(20))
    }
    rounds = [shuffled, *(right / n for right in rng.choices(sorted(hits), k=4))]
    drop = by_hand.mean_drop(intact, rounds)
    need(drop > 0.01)

    def verdict(alarms: list[int]) -> str:
        errors = [i + 1 for i in range(n) if alarms[i] != truth[i]]
        return (
            f"Das Modell irrt bei Fall {listing(errors)}. Richtig sind ${n - len(errors)} / {n}$."
        )

    return Task(
        f"{setting.intro} Es schlägt Alarm, wenn die Kennzahlen für {names[0]} (A) und {names[1]} "
        f"(B) zusammen mindestens {limit} ergeben. Die Tabelle zeigt die Testfälle (1 heißt "
        "positiv) und zuletzt die Spalte A nach dem Mischen."
        + table(
            ["Fall", "Klasse", "A", "B", "A gemischt"],
            zip(range(1, n + 1), truth, a, b, mixed, strict=True),
        ),
        [
            Step(
                "Wie groß ist die Genauigkeit vor dem Mischen?",
                intact,
                f"Alarm gibt es bei $A + B \\ge {limit}$. {verdict(before)}",
                {"Das ist die Fehlerquote.": 1 - intact},
            ),
            Step(
                "Wie groß ist sie nach dem Mischen?",
                shuffled,
                f"B und die Klassen bleiben, wo sie sind. {verdict(after)}",
                {
                    "Vergleichen Sie mit den wahren Klassen, nicht mit den früheren "
                    "Vorhersagen.": accuracy(before, after)
                },
                points=2,
            ),
            Step(
                f"Vier weitere Durchgänge ergeben die Genauigkeiten "
                f"{'; '.join(map(show, rounds[1:]))}. Wie groß ist die Permutationswichtigkeit "
                "von A aus allen fünf?",
                drop,
                f"Im Mittel bleibt die Genauigkeit ${show(sum(rounds))} / 5$. Der Abfall ist "
                f"${show(intact)} - {show(fmean(rounds))}$.",
                {
                    "Das ist die mittlere Genauigkeit. Gefragt ist ihr Abfall.": fmean(rounds),
                    "Das ist nur der erste Durchgang. Mitteln Sie über alle.": intact - shuffled,
                    "Rechnen Sie vorher minus nachher: Ein Verlust zählt positiv.": -drop,
                },
                points=2,
            ),
        ],
    )


@task_type(
    "partial-dependence",
    "Partial Dependence",
    topic=TOPIC,
    passage="sec-wichtigkeit-pdp",
    minutes=7,
)
def partial_dependence(rng: Random) -> Task:
    setting, cut_a, cut_b = rng.choice(SETTINGS), rng.randint(4, 6), rng.randint(4, 6)
    names = rng.sample(setting.features, 2)
    drawn = sorted(s / 20 for s in rng.sample(range(1, 20), 4))
    leaves = [drawn[:2], drawn[2:]] if rng.random() < 0.5 else [drawn[::2], drawn[1::2]]
    a, b = ([rng.randint(1, 9) for _ in range(5)] for _ in names)
    low, high, case = rng.randint(1, cut_a - 1), rng.randint(cut_a + 1, 9), rng.randrange(5)
    need(a[case] <= cut_a and 2 <= sum(x > cut_a for x in a) <= 3)

    def score(x: float, y: float) -> float:
        return leaves[x > cut_a][y > cut_b]

    def dependence(x: int) -> Step:
        ice = [score(x, y) for y in b]
        alike = [score(x, y) for own, y in zip(a, b, strict=True) if (own > cut_a) == (x > cut_a)]
        return Step(
            f"Wie groß ist die Partial Dependence von A an der Stelle {x}?",
            fmean(ice),
            f"Alle fünf Fälle erhalten $A = {x}$ und behalten ihr B. Ihre Scores "
            f"{'; '.join(num(s, 2) for s in ice)} haben das Mittel ${num(sum(ice), 2)} / 5$.",
            {
                "Sie haben nur Fälle mit ähnlichem A gemittelt. Der Wert wird bei allen "
                "eingesetzt.": fmean(alike),
                "Das ist der Score beim mittleren B. Gemittelt werden die Scores, nicht die "
                "Merkmale.": score(x, fmean(b)),
            },
            points=2,
        )

    return Task(
        f"{setting.intro} Sein Score hängt nur von den Kennzahlen für {names[0]} (A) und "
        f"{names[1]} (B) ab:"
        + table(
            ["Score", rf"$B \le {cut_b}$", f"$B > {cut_b}$"],
            [
                [side, *(num(s, 2) for s in row)]
                for side, row in zip([rf"$A \le {cut_a}$", f"$A > {cut_a}$"], leaves, strict=True)
            ],
        )
        + "Die Daten bestehen aus fünf Fällen:"
        + table(["Fall", *range(1, 6)], [["A", *a], ["B", *b]]),
        [
            Step(
                f"Welchen Wert hat die ICE-Kurve von Fall {case + 1} an der Stelle $A = {high}$?",
                score(high, b[case]),
                f"Der Fall behält $B = {b[case]}$; wir lesen den Score für $A = {high}$ ab.",
                {"Das ist der Score des unveränderten Falls.": score(a[case], b[case])},
            ),
            dependence(low),
            dependence(high),
        ],
    )
