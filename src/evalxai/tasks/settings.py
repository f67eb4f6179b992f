"""The stories that tasks are set in."""

from typing import NamedTuple


class Setting(NamedTuple):
    """Every noun is feminine and keeps its plural in the dative, so one sentence fits all.

    A miss must plausibly cost more than a false alarm, and no feature may be a word that the
    questions use in another sense, such as "Betrag".
    """

    case: str
    cases: str
    positive: str
    negative: str
    features: tuple[str, ...]

    @property
    def intro(self) -> str:
        return (
            f"Ein Modell soll erkennen, ob eine {self.case} {self.positive} (positiv) oder "
            f"{self.negative} (negativ) ist."
        )


SETTINGS = [
    Setting(case, cases, positive, negative, tuple(features.split()))
    for case, cases, positive, negative, features in [
        ("Zahlung", "Zahlungen", "betrügerisch", "echt", "Preis Entfernung Stückzahl Limit"),
        ("Pumpe", "Pumpen", "defekt", "intakt", "Vibration Wärme Druck Laufzeit"),
        ("Gewebeprobe", "Gewebeproben", "bösartig", "gutartig", "Radius Textur Symmetrie Glätte"),
        ("E-Mail", "E-Mails", "gefährlich", "harmlos", "Linkzahl Länge Bildanteil Reichweite"),
        ("Wasserprobe", "Wasserproben", "belastet", "sauber", "Trübung Nitrat Leitwert Härte"),
        ("Lieferung", "Lieferungen", "verspätet", "pünktlich", "Strecke Gewicht Verkehr Volumen"),
        ("Rebe", "Reben", "befallen", "gesund", "Feuchte Fleckenzahl Alter Wuchshöhe"),
        ("Platine", "Platinen", "fehlerhaft", "einwandfrei", "Versatz Wärme Widerstand Strom"),
    ]
]
