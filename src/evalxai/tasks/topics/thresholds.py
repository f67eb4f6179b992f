"""The ROC curve, its area, and the threshold that costs least."""

from itertools import accumulate
from random import Random

from evalxai.formatting import num
from evalxai.metrics import count, decide, pairwise_auc
from evalxai.tasks import Step, Task, by_hand, need, show, table, task_type
from evalxai.tasks.settings import SETTINGS


@task_type("roc", "ROC-Punkte und AUC", topic="roc-auc", passage="sec-roc-auc-flaeche", minutes=10)
def roc(rng: Random) -> Task:
    setting, size = rng.choice(SETTINGS), rng.choice([4, 5, 6])
    positives = sorted((s / 20 for s in rng.sample(range(5, 20), size)), reverse=True)
    negatives = sorted((s / 20 for s in rng.sample(range(1, 16), 10 - size)), reverse=True)
    need(len(set(positives) & set(negatives)) == 1)
    truth, scores = [1] * size + [0] * (10 - size), positives + negatives
    area, wins = pairwise_auc(truth, scores), by_hand.wins(positives, negatives)
    need(0.6 < area < 0.95)
    points = {s: count(truth, decide(scores, s)) for s in sorted(set(scores), reverse=True)}
    youden = {s: c.recall - c.false_positive_rate for s, c in points.items()}
    best, runner_up = sorted(youden, key=youden.__getitem__, reverse=True)[:2]
    threshold = rng.choice(positives[1:-1])
    c, pairs = points[threshold], len(positives) * len(negatives)
    need(youden[best] - youden[runner_up] > 0.01 and threshold != best and c.fp and c.tn)
    return Task(
        f"{setting.intro} Es schlägt Alarm, wenn der Score den Schwellwert $t$ erreicht "
        f"oder überschreitet. Zehn {setting.cases} erhalten diese Scores:\n\n"
        f"- {setting.positive}: {'; '.join(num(s, 2) for s in positives)}\n"
        f"- {setting.negative}: {'; '.join(num(s, 2) for s in negatives)}",
        [
            Step(
                f"Wie groß ist der Recall bei $t = {num(threshold, 2)}$?",
                c.recall,
                f"Der Anteil der positiven Fälle, deren Score $t$ erreicht: ${c.tp} / {size}$.",
                {
                    "Auch ein Score genau auf dem Schwellwert ist ein Alarm.": (c.tp - 1) / size,
                    "Das ist die Präzision. Teilen Sie durch die positiven Fälle.": c.precision,
                },
            ),
            Step(
                "Wie groß ist dort die Falsch-Positiv-Rate?",
                c.false_positive_rate,
                f"Der Anteil der negativen Fälle, deren Score $t$ erreicht: "
                f"${c.fp} / {10 - size}$.",
                {
                    "Das ist die Spezifität. Gefragt ist der Anteil mit Alarm.": c.specificity,
                    "Das ist 1 minus Präzision. Teilen Sie durch die Negativen.": 1 - c.precision,
                },
            ),
            Step(
                "Wie groß ist die AUC?",
                area,
                "Wir zählen für jeden positiven Fall die negativen, die er übertrifft; ein "
                f"Gleichstand zählt halb. Bei {pairs} Paaren ergibt das "
                f"$({' + '.join(map(show, wins))}) / {pairs}$.",
                {
                    "Der Gleichstand fehlt. Er zählt halb.": area - 0.5 / pairs,
                    "Der Gleichstand zählt nur halb.": area + 0.5 / pairs,
                    "Sie haben die Paare gezählt, in denen der negative Fall vorn liegt.": 1 - area,
                },
                points=2,
            ),
            Step(
                "Welcher der Scores hat als Schwellwert den größten Youden-Index?",
                best,
                "$J$ ist Recall minus Falsch-Positiv-Rate. Es kann nur beim Score eines positiven "
                "Falls steigen:"
                + table(
                    ["$t$", "Recall", "FPR", "$J$"],
                    [
                        [num(v, 2) for v in (s, at.recall, at.false_positive_rate, youden[s])]
                        for s, at in points.items()
                        if s in positives
                    ],
                ),
                {"Das ist der Index selbst. Gefragt ist sein Schwellwert.": youden[best]},
                points=2,
            ),
        ],
    )


@task_type(
    "kosten", "Schwellwert nach Kosten", topic="roc-auc", passage="sec-roc-auc-kosten", minutes=7
)
def costs(rng: Random) -> Task:
    setting, alarm = rng.choice(SETTINGS), rng.choice([10, 20, 30, 40, 50])
    miss = alarm * rng.choice([2, 3, 4, 5, 7, 8])
    thresholds = [rng.choice(pair) for pair in [(0.05, 0.1), (0.15, 0.2), (0.3, 0.4)]] + [0.5]
    # As on a real curve, each further case that is found takes more false alarms.
    misses = list(accumulate(sorted(rng.sample(range(1, 16), 4))))
    alarms = list(accumulate(sorted(rng.sample(range(4, 70, 2), 4))))[::-1]
    errors = dict(zip(thresholds, zip(misses, alarms, strict=True), strict=True))
    cost = {t: miss * fn + alarm * fp for t, (fn, fp) in errors.items()}
    cheapest, fewest = min(cost, key=cost.__getitem__), min(errors, key=lambda t: sum(errors[t]))
    need(len(set(cost.values())) == len({sum(pair) for pair in errors.values()}) == 4)
    need(cheapest != 0.5)
    fn, fp = errors[0.5]
    ideal = by_hand.break_even(miss, alarm)
    return Task(
        f"{setting.intro} Ein übersehener Fall kostet {miss} €, ein Fehlalarm {alarm} €; richtige "
        "Entscheidungen kosten nichts. Auf den Validierungsdaten zählen Sie:"
        + table(["Schwellwert", "FN", "FP"], [[num(t, 2), *pair] for t, pair in errors.items()]),
        [
            Step(
                "Wie viel Euro kosten die Fehler beim Schwellwert 0,5?",
                cost[0.5],
                rf"${miss} \cdot {fn} + {alarm} \cdot {fp}$.",
                {
                    "Die Kosten sind vertauscht: FN sind die übersehenen Fälle.": miss * fp
                    + alarm * fn
                },
            ),
            Step(
                "Welcher Schwellwert der Tabelle ist am günstigsten?",
                cheapest,
                "Dieselbe Rechnung für jede Zeile:"
                + table(["Schwellwert", "Kosten in €"], [[num(t, 2), cost[t]] for t in cost]),
                {"Dort gibt es die wenigsten Fehler, aber nicht die geringsten Kosten.": fewest},
                points=2,
            ),
            Step(
                "Wie viel Euro spart er gegenüber 0,5?",
                cost[0.5] - cost[cheapest],
                f"${show(cost[0.5])} - {show(cost[cheapest])}$.",
                {"Das sind seine Kosten. Gefragt ist der Unterschied.": cost[cheapest]},
            ),
            Step(
                "Ein anderes Modell ist für den Einsatzort kalibriert. Ab welchem Score lohnt sich "
                "bei ihm ein Alarm, wenn die Fehler dasselbe kosten wie oben?",
                ideal,
                rf"Schweigen kostet im Mittel ${miss}\,s$, ein Alarm ${alarm}\,(1 - s)$. Beides "
                f"ist gleich teuer bei $s = {alarm} / ({alarm} + {miss})$.",
                {
                    "Die Kosten sind vertauscht: Teures Übersehen senkt den Schwellwert.": 1
                    - ideal,
                    "Im Nenner steht die Summe beider Kosten.": alarm / miss,
                },
            ),
        ],
    )
