"""A path through a small tree."""

from random import Random

from evalxai.metrics import decide
from evalxai.tasks import Step, Task, need, table, task_type
from evalxai.tasks.settings import SETTINGS


@task_type(
    "baum", "Ein Pfad durch den Baum", topic="black-box", passage="sec-black-box-baum", minutes=6
)
def path(rng: Random) -> Task:
    setting = rng.choice(SETTINGS)
    names, cuts = rng.sample(setting.features, 3), [rng.randrange(25, 76, 5) for _ in range(3)]
    sizes = [rng.choice([20, 25, 40, 50, 80]) for _ in range(4)]
    hits = [  # of two sibling leaves, the second raises the alarm
        round(size * (rng.uniform(0.6, 0.95) if leaf % 2 else rng.uniform(0.05, 0.4)))
        for leaf, size in enumerate(sizes)
    ]
    scores = [hit / size for hit, size in zip(hits, sizes, strict=True)]
    misses = [
        size - h if alarm else h for h, size, alarm in zip(hits, sizes, decide(scores), strict=True)
    ]

    def condition(feature: int, above: int) -> str:
        return f"{names[feature]} {'über' if above else 'höchstens'} {cuts[feature]}"

    def leaf_of(case: list[int]) -> int:
        side = case[0] > cuts[0]
        return 2 * side + (case[1 + side] > cuts[1 + side])

    def walk(leaf: int) -> str:
        return (
            f"Der Pfad ist „{condition(0, leaf // 2)}“, dann "
            f"„{condition(1 + leaf // 2, leaf % 2)}“. "
            f"Im Blatt sind ${hits[leaf]} / {sizes[leaf]}$ der Fälle positiv."
        )

    first = [cut + rng.choice([-1, 1]) * rng.randint(3, 20) for cut in cuts]
    second = [cuts[0], *(cut + rng.choice([-1, 1]) * rng.randint(3, 20) for cut in cuts[1:])]
    leaf, other = leaf_of(first), leaf_of(second)
    need(leaf != other)
    asked = 1 + leaf // 2
    goal = cuts[asked] + 1 - leaf % 2
    change = abs(goal - first[asked])
    tree = "".join(
        ("" if i % 2 else f"- {condition(0, i // 2)}\n")
        + f"  - {condition(1 + i // 2, i % 2)}: {hits[i]} von {sizes[i]} {setting.positive}\n"
        for i in range(4)
    )
    on_the_cut = "„Höchstens“ schließt den Wert auf der Grenze ein."
    return Task(
        f"{setting.intro} Das Modell ist der folgende Baum. Sein Score ist der Anteil der "
        "positiven Trainingsfälle im Blatt, ab 0,5 gibt es Alarm. Alle Merkmale sind ganze Zahlen "
        f"auf einer Skala bis 100.\n\n{tree}"
        + table(["Fall", *names], [["A", *first], ["B", *second]]),
        [
            Step(
                "Welchen Score erhält Fall A?",
                scores[leaf],
                walk(leaf),
                {"Das ist der Anteil der negativen Fälle im Blatt.": 1 - scores[leaf]},
            ),
            Step(
                "Welchen Score erhält Fall B?",
                scores[other],
                walk(other),
                {on_the_cut: scores[leaf_of([cuts[0] + 1, *second[1:]])]},
            ),
            Step(
                f"Um wie viel muss sich das Merkmal {names[asked]} bei Fall A mindestens ändern, "
                "damit die Entscheidung kippt? Geben Sie den Abstand ohne Vorzeichen an.",
                change,
                f"Im Nachbarblatt fällt die Entscheidung anders. Dorthin führt der Schritt von "
                f"{first[asked]} auf {goal}.",
                {on_the_cut: change + (1 if leaf % 2 else -1)},
            ),
            Step(
                "Wie viele Trainingsfälle ordnet der Baum falsch ein?",
                sum(misses),
                f"In jedem Blatt irrt er bei der Minderheit: ${' + '.join(map(str, misses))}$.",
                {"Das sind die richtig eingeordneten Fälle.": sum(sizes) - sum(misses)},
                points=2,
            ),
        ],
    )
