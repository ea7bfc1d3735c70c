"""Generated games give the same answers by backward induction as in the other two ways."""

from random import Random

import pandas as pd
import pytest

import ludochain
from choosing import written
from ludochain import LudochainError
from ludochain.engine import states as packing
from ludochain.solve.large import reached, stages, values

pytestmark = pytest.mark.filterwarnings("ignore:.*the game ends here with no winner")

# Most of a move only passes the state on, and is reused. The parameters vary all the rest.
RULES = """
def start(players=1):
    return 0, 0

def step(state, last=4, factor=3, spread=7, offset=0, odd=0, leap=0, scored=1):
    stage, place = state
    if stage < last:
        yield 1, Again((stage + 1, place * factor % spread + offset * stage))
        yield 3, throw(state, 2 + (odd and place % odd == 0), 0, last, spread, leap, scored)

def throw(state, dice, total, last, spread, leap, scored):
    for face in 1, 2, 3:
        yield face, keep(state, dice - 1, total + face, last, spread, leap, scored), {"points": -1}

def keep(state, dice, total, last, spread, leap, scored):
    yield Choice("stop"), land(state, total, last, spread, leap, scored)
    if dice:
        yield Choice("throw"), throw(state, dice, total, last, spread, leap, scored)

def land(state, total, last, spread, leap, scored):
    stage, place = state
    if total > 3:
        yield Choice("back"), land(state, total - 3, last, spread, leap, scored)
    for pips in range(1 + (place + total) % 3):
        to = (place + total * pips) % spread
        if stage == last - 1 and to % 4 < 3:
            yield Choice(pips), Win() if to % 4 == 1 else Lose() if to % 4 else Draw()
        elif scored == 2 and stage == last - 2:
            yield Choice(pips), (stage + 1, to), {"win": to}
        else:
            yield Choice(pips), (stage + 1 + leap * (to == 1 < stage), to), {"points": to * scored}
"""
#: Typed code cannot hold a set.
DYNAMIC = RULES.replace("for face in 1, 2, 3:", "for face in {1, 2, 3}:")


def game_of(random, rules=RULES, **keys):
    generated = {
        "players": random.choice([1, 2]),
        "objective": random.choice(["win", "maximise points", "minimise points"]),
        "discount": random.choice([None, 0.9]),
        "last": random.randint(3, 6),
        "factor": random.randint(1, 9),
        "spread": random.choice([5, 23, 60]),
        "offset": random.choice([0, -1, 10**9]),
        "odd": random.choice([0, 2, 11]),
    }
    return written(rules, **generated | keys)


def solved(game, random, wide_move):
    """Its results, and whether backward induction gave them."""
    real, outcomes = stages.by_stages, [None]
    threads = random.randint(1, 3)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(values, "by_stages", lambda *a: outcomes.append(real(*a)) or outcomes[-1])
        patch.setattr(values, "WIDE_MOVE", wide_move)
        patch.setattr(values, "cores", lambda: threads)
        patch.setattr(reached, "MANY_TRANSITIONS", 0)
        patch.setattr(reached, "TASK", random.choice([16, 500, 2**19]))
        patch.setattr(packing, "MOST_SPARE_BITS", random.choice([0, 64]))
        found = ludochain.analyse(game, value_only=True, policy="optimal")
    assert "Best play is solved" in " ".join(found.notes.note)
    return found, outcomes[-1] is not None


def assert_the_same(game, random):
    """Gives whether backward induction got to the end."""
    found, is_in_stages = solved(game, random, wide_move=0)
    in_order, was_tried = solved(game, random, wide_move=10**9)
    assert not was_tried
    pd.testing.assert_frame_equal(found.summary, in_order.summary, check_exact=True)
    pd.testing.assert_frame_equal(found.advise((0, 0)), in_order.advise((0, 0)), check_exact=True)
    listed = ludochain.analyse(game, engine="python")
    assert found["states"] == listed["states"]
    assert found["value"] == pytest.approx(listed["value"], rel=1e-11, abs=1e-11)
    return is_in_stages


@pytest.mark.parametrize("seed", range(12))
def test_a_game_in_stages(seed):
    random = Random(seed)
    assert assert_the_same(game_of(random, DYNAMIC if seed % 4 == 3 else RULES), random)


@pytest.mark.parametrize("leap", [-1, -2], ids=["stays in its stage", "goes back"])
def test_a_game_with_a_cycle_is_left_to_the_search(leap):
    random = Random(leap)
    game = game_of(random, leap=leap, spread=5, offset=0, discount=0.9, objective="maximise points")
    assert not assert_the_same(game, random)


def test_a_game_that_is_too_long_is_left_to_the_search(monkeypatch):
    monkeypatch.setattr(stages, "MOST_STAGES", 2)
    assert not assert_the_same(game_of(random := Random(0)), random)


def test_an_event_named_win_that_comes_late_is_still_the_objective():
    random = Random(0)
    assert_the_same(game_of(random, scored=2, players=1, objective="maximise win"), random)


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"max_states": 40}, "more than 40 states"), ({"objective": "maximise pints"}, '"points"')],
)
def test_its_refusals_are_those_of_the_search(keys, message):
    random = Random(0)
    with pytest.raises(LudochainError, match=message):
        solved(game_of(random, spread=60, **keys), random, wide_move=0)
