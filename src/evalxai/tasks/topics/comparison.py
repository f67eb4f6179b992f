"""Two models on the same folds."""

from random import Random
from statistics import variance

from evalxai.formatting import listing, num
from evalxai.tasks import Step, Task, need, show, table, task_type
from evalxai.tasks.settings import SETTINGS
from evalxai.validation import corrected_t_test

MODELS = ["ein Random Forest", "eine logistische Regression", "ein neuronales Netz", "ein Baum"]


@task_type(
    "vergleich",
    "Vorsprung oder Zufall?",
    topic="vertrauen",
    passage="sec-vertrauen-vergleich",
    minutes=9,
)
def comparison(rng: Random) -> Task:
    setting, (first, second) = rng.choice(SETTINGS), rng.sample(MODELS, 2)
    level, lead = rng.randint(72, 86), rng.randint(1, 5)
    b = [level + rng.randint(-3, 3) for _ in range(5)]
    leads = [lead + rng.randint(-4, 4) for _ in b]
    a = [score + gap for score, gap in zip(b, leads, strict=True)]
    spread = float(variance(leads))
    need(sum(leads) > 0 and spread > 1)
    fair, plain = corrected_t_test(leads, 1 / 4), corrected_t_test(leads, 0)
    need(abs(fair.interval.low) > 0.2)
    error, naive = fair.mean / fair.t, plain.mean / plain.t
    uncorrected = "Die Korrektur fehlt: Unter der Wurzel steht $1/5 + 1/4$, nicht nur $1/5$."
    verdict = (
        "Das Intervall liegt über null: Der Vorsprung ist belegt."
        if fair.interval.low > 0
        else "Das Intervall enthält die Null: Ein Unterschied ist nicht belegt."
    )
    return Task(
        f"Ist eine {setting.case} {setting.positive}? Das sollen {first} (A) und {second} (B) "
        "erkennen. Auf denselben fünf Folds einer Kreuzvalidierung erreichen sie diese "
        "Genauigkeiten in Prozent:"
        + table(["Fold", *range(1, 6)], [["A", *a], ["B", *b]])
        + r"Rechnen Sie mit den Differenzen $\Delta = A - B$ in Prozentpunkten. Haben sie bei $k$ "
        r"Folds die Varianz $\hat\sigma^2$, so hat ihr Mittel den korrigierten "
        "Standardfehler"
        "\n\n"
        r"$$\sqrt{\left(\frac{1}{k} + \frac{n_\text{Test}}{n_\text{Training}}\right) "
        r"\hat\sigma^2}.$$",
        [
            Step(
                "Wie groß ist die mittlere Differenz?",
                float(fair.mean),
                f"Die Differenzen sind {listing(map(show, leads))}. Ihr Mittel ist "
                f"${sum(leads)} / 5$.",
                {"Sie haben B minus A gerechnet.": -fair.mean},
            ),
            Step(
                r"Wie groß ist $\hat\sigma^2$, mit dem Nenner $k - 1$?",
                spread,
                f"Die quadrierten Abstände vom Mittel sind "
                f"{'; '.join(show((gap - fair.mean) ** 2) for gap in leads)}. Also "
                rf"$\hat\sigma^2 = {show(4 * spread)} / 4$.",
                {"Teilen Sie durch vier, nicht durch fünf.": spread * 4 / 5},
            ),
            Step(
                "Wie groß ist die Prüfgröße $T$ des korrigierten Tests?",
                fair.t,
                "Auf einen Testfold kommen vier Trainingsfolds. Der Standardfehler ist "
                rf"$\sqrt{{(1/5 + 1/4) \cdot {show(spread)}}}$, also "
                f"$T = {show(fair.mean)} / {num(error, 4)}$.",
                {uncorrected: plain.t},
                points=2,
                tolerance=0.02,
            ),
            Step(
                "Das 95-%-Intervall um die mittlere Differenz reicht 2,78 korrigierte "
                "Standardfehler zu beiden Seiten. Wo liegt seine untere Grenze?",
                fair.mean - 2.78 * error,
                rf"${show(fair.mean)} - 2,78 \cdot {num(error, 4)}$. {verdict}",
                {uncorrected: fair.mean - 2.78 * naive},
                tolerance=0.03,
            ),
        ],
    )
