"""States are taken apart so that a reader can set each part, whatever they are made of."""

import random
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import pytest

from ludochain import Bag
from ludochain.model.parts import taken_apart


class Roll(NamedTuple):
    square: int


class Move(NamedTuple):
    square: int
    pips: object


@dataclass(frozen=True)
class Hand:
    owner: str
    cards: object


Suit = Enum("Suit", ["CLUBS", "HEARTS"])


def values_of(states, places=""):
    return {
        " ".join(part.path): part.values
        for part in taken_apart(states, "state", places)
        if not part.is_derived
    }


@pytest.mark.parametrize(
    ("states", "parts"),
    [
        ([10, 9, -1], {"state": ["-1", "9", "10"]}),
        ([(1, (5, 0)), (2, (6, 0))], {"state #1": ["1", "2"], "state #2 #1": ["5", "6"]}),
        ([(1, 2), (2,), ()], {"state 1": ["0", "1"], "state 2": ["0", "1"]}),
        ([(7, 8), (8, 7), (7,)], {"state #1": ["7", "8"], "state #2": ["–", "7", "8"]}),
        (
            [Hand("me", Bag("aab")), Hand("me", Bag("b"))],
            {"cards a": ["0", "2"]},
        ),
        (
            [Roll(1), Move(1, Suit.HEARTS)],
            {"kind": ["Move", "Roll"], "pips": ["–", "HEARTS"]},
        ),
        ([1, "1"], {"state": ["'1'", "1"]}),
    ],
)
def test_the_parts_are_those_that_differ(states, parts):
    assert values_of(states) == parts


def test_a_plain_tuples_places_go_by_the_names_that_the_rules_give_them():
    states = [((1, 2), 3), ((2, 1), 4)]
    assert list(values_of(states, (("mine", "theirs"), "pot"))) == ["mine", "theirs", "pot"]
    assert list(values_of(states, ("a", "b", "c"))) == ["state #1 #1", "state #1 #2", "state #2"]


def test_many_names_that_differ_only_in_numbers_are_taken_apart_at_those():
    names = [f"(x={x},y={y})" for x in range(7) for y in range(-1, 5)]
    assert values_of(names) == {"state #1": [*"0123456"], "state #2": ["-1", *"01234"]}


def test_no_two_generated_states_have_all_their_parts_alike():
    chance = random.Random(1)

    def value(depth):
        atom = chance.choice([0, 1, 2, "1", "a", None, 0.5, Suit.CLUBS])
        if not depth:
            return atom
        some = [value(depth - 1) for _ in range(chance.randrange(3))]
        return chance.choice(
            [atom, tuple(some), frozenset(some), Roll(atom), Hand("", tuple(some))]
        )

    for _ in range(150):
        states = list(dict.fromkeys(value(3) for _ in range(12)))
        parts = taken_apart(states, "state")
        rows = {tuple(part.values[part.codes[n]] for part in parts) for n in range(len(states))}
        assert len(rows) == len(states), states
