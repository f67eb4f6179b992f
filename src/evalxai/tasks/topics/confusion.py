"""The four counts and their measures, several classes, prevalence and Wilson's interval."""

from math import sqrt
from random import Random
from statistics import fmean

from evalxai.formatting import num, pct, plain
from evalxai.metrics import Counts, precision_at, wilson_interval
from evalxai.tasks import Step, Task, by_hand, need, show, table, task_type
from evalxai.tasks.settings import SETTINGS

TOPIC = "konfusionsmatrix"
IS_RECALL = "Das ist der Recall. Die Präzision teilt durch die Alarme, nicht durch die Positiven."
IS_PRECISION = (
    "Das ist die Präzision. Der Recall teilt durch die Positiven, nicht durch die Alarme."
)
CLASSES = {
    "Fotos von Tieren": ("Fuchs", "Reh", "Dachs"),
    "Verpackungen": ("Glas", "Papier", "Metall"),
    "Kundenanfragen": ("Frage", "Lob", "Kritik"),
    "Blätter": ("Eiche", "Buche", "Ahorn"),
    "Fahrzeuge": ("Auto", "Bus", "Rad"),
}


@task_type(
    "vier-felder",
    "Vier Felder und ihre Maße",
    topic=TOPIC,
    passage="sec-konfusionsmatrix-masse",
    minutes=9,
)
def four_counts(rng: Random) -> Task:
    setting, total = rng.choice(SETTINGS), rng.choice([200, 250, 300, 400, 500])
    positives, alarms = rng.randrange(30, 101, 5), rng.randrange(30, 101, 5)
    tp = rng.randint(min(positives, alarms) * 3 // 5, min(positives, alarms) - 3)
    c = Counts(tp=tp, fp=alarms - tp, fn=positives - tp, tn=total - positives - alarms + tp)
    need(c.specificity > 0.7 and c.recall > 0.4)
    swapped = "Sie haben FP und FN vertauscht: FP sind Fehlalarme, FN übersehene Fälle."
    return Task(
        f"{setting.intro} Von {total} {setting.cases} im Test sind {positives} {setting.positive}. "
        f"Das Modell schlägt {alarms}-mal Alarm, davon {tp}-mal zu Recht. Bestimmen Sie:",
        [
            Step(
                "Zahl der Falsch-Positiven, FP",
                c.fp,
                f"Das sind die Alarme, die nicht stimmen: ${alarms} - {tp}$.",
                {swapped: c.fn},
            ),
            Step(
                "Zahl der Falsch-Negativen, FN",
                c.fn,
                f"Das sind die positiven Fälle ohne Alarm: ${positives} - {tp}$.",
                {swapped: c.fp},
            ),
            Step(
                "Genauigkeit",
                c.accuracy,
                f"Es ist $TN = {total} - {positives} - {c.fp} = {c.tn}$. Richtig sind $TP + TN$ "
                f"von allen Fällen: $({tp} + {c.tn}) / {total}$.",
                {
                    "Das ist die Präzision. Die Genauigkeit zählt alle Fälle.": c.precision,
                    "Auch die Richtig-Negativen sind richtige Vorhersagen.": tp / total,
                },
            ),
            Step(
                "Präzision",
                c.precision,
                f"$TP / (TP + FP) = {tp} / {alarms}$.",
                {IS_RECALL: c.recall},
            ),
            Step(
                "Recall",
                c.recall,
                f"$TP / (TP + FN) = {tp} / {positives}$.",
                {IS_PRECISION: c.precision},
            ),
            Step(
                "Spezifität",
                c.specificity,
                f"$TN / (TN + FP) = {c.tn} / {c.tn + c.fp}$.",
                {
                    "Das ist die Falsch-Positiv-Rate, also 1 minus Spezifität.": 1 - c.specificity,
                    "Teilen Sie durch alle negativen Fälle, $TN + FP$.": c.tn / (c.tn + c.fn),
                },
            ),
            Step(
                "$F_1$",
                c.f1,
                rf"$2\,TP / (2\,TP + FP + FN)$ ergibt ${2 * tp} / {positives + alarms}$.",
                {
                    "Das ist das gewöhnliche Mittel von Präzision und Recall. $F_1$ ist das "
                    "harmonische.": (c.precision + c.recall) / 2
                },
            ),
        ],
    )


@task_type(
    "klassen",
    "Mehr als zwei Klassen",
    topic=TOPIC,
    passage="sec-konfusionsmatrix-mehrklassen",
    minutes=7,
)
def classes(rng: Random) -> Task:
    things, names = rng.choice(list(CLASSES.items()))
    sizes = rng.sample([rng.choice([20, 25]), rng.choice([40, 50]), rng.choice([80, 100])], 3)
    matrix = [[rng.randint(1, 8) for _ in names] for _ in names]
    for i, row in enumerate(matrix):
        row[i] += sizes[i] - sum(row)
    hits, calls = [matrix[i][i] for i in range(3)], list(map(sum, zip(*matrix, strict=True)))
    each = [
        Counts(tp=tp, fp=called - tp, fn=size - tp, tn=sum(sizes) - size - called + tp)
        for tp, size, called in zip(hits, sizes, calls, strict=True)
    ]
    need(min(c.recall for c in each) >= 0.4)
    first, second = rng.sample(range(3), 2)
    accuracy, macro = sum(hits) / sum(sizes), fmean(c.recall for c in each)
    recalls = " + ".join(f"{tp}/{size}" for tp, size in zip(hits, sizes, strict=True))
    return Task(
        f"Ein Modell ordnet {things} drei Klassen zu. Die Zeilen zeigen die wahre Klasse, die "
        "Spalten die Vorhersage."
        + table(["Wahre Klasse", *names], [[n, *row] for n, row in zip(names, matrix, strict=True)])
        + "Bestimmen Sie:",
        [
            Step(
                f"Recall der Klasse „{names[first]}“",
                each[first].recall,
                f"Treffer durch Zeilensumme: ${hits[first]} / {sizes[first]}$.",
                {"Das ist die Präzision. Der Recall teilt durch die Zeile.": each[first].precision},
            ),
            Step(
                f"Präzision der Klasse „{names[second]}“",
                each[second].precision,
                f"Treffer durch Spaltensumme: ${hits[second]} / {calls[second]}$.",
                {"Das ist der Recall. Die Präzision teilt durch die Spalte.": each[second].recall},
            ),
            Step(
                "Genauigkeit",
                accuracy,
                f"Die Diagonale durch alle Fälle: $({' + '.join(map(str, hits))}) / {sum(sizes)}$.",
                {"Das ist das Makro-Mittel. Die Genauigkeit zählt jeden Fall gleich.": macro},
            ),
            Step(
                "Makro-Mittel des Recalls",
                macro,
                f"Jede Klasse zählt gleich, auch die kleine: $({recalls}) / 3$.",
                {
                    "Das ist das Mikro-Mittel: Darin zählen große Klassen mehr.": accuracy,
                    "Sie haben die Präzisionen gemittelt.": fmean(c.precision for c in each),
                },
                points=2,
            ),
        ],
    )


@task_type(
    "praevalenz",
    "Was ist ein Alarm wert?",
    topic=TOPIC,
    passage="sec-konfusionsmatrix-praevalenz",
    minutes=7,
)
def prevalence(rng: Random) -> Task:
    setting, cases = rng.choice(SETTINGS), rng.choice([10_000, 20_000, 50_000])
    recall, alarm_rate = rng.randrange(70, 99, 2) / 100, rng.randint(2, 12) / 100
    rare, common = rng.randint(1, 5) / 100, rng.randrange(10, 41, 5) / 100
    c = by_hand.expected_counts(cases, rare, recall, alarm_rate)
    positives, negatives = c.tp + c.fn, c.fp + c.tn
    forgot = {
        "Sie haben die Prävalenz vergessen: So wären beide Klassen gleich häufig.": precision_at(
            0.5, recall, alarm_rate
        ),
        IS_RECALL: recall,
    }
    return Task(
        f"{setting.intro} Es hat den Recall {pct(recall, 0)} und die Spezifität "
        f"{pct(1 - alarm_rate, 0)}. Im Einsatz prüft es {show(cases)} {setting.cases}. Der Anteil "
        f"der positiven Fälle unter ihnen ist {pct(rare, 0)}.",
        [
            Step(
                "Wie viele richtige Alarme sind zu erwarten?",
                c.tp,
                f"Positiv sind {show(positives)} Fälle. Gefunden werden davon "
                rf"${show(recall)} \cdot {show(positives)}$.",
                {"Der Recall gilt nur für die positiven Fälle.": round(cases * recall)},
            ),
            Step(
                "Wie viele Fehlalarme?",
                c.fp,
                f"Negativ sind {show(negatives)} Fälle. Alarm gibt es bei "
                rf"$(1 - {show(1 - alarm_rate)}) \cdot {show(negatives)}$.",
                {
                    "Fehlalarme gibt es nur unter den negativen Fällen.": round(cases * alarm_rate),
                    "Das sind die Richtig-Negativen. Rechnen Sie mit 1 minus Spezifität.": c.tn,
                },
            ),
            Step(
                "Wie groß ist die Präzision?",
                c.precision,
                f"$TP / (TP + FP)$ ergibt ${show(c.tp)} / {show(c.tp + c.fp)}$.",
                forgot,
            ),
            Step(
                f"Wie groß wäre sie bei der Prävalenz {pct(common, 0)}, wenn Recall und Spezifität "
                "gleich bleiben?",
                precision_at(common, recall, alarm_rate),
                rf"Der Anteil richtiger Alarme an allen Fällen ist ${show(common)} \cdot "
                rf"{show(recall)}$, der Anteil falscher ${show(1 - common)} \cdot "
                rf"{show(alarm_rate)}$. Also ${show(common * recall)} / ({show(common * recall)} + "
                f"{plain((1 - common) * alarm_rate)})$.",
                {**forgot, "Die Präzision ändert sich mit der Prävalenz.": c.precision},
                points=2,
            ),
        ],
    )


@task_type(
    "wilson",
    "Wie sicher ist ein Anteil?",
    topic=TOPIC,
    passage="sec-konfusionsmatrix-intervall",
    minutes=7,
)
def wilson(rng: Random) -> Task:
    setting = rng.choice(SETTINGS)
    c = Counts(
        tp=rng.randint(12, 70), fp=rng.randint(2, 15), fn=rng.randint(2, 15), tn=rng.randint(30, 90)
    )
    measure, counted, hits, n = rng.choice([
        ("den Recall", "die positiven Fälle", c.tp, c.tp + c.fn),
        ("die Präzision", "die Alarme", c.tp, c.tp + c.fp),
        ("die Spezifität", "die negativen Fälle", c.tn, c.tn + c.fp),
    ])  # fmt: skip
    share, (low, high) = hits / n, wilson_interval(hits, n)
    centre, half = by_hand.wilson_parts(hits, n)
    wald = 1.96 * sqrt(share * (1 - share) / n)
    is_wald = "Das ist die einfache Näherung um den beobachteten Anteil, nicht Wilsons Intervall."
    return Task(
        f"{setting.intro} Der Test ergibt $TP = {c.tp}$, $FP = {c.fp}$, $FN = {c.fn}$ und "
        f"$TN = {c.tn}$. Gesucht ist das 95-%-Intervall nach Wilson für **{measure}**. Bei $h$ "
        "Treffern in $n$ Fällen hat es die Grenzen\n\n"
        r"$$\frac{h + 1,92 \pm 1,96 \sqrt{r}}{n + 3,84}$$"
        "\n\nmit $r = h\\,(n - h)/n + 0,96$.",
        [
            Step(
                "Wie groß ist hier $n$?",
                n,
                f"Es zählen nur {counted}: ${hits} + {n - hits}$. Treffer sind $h = {hits}$.",
                {"Das sind alle Testfälle. Es zählt nur der Nenner des Maßes.": c.total},
            ),
            Step(
                "Wo liegt die Mitte des Intervalls?",
                centre,
                f"$({hits} + 1,92) / ({n} + 3,84)$.",
                {"Das ist der beobachtete Anteil. Die Mitte liegt näher an 0,5.": share},
            ),
            Step(
                "Wo liegt die untere Grenze?",
                low,
                rf"Mit $r = {hits} \cdot {n - hits} / {n} + 0,96$ ist die halbe Breite "
                rf"$1,96 \sqrt{{r}} / {show(n + 3.84)}$, also {num(half, 4)}. Die Grenze ist "
                f"${num(centre, 4)} - {num(half, 4)}$.",
                {is_wald: share - wald},
                points=2,
            ),
            Step(
                "Wo liegt die obere Grenze?",
                high,
                f"${num(centre, 4)} + {num(half, 4)}$.",
                {is_wald: share + wald},
            ),
        ],
    )
