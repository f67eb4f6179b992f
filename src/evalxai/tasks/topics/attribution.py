"""Shapley values of a small game, and the sums in a waterfall."""

from random import Random
from statistics import fmean

from evalxai.formatting import num
from evalxai.shapley import coalitions, exact_shapley
from evalxai.tasks import Step, Task, by_hand, need, table, task_type
from evalxai.tasks.settings import SETTINGS


def members(coalition: frozenset[str]) -> str:
    return ", ".join(sorted(coalition)) or "leer"


def terms(*values: float) -> str:
    """A sum as one writes it: 0,20 - 0,05."""
    rest = (f"{'-' if round(v, 2) < 0 else '+'} {num(abs(v), 2)}" for v in values[1:])
    return " ".join([num(values[0], 2), *rest])


@task_type(
    "shapley-werte",
    "Shapley-Werte von Hand",
    topic="shapley",
    passage="sec-shapley-formel",
    minutes=12,
)
def shapley_values(rng: Random) -> Task:
    setting = rng.choice(SETTINGS)
    names = dict(zip("ABC", rng.sample(setting.features, 3), strict=True))
    # What each coalition adds, in hundredths that its members can share evenly.
    extras = [range(15, 46), range(-10, 26), range(-12, 17, 2), [-24, -21, -18, 18, 21, 24]]
    extra = {S: rng.choice(extras[len(S)]) for S in coalitions("ABC")}
    v = {S: sum(value for part, value in extra.items() if part <= S) / 100 for S in extra}
    need(all(0.02 < value < 0.98 for value in v.values()))
    phi, base, score = exact_shapley(v.__getitem__, "ABC"), v[frozenset()], v[frozenset("ABC")]
    need(min(map(abs, phi.values())) > 0.005)

    def shapley(player: str) -> Step:
        alone, one, two, last = gains = by_hand.gains(v, player)
        rows = [
            [members(S), f"${terms(v[S | {player}], -v[S])}$", num(gain, 2)]
            for S, gain in zip((S for S in v if player not in S), gains, strict=True)
        ]
        return Step(
            rf"Shapley-Wert $\varphi_{player}$",
            phi[player],
            f"Was {player} zu jeder Koalition $S$ hinzubringt:"
            + table(["$S$", "Rechnung", "Beitrag"], rows)
            + "Der erste und der letzte Grenzbeitrag wiegen je $1/3$, die anderen je $1/6$: "
            f"$({terms(alone, last)}) / 3$ plus $({terms(one, two)}) / 6$.",
            {
                "Die Gewichte fehlen: Zuerst und zuletzt wiegen je $1/3$, die beiden anderen "
                "Grenzbeiträge je $1/6$.": fmean(gains),
                "Das ist nur der Grenzbeitrag zur leeren Koalition.": alone,
            },
            points=3,
        )

    return Task(
        f"{setting.intro} Es nutzt die Merkmale {names['A']} (A), {names['B']} (B) und "
        f"{names['C']} (C). Die Tabelle zeigt für einen Fall den mittleren Score $v(S)$, wenn nur "
        "die Merkmale der Koalition $S$ bekannt sind."
        + table(["$S$", "$v(S)$"], [[members(S), num(v[S], 2)] for S in v])
        + "Bestimmen Sie:",
        [
            Step(
                "Grenzbeitrag von A, wenn B schon bekannt ist und C noch nicht",
                by_hand.gains(v, "A")[1],
                rf"$v(\{{A, B\}}) - v(\{{B\}})$ ist "
                f"${terms(v[frozenset('AB')], -v[frozenset('B')])}$.",
                {
                    "Das ist der Grenzbeitrag von B, wenn A schon bekannt ist.": by_hand.gains(
                        v, "B"
                    )[1]
                },
            ),
            shapley("A"),
            shapley("B"),
            Step(
                r"Shapley-Wert $\varphi_C$",
                phi["C"],
                "Nach der Effizienz bleibt für C, was vom Abstand zwischen Score und Basiswert "
                f"übrig ist: ${terms(score, -base, -phi['A'], -phi['B'])}$.",
                {
                    "Verteilt wird nur der Abstand zum Basiswert, nicht der ganze Score.": phi["C"]
                    + base,
                    "Sie haben die Grenzbeiträge ohne Gewichte gemittelt.": fmean(
                        by_hand.gains(v, "C")
                    ),
                },
            ),
        ],
    )


@task_type(
    "wasserfall",
    "Einen Wasserfall nachrechnen",
    topic="shapley",
    passage="sec-shapley-diagramme",
    minutes=6,
)
def waterfall(rng: Random) -> Task:
    setting, base = rng.choice(SETTINGS), rng.randint(20, 50) / 100
    names = rng.sample(setting.features, 4)
    first, second = (
        [rng.choice([-1, 1]) * n / 100 for n in rng.sample(range(2, 26), 4)] for _ in "AB"
    )
    hidden, asked = rng.sample(range(4), 2)
    # Rounded, or a draw on a limit would pass under one version of Python and not the next.
    score, other = (round(base + sum(parts), 2) for parts in (first, second))
    need(0.02 < score < 0.98 and 0.02 < other < 0.98 and first[asked] * second[asked] < 0)
    need(min(abs(score - base), abs(other - base), abs(score - other)) > 0.04)
    known = [value for j, value in enumerate(first) if j != hidden]
    largest = sorted(first, key=abs, reverse=True)[:2]
    need(0 < base + largest[0] < 1 and 0 < base + sum(largest) < 1)
    rows = [
        [name, "?" if j == hidden else num(first[j], 2, sign=True), num(second[j], 2, sign=True)]
        for j, name in enumerate(names)
    ]
    no_base = "Der Basiswert fehlt: Die Beiträge führen von ihm aus zum Score."
    return Task(
        f"{setting.intro} Die Tabelle zeigt die SHAP-Werte aller Merkmale für zwei Fälle, in "
        f"Einheiten des Scores. Der Basiswert ist {num(base, 2)}, Fall A hat den Score "
        f"{num(score, 2)}." + table(["Merkmal", "Fall A", "Fall B"], rows),
        [
            Step(
                "Welcher SHAP-Wert fehlt bei Fall A?",
                first[hidden],
                f"Die bekannten Beiträge ergeben ${terms(*known)}$, also {num(sum(known), 2)}. Vom "
                f"Score gehen sie und der Basiswert ab: ${terms(score, -sum(known), -base)}$.",
                {no_base: first[hidden] + base, "Das Vorzeichen stimmt nicht.": -first[hidden]},
                points=2,
            ),
            Step(
                "Ein Wasserfall für Fall A beginnt am Basiswert mit den beiden Beiträgen, deren "
                "Betrag am größten ist. Wo steht er nach diesen beiden?",
                base + sum(largest),
                f"Jeder Balken beginnt, wo der vorige endet: ${terms(base, *largest)}$.",
                {no_base: sum(largest)},
            ),
            Step(
                "Welchen Score hat Fall B?",
                other,
                f"Die Beiträge ergeben ${terms(*second)}$. Mit dem Basiswert sind das "
                f"${terms(base, sum(second))}$.",
                {
                    no_base: sum(second),
                    "Negative Beiträge senken den Score.": base + sum(map(abs, second)),
                },
            ),
            Step(
                f"Wie groß ist der mittlere SHAP-Betrag des Merkmals {names[asked]} über "
                "beide Fälle?",
                (abs(first[asked]) + abs(second[asked])) / 2,
                f"Die Vorzeichen fallen weg: "
                f"$({terms(abs(first[asked]), abs(second[asked]))}) / 2$.",
                {
                    "Nehmen Sie zuerst die Beträge, sonst heben sich die Beiträge auf.": (
                        first[asked] + second[asked]
                    )
                    / 2
                },
            ),
        ],
    )
