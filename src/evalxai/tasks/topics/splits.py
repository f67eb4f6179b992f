"""Folds."""

from random import Random

from evalxai.formatting import pct
from evalxai.tasks import Step, Task, by_hand, need, show, task_type
from evalxai.tasks.settings import SETTINGS


@task_type(
    "folds",
    "Folds zählen",
    topic="getrennte-daten",
    passage="sec-getrennte-daten-kreuzvalidierung",
    minutes=5,
)
def folds(rng: Random) -> Task:
    setting, k, candidates = rng.choice(SETTINGS), rng.choice([3, 4, 5, 8, 10]), rng.randint(3, 9)
    cases, percent = rng.randrange(400, 4001, 100), rng.choice([5, 10, 15, 20, 25, 30, 40])
    test_percent = rng.choice([10, 20, 25, 30])
    positives, held_out = cases * percent // 100, cases * test_percent // 100
    rest = cases - held_out
    need(rest % k == 0 and rest // k * percent % 100 == 0)
    need(cases % k == positives % k == 0)  # who forgets the test cases gets whole numbers too
    plan = by_hand.folds(cases, positives, held_out, k, candidates)
    options = rng.choice(["Baumtiefen", "Stärken der Regularisierung", "Lernraten"])
    forgot_test = "Sie haben alle Fälle aufgeteilt. Die Testfälle nehmen aber nicht teil."
    return Task(
        f"{setting.intro} Von {show(cases)} {setting.cases} sind {show(positives)} "
        f"{setting.positive}. Sie legen stratifiziert {pct(test_percent / 100, 0)} als Testdaten "
        f"zurück. Auf dem Rest vergleichen Sie {candidates} {options} mit {k}-facher "
        "stratifizierter Kreuzvalidierung. Mit der besten trainieren Sie zuletzt auf dem ganzen "
        "Rest.",
        [
            Step(
                "Wie viele Fälle enthält ein Fold?",
                plan.size,
                f"Ohne die {show(held_out)} Testfälle bleiben {show(rest)}, je Fold also "
                f"${show(rest)} / {k}$.",
                {forgot_test: cases // k},
            ),
            Step(
                "Wie viele davon sind positiv?",
                plan.positives,
                f"Stratifizieren erhält den Anteil ${show(positives)} / {show(cases)}$, also "
                f"{pct(percent / 100, 0)} von {show(plan.size)}.",
                {forgot_test: positives // k},
            ),
            Step(
                "Aus wie vielen Fällen lernt ein Modell in einer Runde der Kreuzvalidierung?",
                plan.training,
                rf"Es lernt aus allen Folds bis auf einen: ${k - 1} \cdot {show(plan.size)}$.",
                {
                    "Das ist der ganze Rest. Ein Fold wird in jeder Runde zurückgehalten.": rest,
                    forgot_test: cases * (k - 1) // k,
                },
            ),
            Step(
                "Wie viele Modelle trainieren Sie insgesamt?",
                plan.models,
                "Jede Einstellung braucht ein Modell je Fold, dazu kommt das endgültige: "
                rf"${candidates} \cdot {k} + 1$.",
                {
                    "Es fehlt das endgültige Modell, das auf dem ganzen Rest lernt.": plan.models
                    - 1,
                    "Jede Einstellung wird in jeder Runde neu trainiert.": candidates + 1,
                },
            ),
        ],
    )
