"""The estimate of a game's states, which decides whether best play is tried."""

import pytest

import ludochain
from choosing import written
from ludochain.engine.choice import Engine
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load
from ludochain.learning import reach
from ludochain.solve.large import graph

pytestmark = pytest.mark.xdist_group("learning")

# Each move redraws one of the dials, so every setting is equally likely.
DIALS = """
def start(dials=2):
    return (0,) * dials
def step(state):
    yield Choice("turn"), turn(state)
    yield Choice("turn too"), turn(state)
def turn(state):
    yield 1, Win()
    for number in sorted({*range(10)}):
        yield 10, (*state[1:], number)
"""


def least_states(game, **keys):
    computation = computation_of(load(game, keys))
    with computation.running():
        engine = Engine(computation.as_rules(), "estimated")
        return engine.insist(lambda rules: reach.least_states(rules, reach.WITHIN_REACH), True)


@pytest.mark.parametrize("dials", [3, 6])
def test_the_estimate_is_near_a_number_of_equally_likely_states(dials):
    assert 0.7 < least_states(written(DIALS), dials=dials) / 10**dials < 1.4


def test_a_game_that_is_out_of_reach_is_learned_unless_optimal_is_asked_for(monkeypatch):
    monkeypatch.setattr(graph, "MANY_STATES", 100)
    monkeypatch.setattr(reach, "WITHIN_REACH", 2_000)
    game = written(DIALS, dials=4, value_only=True, learning={"moves": 1})
    assert "over 2,000 states, by an estimate" in " ".join(ludochain.analyse(game).notes["note"])
    assert ludochain.analyse(game, policy="optimal")["value"] == pytest.approx(1)
    assert ludochain.analyse(game, dials=3)["value"] == pytest.approx(1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "keys", "states"),
    [
        ("ur", {"pieces": 7}, 137_870_098),
        ("yahtzee", {}, 536_448),
        ("ludo", {"players": 2}, None),
        ("cant-stop", {"sides": 6, "shortest": 3}, None),
        ("monopoly-with-money", {}, None),
    ],
)
def test_real_games_fall_on_the_right_side(game, keys, states):
    found = least_states(game, **keys)
    assert found < states if states else found > reach.WITHIN_REACH
