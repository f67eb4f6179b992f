"""Small simulated tables, with the kinds of column and of dependence that real ones have."""

import numpy as np
import pandas as pd


def customers(rows=120):
    random = np.random.default_rng(0)
    age = random.integers(18, 80, rows).astype(float)
    plan = random.choice(["Basis", "Plus", "Größe <XL>"], rows)
    leaves = (plan == "Plus") ^ (random.random(rows) < 0.1)
    table = pd.DataFrame(
        {
            "Alter": age,
            "Umsatz in $": np.round(20 * age + random.normal(0, 60, rows), 2),
            "Tarif": plan,
            "Newsletter": random.random(rows) < 0.5,
            "Kündigung": np.where(leaves, "ja", "nein"),
        }
    )
    table.loc[3::7, "Alter"] = np.nan
    table.loc[5::31, "Tarif"] = np.nan
    return table


def noise(rows=200, share=0.5, seed=0):
    """Nothing to learn: an honest interval of the AUC includes 0.5."""
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "Alter": random.integers(20, 80, rows),
            "BMI": random.normal(26, 4, rows).round(1),
            "Puls": random.integers(55, 100, rows),
            "Region": random.choice(["Nord", "Süd"], rows),
            "krank": np.where(random.permutation(rows) < round(share * rows), "ja", "nein"),
        }
    )


def signal(rows=400, seed=0):
    """Only the BMI matters: an honest AUC is near 0.8."""
    table, random = noise(rows, seed=seed), np.random.default_rng(seed + 1)
    ill = random.random(rows) < 1 / (1 + np.exp(-(table["BMI"] - 26) / 2))
    return table.assign(krank=np.where(ill, "ja", "nein"))


def visits():
    """Noise: 80 patients with four visits each."""
    random = np.random.default_rng(5)
    table = noise(80).loc[lambda t: t.index.repeat(4)].reset_index(names="Patienten-ID")
    return table.assign(
        Puls=random.integers(55, 100, 320), BMI=(table["BMI"] + random.normal(0, 0.3, 320)).round(1)
    )


def copied():
    """Noise, with every row twice."""
    return pd.concat([noise(), noise()], ignore_index=True)


def series():
    """Three random walks, and a label from a fourth that has nothing to do with them."""
    walks = pd.DataFrame(
        np.random.default_rng(5).normal(size=(400, 4)).cumsum(0).round(2), columns=list("abcz")
    )
    return walks.assign(krank=np.where(walks["z"] > walks["z"].median(), "ja", "nein")).drop(
        columns="z"
    )


def survey():
    """Independent people and three coarse answers, so most rows have a twin."""
    table = signal(1000)
    return table.assign(Alter=table["Alter"] // 20, BMI=(table["BMI"] // 4).astype(int)).drop(
        columns="Puls"
    )
