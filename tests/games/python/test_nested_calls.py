"""A nested call sees what it would have seen when it was yielded."""

import pytest

import ludochain
from choosing import written
from ludochain import InputError
from ludochain.games.python import snapshots

# The mover picks a die that shows 1 or its number of sides. The first die's mean is 10.5.
DICE = """
from collections import Counter, deque
from dataclasses import dataclass
from itertools import chain
import numpy

SHARED = [1, 0]

@dataclass
class Die:
    sides: int = 0

@dataclass(slots=True)
class Slotted:
    sides: int = 0

def start(): return 0

def shared():
    yield from listed(SHARED)

def listed(faces):
    for pips in faces:
        yield 1, 1, {{"points": pips}}

def asked(sides, *more, **named):
    yield from listed([1, sides(*more, **named)])

def relayed(call):
    yield 1, call

def step(n):
    if n:
        return
    faces, table, die, queue = [1, 0], {{"all": [1, 0]}}, Die(), deque([1, 0])
    array, slotted = numpy.ones(2), Slotted()
    def own():
        yield from listed([1, sides])
    for sides in 20, 6, 2:
        faces[1] = table["all"][1] = die.sides = queue[1] = SHARED[1] = sides
        array[1] = slotted.sides = sides
        yield Choice(sides), {call}

def first_seen(n, choices):
    return max(choices, key=lambda label: sum(each[2]["points"] for each in choices[label]))
"""
CALLS = [
    "((1, 1, {'points': sides if hit else 1}) for hit in (0, 1))",
    "((1, 1, {'points': pips}) for pips in faces)",
    "((1, 1, {'points': pips}) for pips in (each for each in faces))",
    "listed(faces)",
    "listed(table['all'])",
    "listed(queue)",
    "listed(iter(faces))",
    "listed(chain(each for each in faces))",
    "listed(map(abs, faces))",
    "listed(map(lambda hit: sides if hit else 1, (0, 1)))",
    "listed({1, sides})",
    "listed(SHARED)",
    "listed(array)",
    "asked(getattr, slotted, 'sides')",
    "asked(faces.__getitem__, 1)",
    "own()",
    "asked(lambda: sides)",
    "asked(getattr, die, 'sides')",
    "asked(lambda given: given['all'][1], given=table)",
]


def dice(call, **keys):
    return written(DICE.format(call=call), objective={"maximise": "points"}, **keys)


@pytest.mark.parametrize("call", [*CALLS, "relayed(listed(faces))"])
def test_later_changes_to_its_arguments_and_closure_are_not_seen(call):
    results = ludochain.analyse(dice(call))
    assert list(results.advise(0).value) == pytest.approx([10.5, 3.5, 1.5])


@pytest.mark.parametrize("call", CALLS)
def test_nor_are_they_by_a_policy_that_looks_into_the_calls(call):
    assert ludochain.analyse(dice(call, policy="first_seen"))["value"] == pytest.approx(10.5)


def test_nor_when_the_rules_are_played_directly():
    results = ludochain.simulate(dice("listed(faces)", policy="first_seen", max_states=1), 200)
    totals = results.by_total.query("estimate > 0").total
    assert set(totals) == {1, 20}


def test_a_call_that_reads_a_global_which_then_changes_is_refused():
    with pytest.raises(InputError, match="reads something, such as a global, that changes"):
        ludochain.analyse(dice("shared()"))


def test_a_call_may_change_its_own_arguments():
    rules = """
def start(): return 0
def draw(deck):
    yield 1, deck.pop()
def step(n):
    deck = [3, 2, 1]
    if not n:
        yield 1, draw(deck)
        yield 1, draw(deck)
"""
    assert list(ludochain.analyse(written(rules)).by_state.name) == ["1"]


def test_a_call_gets_the_very_objects_that_it_was_given():
    rules = """
from functools import cache
class Card:
    def __init__(self, rank):
        self.rank = rank
@cache
def deck():
    return [Card(rank) for rank in range(4)]
def start(): return 0
def turn(hand):
    yield 1, Win() if hand[0] == deck()[0] else Draw()
def step(n):
    hand = [None]
    for hand[0] in deck():
        yield 1, turn(hand)
"""
    assert ludochain.analyse(written(rules))["draw_probability"] == 0.75


def test_a_large_cached_table_is_not_gone_through_for_every_call(monkeypatch):
    rules = """
from functools import cache
@cache
def table():
    return [[row, 1] for row in range(500)]
def start(): return 0
def turn(n, rows):
    yield 1, n + rows[n][1]
def step(n):
    if n < 300:
        yield 1, turn(n, table())
"""
    read, real = [], snapshots.contents_of
    monkeypatch.setattr(snapshots, "contents_of", lambda holder: read.append(1) or real(holder))
    assert ludochain.analyse(written(rules))["mean_length"] == 300
    assert 0 < len(read) < 2_000


def test_a_deal_is_played_without_opening_every_way_through_it():
    rules = """
def start(): return 0
def deal(deck, hand):
    for card in deck:
        rest = [each for each in deck if each != card]
        yield 1, deal(rest, [*hand, card]) if len(hand) < 11 else 1, "card"
def step(n):
    if not n:
        yield 1, deal(list(range(30)), [])
"""
    assert ludochain.play(written(rules)).events.item() == {"card": 12}
