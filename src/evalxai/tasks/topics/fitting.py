"""Bias and variance."""

from random import Random

from evalxai.formatting import listing
from evalxai.tasks import Step, Task, by_hand, need, show, task_type

TARGETS = [
    ("die Lieferzeit eines Pakets in Stunden", 24, 60),
    ("die Miete einer Wohnung in Euro je Quadratmeter", 12, 20),
    ("den Ertrag eines Apfelbaums in Kilogramm", 20, 50),
    ("die Höchsttemperatur eines Tages in Grad Celsius", 12, 28),
    ("die Wartezeit in einer Praxis in Minuten", 15, 45),
]


@task_type(
    "verzerrung-varianz",
    "Verzerrung und Varianz",
    topic="anpassung",
    passage="sec-anpassung-bias-varianz",
    minutes=6,
)
def bias_and_variance(rng: Random) -> Task:
    target, least, most = rng.choice(TARGETS)
    truth, noise, bias = (
        rng.randint(least, most),
        rng.randint(2, 6),
        rng.choice([-4, -3, -2, 2, 3, 4]),
    )
    offsets = [rng.randint(-4, 4) for _ in range(4)]
    offsets.append(-sum(offsets))
    need(abs(offsets[-1]) <= 5 and len(set(offsets)) > 3)
    predictions = [truth + bias + offset for offset in offsets]
    parts = by_hand.decompose(predictions, truth, noise)
    return Task(
        f"Ein Verfahren soll {target} vorhersagen. Es lernt aus fünf Stichproben je ein Modell. "
        f"Für denselben Fall sagen die Modelle {listing(predictions)} vorher. Der "
        f"wahre Wert ist {truth}; Beobachtungen rauschen um ihn mit der Varianz {noise}. Nehmen "
        "Sie an, dass nur diese fünf Modelle vorkommen, jedes gleich oft, und bestimmen Sie:",
        [
            Step(
                "Mittlere Vorhersage",
                parts.mean,
                f"Die Summe der Vorhersagen durch ihre Zahl: ${sum(predictions)} / 5$.",
            ),
            Step(
                "Quadrierte Verzerrung",
                parts.squared_bias,
                f"Mittlere Vorhersage minus wahrer Wert, quadriert: "
                f"$({truth + bias} - {truth})^2$.",
                {
                    "Das ist der Abstand selbst; er wird noch quadriert.": abs(bias),
                    "Mitteln Sie zuerst die Vorhersagen, und quadrieren Sie dann.": parts.error
                    - noise,
                },
            ),
            Step(
                "Varianz der Vorhersagen",
                parts.variance,
                f"Die quadrierten Abstände vom eigenen Mittel {truth + bias}, gemittelt: "
                f"$({' + '.join(str(offset**2) for offset in offsets)}) / 5$.",
                {
                    "Die Varianz misst vom eigenen Mittel, nicht vom wahren Wert.": parts.error
                    - noise,
                    "Teilen Sie durch fünf: Es gibt nur diese Modelle.": parts.variance * 5 / 4,
                },
                points=2,
            ),
            Step(
                "Erwarteter quadratischer Fehler bei einer neuen Beobachtung dieses Falls",
                parts.error,
                "Quadrierte Verzerrung plus Varianz plus Rauschen: "
                f"${show(parts.squared_bias)} + {show(parts.variance)} + {noise}$.",
                {
                    "Das Rauschen fehlt. Kein Modell kann es vorhersagen.": parts.error - noise,
                    "Das Rauschen ist schon als Varianz gegeben.": parts.error - noise + noise**2,
                },
            ),
        ],
    )
