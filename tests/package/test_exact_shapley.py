from itertools import permutations

import numpy as np
import pytest

from evalxai.shapley import coalitions, exact_shapley, group_game
from evalxai.tumours import GROUPS


def random_game(seed, players):
    random = np.random.default_rng(seed)
    return {S: random.normal() for S in coalitions(players)}.__getitem__


def test_glove_game():
    phi = exact_shapley(lambda S: 3 in S and len(S) > 1, [1, 2, 3])
    assert phi == pytest.approx({1: 1 / 6, 2: 1 / 6, 3: 2 / 3})


def test_airport_game():
    phi = exact_shapley(lambda S: max(S, default=0), [8, 11, 13, 18])
    assert phi == pytest.approx({8: 2, 11: 3, 13: 4, 18: 9})


@pytest.mark.parametrize("seed", range(10))
def test_four_axioms_and_the_mean_over_orders(seed):
    players = "abcde"[: 3 + seed % 3]
    v, w = random_game(seed, players), random_game(seed + 100, players)
    phi, psi = exact_shapley(v, players), exact_shapley(w, players)

    assert sum(phi.values()) == pytest.approx(v(frozenset(players)) - v(frozenset()))
    both = exact_shapley(lambda S: v(S) + w(S), players)
    assert both == pytest.approx({k: phi[k] + psi[k] for k in players})
    assert exact_shapley(lambda S: v(S - {"a"}), players)["a"] == 0
    twins = exact_shapley(lambda S: v(S - {"a", "b"}) * (1 + len(S & {"a", "b"})) ** 2, players)
    assert twins["a"] == pytest.approx(twins["b"])

    before_a = [frozenset(order[: order.index("a")]) for order in permutations(players)]
    assert phi["a"] == pytest.approx(np.mean([v(S | {"a"}) - v(S) for S in before_a]))


def test_too_many_players_are_refused_before_any_work():
    with pytest.raises(ValueError, match=r"21 Spieler bilden 2\^21 Koalitionen"):
        exact_shapley(lambda S: pytest.fail("evaluated"), range(21))


def test_a_player_may_not_occur_twice():
    with pytest.raises(ValueError, match="nur einmal"):
        exact_shapley(len, "aab")


def test_the_group_game_runs_from_the_mean_score_to_the_case(study):
    assert sorted(name for group in GROUPS.values() for name in group) == sorted(study.X_test)
    value = group_game(study.model, study.X_test.iloc[50], study.X_train, GROUPS)
    assert value(frozenset()) == pytest.approx(
        study.model.predict_proba(study.X_train)[:, 1].mean()
    )
    assert value(frozenset(GROUPS)) == pytest.approx(study.scores[50])
