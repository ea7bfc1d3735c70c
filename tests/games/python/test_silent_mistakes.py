"""Rules that Python runs without complaint, though they do not say what their author meant."""

import os
import subprocess
import sys
import warnings
from collections import namedtuple

import pytest

import ludochain
from agreeing import played, solved
from choosing import written
from lookup import notes
from ludochain import InputError, LudochainError
from ludochain.games.loading import load
from ludochain.tables.agreement import checked
from ludochain.tables.frames import side_by_side

THREE_STEPS = """
def start(players=2): return 0
def last(s):
    yield 1, Win()
def gives_up(s):
    return Win()
    yield
def step(s):
    if s == 2:
        {}
        return
    yield 1, s + 1
    yield 1, Win()
"""


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("return Win()", r"line 10, at state 2: Win\(after=0\) is returned.*Yield it"),
        ("return 1, Win()", "line 10, at state 2: .* is returned"),
        ("return [(1, Win())]", "line 10, at state 2: .* is returned"),
        ("yield from gives_up(s)", "line 6, at state 2: .* is returned"),
        ("last(s)", "line 10, at state 2: last is called but never run"),
        ("return last(s)", "line 10, at state 2: last is called but never run"),
        ("yield last(s)", 'line 10, at state 2: write "yield from" before last'),
    ],
)
def test_an_outcome_that_python_would_drop_is_refused(line, message):
    with pytest.raises(InputError, match=message):
        ludochain.analyse(written(THREE_STEPS.format(line)))


@pytest.mark.parametrize(
    "line", ["yield from last(s); return []", "yield 1, (yield from gives_up(s)); return s"]
)
def test_a_return_that_loses_nothing_is_allowed(line):
    with warnings.catch_warnings(action="error"):
        results = ludochain.analyse(written(THREE_STEPS.format(line)))
    assert list(results["win_probability"]) == pytest.approx([0.75, 0.25])


@pytest.mark.parametrize("run", [ludochain.analyse, ludochain.simulate])
@pytest.mark.parametrize(
    ("line", "warning"),
    [("pass", "at state 2: the game ends here with no winner"), ("return 7", "7 is returned")],
)
def test_an_ending_that_may_be_a_forgotten_case_is_named(run, line, warning):
    with pytest.warns(UserWarning, match="at state 2") as caught:
        results = run(written(THREE_STEPS.format(line)))
    assert warning in notes(results)
    assert any(warning in str(each.message) for each in caught)


def test_a_lone_player_may_lose_by_yielding_nothing():
    with warnings.catch_warnings(action="error"):
        ludochain.analyse(written(THREE_STEPS.format("pass")), players=1)


PHASES = """
from enum import IntEnum
from typing import NamedTuple
class Roll(NamedTuple):
    n: int
class Move(NamedTuple):
    n: int
Day, Night = IntEnum("Day", "A"), IntEnum("Night", "A")
FIRST, SECOND, THIRD = {}
def start(): return FIRST
def step(state):
    if repr(state) == repr(FIRST): yield 1, SECOND
    elif repr(state) == repr(SECOND): yield 1, THIRD
    else: yield 1, Win()
"""


@pytest.mark.parametrize("limit", [1, 9])
@pytest.mark.parametrize(
    "states",
    [
        "Roll(0), Move(0), Roll(1)",
        "(1, (Roll(0),)), (1, (Move(0),)), 2",
        "frozenset([Roll(0)]), frozenset([Move(0)]), 2",
        "(Day.A, 0), (Night.A, 0), 2",
    ],
)
def test_equal_states_of_different_named_classes_stay_apart(states, limit):
    assert ludochain.simulate(written(PHASES.format(states), max_states=limit))["mean_length"] == 3


def test_so_do_those_whose_classes_the_rules_reach_only_through_a_table():
    phases = [namedtuple(name, "n")(1) for name in ("Roll", "Move")]

    def step(state):
        if state == 0:
            yield from ((1, each) for each in phases)

    assert ludochain.analyse(step, start=0)["states"] == 3


@pytest.mark.parametrize("states", ["Roll(0), (0,), 2", "1, 1.0, 2", "(1, 0), (True, False), 2"])
def test_states_that_differ_only_in_a_plain_type_are_one(states):
    assert ludochain.analyse(written(PHASES.format(states)))["states"] == 1


WAIT = "\ndef start(): return 0\ndef step(s):\n    yield 1, 0\n    yield {}, Win()"


def test_what_rounding_leaves_of_a_weight_is_called_that():
    with pytest.warns(UserWarning, match=r"line 5.*5\.6e-17 .*rounding.*Fraction"):
        assert ludochain.analyse(written(WAIT.format("1 - .7 - .3")))["mean_length"] > 1e16
    with pytest.raises(InputError, match=r"-2\.8e-17 is negative.*rounding.*Fraction"):
        ludochain.analyse(written(WAIT.format("1 - .9 - .1")))
    with warnings.catch_warnings(action="error"):
        ludochain.analyse(written(WAIT.format("1e-15")))


def test_messages_name_the_real_cause():
    assert "chances are floats" in notes(ludochain.analyse(written(WAIT.format("0.1"))))
    with pytest.raises(LudochainError, match="beyond floating point"):
        ludochain.analyse(written(WAIT.format("1e-320")))
    with pytest.raises(InputError, match=r"^game: source, line 2: rules must not use random"):
        ludochain.analyse(written("\nimport random"))


@pytest.mark.parametrize(("odds", "noted"), [(10**9, True), (1, False)])
def test_an_outcome_too_rare_to_be_seen_that_moves_the_mean_gets_a_note(odds, noted):
    rules = f"""
def start(): return "start"
def step(s):
    yield {odds} if s == "start" else 1, Win()
    yield 1 if s == "start" else 1000 * {odds}, "slow"
"""
    game = load(written(rules))
    found = checked(side_by_side(solved(game), played(game, cap=10**6)))["notes"]
    assert ("rare_outcome" in set(found.topic)) == noted


@pytest.mark.parametrize("limit", [1, 99])
def test_different_states_have_different_names(limit):
    rules = """
def start(): return 0
def step(s):
    if s == 0: yield from [(1, 1), (1, "1"), (1, "x" * 99), (1, "x" * 98), (1, "2")]
"""
    names = set(ludochain.simulate(written(rules, max_states=limit), 500).by_state.name)
    assert len(names) == 5
    assert {"1", "'1'", "2"} < names


def test_sets_give_the_same_names_and_digits_in_every_process():
    rules = """
def start(): return frozenset("abcdef"), ()
def step(state):
    left, last = state
    if len(left) > 3:
        for number, letter in enumerate(left):
            yield number + 1, (left - {letter}, tuple(left & set("abc"))), letter
"""
    program = f"""import ludochain
results = ludochain.simulate({written(rules)!r}, 200, max_states=1)
print(results.by_state.to_csv(), results.by_event.to_csv())
print(ludochain.analyse({written(rules)!r}).by_transient_state.to_csv())"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed}, text=True
        )
        for seed in "12"
    )
    assert first == second
    assert "frozenset({'a', 'b', 'c', 'd', 'e', 'f'})" in first
