"""Rules that are functions of the running program mean what they would in a file."""

import gc
import linecache
import types
import weakref
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor

import pytest

import ludochain
from ludochain import Choice

HEAD = """
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
import numpy
@dataclass(slots=True)
class Slotted:
    goal: int = 10
GOAL, KEYS, MEMO, SLOTTED, ARRAY = 10, {}, {}, Slotted(), numpy.zeros(99)
@cache
def slotted_goal():
    return SLOTTED.goal
class Settings:
    goal = 10
class Place(NamedTuple):
    square: int
    def is_last(self):
        return self.square >= GOAL
@cache
def is_last(square):
    return square >= GOAL
def remembered(square):
    return MEMO.setdefault(square, square >= KEYS["goal"])
def start(goal=10):
    global GOAL
    GOAL = KEYS["goal"] = Settings.goal = SLOTTED.goal = goal
    ARRAY[min(goal, 98)] = 1
    return Place(0)
def step(place):
    if not %s:
        yield 1, Place(place.square + 1)
"""


def cell(text, name):
    """Run it as a notebook does, and give its names."""
    module, file = types.ModuleType("__main__"), f"<cell {name}>"
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
    exec(compile(text, file, "exec"), vars(module))
    return module


@pytest.mark.parametrize(
    "test",
    [
        "place.is_last()",
        "is_last(place.square)",
        "remembered(place.square)",
        "place.square >= Settings.goal",
        "place.square >= slotted_goal()",
        "ARRAY[place.square]",
    ],
)
def test_what_start_sets_is_seen_everywhere_and_then_put_back(test):
    rules = cell(HEAD % test, test)
    code = rules.step.__code__
    assert not rules.is_last(7)
    found = ludochain.sweep(rules.step, start=rules.start, goal=[5, 10, 20])["mean_length"]
    assert list(found) == [5, 10, 20]
    assert ludochain.analyse(rules, goal=3)["mean_length"] == 3
    assert (rules.GOAL, rules.KEYS, rules.MEMO, rules.Settings.goal) == (10, {}, {}, 10)
    assert (rules.SLOTTED.goal, rules.ARRAY.sum()) == (10, 0)
    assert rules.step.__code__ is code
    assert not rules.is_last(7)


def test_the_programs_own_kinds_of_table_are_left_as_they_were():
    class ReadOnly(dict):
        __setitem__ = clear = None

    boards, fixed = OrderedDict(a={"x", "y"}, b={"z"}), ReadOnly(a={"p"}, b={"q", "r", "s"})

    def step(n, board="a"):
        if n < len(boards[board] | fixed[board]):
            yield 1, n + 1

    lengths = [ludochain.analyse(step, start=0, board=name)["mean_length"] for name in boards]
    assert lengths == [3, 4]
    assert fixed == {"a": {"p"}, "b": {"q", "r", "s"}}
    assert {type(each) for table in (boards, fixed) for each in table.values()} == {set}


def test_threads_do_not_see_each_others_settings():
    rules = cell(HEAD % "place.is_last()", "threads")
    with ThreadPoolExecutor(4) as pool:
        lengths = pool.map(
            lambda n: ludochain.analyse(rules, goal=n)["mean_length"], [900, 700] * 3
        )
    assert list(lengths) == pytest.approx([900, 700] * 3)


def test_a_cache_is_kept_if_the_rules_change_nothing():
    rules = cell(HEAD % "is_last(place.square)", "cache")
    ludochain.analyse(rules.step, start=rules.Place(0))
    assert rules.is_last.cache_info().currsize == 11


PRIZES = {"safe": 3, "bold": 5}


def pick(n):
    if n < 3:
        for name in PRIZES:
            yield Choice(name), n + 1, {"points": PRIZES[name]}


@pytest.mark.parametrize("value_only", [False, True])
def test_a_later_edit_to_a_table_changes_no_advice(monkeypatch, value_only):
    results = ludochain.analyse(pick, start=0, objective="maximise points", value_only=value_only)
    monkeypatch.setitem(PRIZES, "safe", 100)
    advice = results.advise(0).set_index("choice").value
    assert advice.to_dict() == pytest.approx({"bold": 15, "safe": 13})


def test_results_that_the_program_has_dropped_are_freed():
    rules, seen = cell(HEAD % "place.is_last()", "freed"), []
    for _ in range(3):
        rules.results = ludochain.analyse(rules.step, start=rules.start)
        seen.append(weakref.ref(rules.results))
    gc.collect()
    assert [each() is not None for each in seen] == [False, False, True]
