"""The chain of whole turns gives the answers of the chain that it is made from."""

import pandas as pd
import pytest

import ludochain
from choosing import written
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load
from ludochain.solve import whole_turns

# A turn goes up through the states, unless `back` lets it return. It may end in any third one.
SCATTERED = """
def start(players=2):
    return 0

def step(state, seed=0, back=0, rare=1.0):
    a, b, c, d, e = (pow(48271, 200 * seed + 5 * state + n, 2**31 - 1) for n in range(5))
    yield 1 + a % 3, [Win(), Win(after=1), Draw()][b % 3]
    yield 9, 3 * (c % 12)
    yield 4, 3 * (d % 12)
    for higher in state + 1 - back, state + 2 + e % 5:
        if 0 <= higher < 36:
            yield 7 * rare, Again(higher)
"""
GAMES = [
    *(written(SCATTERED, seed=players, players=players) for players in (1, 2, 3)),
    written(SCATTERED, players=4, teams=2),
    {"squares": 20, "jumps": {3: 12, 9: 17}, "roll_again_on": [6], "overshoot": "win"},
]


@pytest.fixture
def any_size(monkeypatch):
    monkeypatch.setattr(whole_turns, "LEAST_STATES", 0)
    monkeypatch.setattr(whole_turns, "LARGEST_SHARE", 1)
    monkeypatch.setattr(whole_turns, "MOST_WORK", 1_000)
    return monkeypatch


def smaller(game):
    return whole_turns.whole_turns(computation_of(load(game)).chain())


@pytest.mark.parametrize("game", GAMES)
def test_lengths_entropy_and_tension_are_the_same(any_size, game):
    def tables():
        results = ludochain.analyse(game)
        return results.summary.query("quantity != 'error_bound'"), results.by_turn

    assert smaller(game)
    found = tables()
    any_size.undo()
    for ours, plain in zip(found, tables(), strict=True):
        # Late in a game, the entropy has the rounding of a chance that is nearly 1.
        pd.testing.assert_frame_equal(ours, plain, rtol=1e-10, atol=1e-14)


@pytest.mark.parametrize("keys", [{"back": 1}, {"back": 2}, {"rare": 1e-100}], ids=str)
def test_it_is_not_made_if_a_turn_can_return_or_a_chance_would_underflow(any_size, keys):
    assert smaller(written(SCATTERED, **keys)) is None
