"""Equal nested calls are one node of a move, and calls that could behave differently are not."""

from math import comb

import numpy as np
import pytest

import ludochain
from choosing import written
from ludochain.engine import choice, listing
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load
from ludochain.model import budget, moves
from ludochain.model.unlisted import Unlisted
from ludochain.pipeline.model_arrays import as_arrays

BOTH = pytest.mark.parametrize("engine", ["python", "compiled"])


def built(game, **keys):
    return computation_of(load(game, keys)).build()


# One text serves every test that compiles, since that takes seconds. `part` picks the game.
RULES = """
def start():
    return 0, (1, 2)

def step(state, part="coins", size=40, states=1):
    if state[0] >= states:
        return
    if part == "coins":
        yield Choice("toss"), toss(size, 1)
        yield Choice("pass"), (state[0] + 1, (1, 2)), {"heads": 1}
    elif part == "doubling":
        yield Choice("toss"), toss(size, 2)
    elif part == "circle":
        yield 1, circle(0, size)
    elif part == "ladder":
        for rung in range(size):
            yield 1, ladder(rung)
    elif part == "wide":
        for each in range(1, size):
            yield 1, (state[0] + each, (1, 2))
    else:
        yield Choice(0), twin(state, (1, 2))
        yield Choice(1), twin((0, (1, 2)), tuple(sorted([2, 1])))
        yield Choice(2), twin((0, tuple(sorted([2, 1]))), (1, 2))
        yield Choice(3), twin(state, tuple(sorted([size])))

def toss(left, base):
    for heads in 0, 1:
        if left > 1:
            yield 1, toss(left - 1, base), {"heads": heads * base ** left}
        else:
            yield 1, (1, (1, 2)), {"heads": heads * base}

def circle(at, size):
    yield 1, circle((at + 1) % size, size)
    yield 1, (1, (1, 2))

def ladder(rung):
    yield 1, ladder(rung - 1) if rung else (1, (1, 2))

def twin(state, hand):
    yield 1, (state[0] + 1, (1, 2)), {"heads": len(hand)}
"""
GAME = written(RULES, objective={"maximise": "heads"})


@BOTH
def test_a_move_with_a_million_million_ways_has_the_binomial_distribution(engine):
    results = ludochain.analyse(GAME, engine=engine)
    assert results["value"] == 20
    totals = results.by_total.query("quantity == 'probability'").set_index("total").exact
    assert totals.to_dict() == pytest.approx({k: comb(40, k) / 2**40 for k in range(41)}, abs=1e-12)


def test_both_engines_share_calls_that_are_compiled_in_different_shapes():
    ours, pythons = (built(GAME, part="twins", states=2, engine=e) for e in ("compiled", "python"))
    np.testing.assert_equal(ours.target, pythons.target)
    # From the first state three of the four calls are equal, and from the second only two.
    assert ours.size == len(ours.states) + 2 + 3


@BOTH
@pytest.mark.parametrize(("part", "size"), [("circle", 1), ("circle", 3), ("ladder", 251)])
def test_a_call_that_leads_back_to_itself_or_nests_too_deep_has_no_model(engine, part, size):
    assert "more than 250 deep" in built(GAME, part=part, size=size, engine=engine).reason


@BOTH
def test_calls_may_nest_as_deep_as_the_limit(engine):
    assert built(GAME, part="ladder", size=250, engine=engine).target.tolist() == [1]


def test_ways_that_all_differ_in_their_events_are_left_to_the_solver_of_large_games(monkeypatch):
    monkeypatch.setattr(moves, "MOST_CALLS", 1_000)
    results = ludochain.analyse(GAME, part="doubling", size=30)
    assert results["value"] == pytest.approx(2**30 - 1, rel=1e-12)
    assert "1,000 different ways through one move" in " ".join(results.notes.note)


def test_a_listing_stops_early_if_the_states_that_wait_have_too_many_transitions(monkeypatch):
    """Each of 50 states has 99 transitions."""
    monkeypatch.setattr(listing, "BATCH", 1)
    checked, check = [], budget.Budget.check
    monkeypatch.setattr(budget.Budget, "check", lambda *a: checked.append(a[2]) or check(*a))
    keys = {"part": "wide", "size": 100, "states": 50, "engine": "compiled"}
    monkeypatch.setattr(budget, "MOST_WITH_CHOICES", 50 * 99 - 1)
    assert isinstance(built(GAME, **keys), Unlisted)
    assert max(checked) == 99
    # With one such state the same guess is made, and the count shows it to be wrong.
    assert len(built(GAME, **keys | {"states": 1}).target) == 99


def test_best_play_in_python_may_pass_the_usual_limit_on_transitions(monkeypatch):
    """It has no solver of large games to fall back on."""
    monkeypatch.setattr(choice, "WORTH_COMPILING", 10)
    monkeypatch.setattr(budget, "TRANSITIONS_ALWAYS_ALLOWED", 50)
    keys = {"engine": "python", "max_states": 2}
    assert ludochain.analyse(GAME, **keys)["value"] == 20
    assert isinstance(built(GAME, policy="random", **keys), Unlisted)


def test_a_choice_that_is_reached_in_several_ways_is_visited_by_all_of_them():
    rules = """
def start(): return "first"
def step(state):
    if state == "first":
        yield from toss(0, 3)
def toss(heads, left):
    for more in 0, 1:
        yield 1, toss(heads + more, left - 1) if left > 1 else pick(heads + more)
    if left == 3:
        yield 2, pick(2)
def pick(heads):
    yield Choice("heads"), 1, {"points": heads}
    yield Choice("tails"), 1, {"points": 3 - heads}
"""
    results = ludochain.analyse(written(rules, objective={"maximise": "points"}))
    visits = results.advise("first").groupby("call").visits.sum()
    expected = {f"pick(heads={k})": comb(3, k) / 16 + (k == 2) / 2 for k in range(4)}
    assert visits.to_dict() == pytest.approx(expected)


PAIR = """
from collections import namedtuple
from dataclasses import dataclass, field
from enum import IntEnum
from fractions import Fraction
import numpy

Up, Down = namedtuple("Up", "n"), namedtuple("Down", "n")
Level = IntEnum("Level", "LOW")
TABLE = [1, 2]

@dataclass(frozen=True)
class Card:
    rank: int
    back: int = field(default=0, compare=False)

class Cup:
    dice = 0

def start(): return 0
def call(value): yield 1, 1
def other(value): yield 1, 1
def changed(hand): hand.append(1); return hand
def shaken(cup): cup.dice += 1; return cup

def step(n):
    hand, cup, faces, seen = [1], Cup(), iter([1, 2]), 0
    def inner(): yield 1, 1 + seen
    if not n:
        yield Choice(1), {}
        seen = {}
        yield Choice(2), {}
"""


def calls_in(first, second, seen=0):
    model = built(written(PAIR.format(first, seen, second)), engine="python")
    return model.size - len(model.states)


@pytest.mark.parametrize(
    "value",
    [
        *("10**30 + n", "0.5 + n", "Fraction(1, 3)", "(1, (True, 'a'))", "Up(n)", "Card(n)"),
        *("frozenset({n, 1})", "Level.LOW", "numpy.int64(3)", "TABLE", "hand", "cup", "other"),
    ],
)
def test_equal_arguments_make_one_call(value):
    assert calls_in(f"call({value})", f"call({value})") == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        *[("1", "1.0"), ("1", "True"), ("0.0", "-0.0"), ("1", "Fraction(1)"), ("1", "Level.LOW")],
        *[("(1, (0,))", "(1, (False,))"), ("Up(1)", "Down(1)"), ("Up(1)", "(1,)")],
        *[("frozenset({1})", "frozenset({1.0})"), ("Card(1, 0)", "Card(1, 1)")],
        *[("TABLE", "[1, 2]"), ("hand", "changed(hand)"), ("(hand,)", "(changed(hand),)")],
        *[("cup", "shaken(cup)"), ("faces", "faces"), ("(faces,)", "(faces,)")],
    ],
)
def test_arguments_that_rules_could_tell_apart_make_two(first, second):
    assert calls_in(f"call({first})", f"call({second})") == 2


def test_so_do_another_function_and_another_value_in_the_closure():
    assert calls_in("call(1)", "other(1)") == 2
    assert calls_in("inner()", "inner()", seen=1) == 2
    assert calls_in("call(inner)", "call(inner)", seen=1) == 2
    assert calls_in("inner()", "inner()") == 1


def test_one_box_of_yahtzee_has_a_model_that_is_the_same_in_both_engines():
    ours, pythons = (as_arrays(built("yahtzee", boxes=1, engine=e)) for e in ("compiled", "python"))
    for part in "indptr", "target", "weight", "events value/points":
        np.testing.assert_equal(ours[part], pythons[part])
    # With only chance open, each die is kept if it beats what it can expect from more throws.
    results = ludochain.analyse("yahtzee", boxes=1)
    assert results["value"] == pytest.approx(5 * 14 / 3, rel=1e-12)
    best = results.advise((2**12, 0, False), dice=(1, 3, 4, 5, 6), rerolls=2).iloc[0]
    assert (best.choice, best.visits) == ("(5, 6)", pytest.approx(120 / 6**5))
