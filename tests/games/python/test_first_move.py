"""A first move that is kept is the one that Python would give again."""

import pytest

from choosing import PIG, written
from ludochain.games.loading import load
from ludochain.games.python import first_move
from ludochain.games.python.first_move import FirstMoveKept
from ludochain.games.python.rulebook import Rulebook
from ludochain.model.rules import Call

# Its calls share a list that their caller changes, and it tells 0 from False.
NESTED = """
def start():
    return 0

def step(n):
    held = []
    for pips in range(3):
        held.append(pips)
        yield 1, throw(n, held, 2)

def throw(n, held, left):
    for each in held:
        yield 1 + each, throw(n, held[:2], left - 1) if left else Win(), {repr(n): len(held)}
"""


def opened(outcomes):
    return [
        (weight, opened(after.outcomes()) if type(after) is Call else after, *rest)
        for weight, after, *rest in outcomes
    ]


@pytest.mark.parametrize("most", [5, 1_000])
@pytest.mark.parametrize(
    ("source", "states"), [(NESTED, [0, False, 1]), (PIG, [(0, 0, 0), (0, 2, 3)])], ids=["a", "b"]
)
def test_it_is_the_same_each_time_and_a_long_one_is_forgotten(monkeypatch, source, states, most):
    monkeypatch.setattr(first_move, "MOST_KEPT", most)
    game = load(written(source))
    with game.running():
        rules, plain = FirstMoveKept(game), Rulebook(game)
        assert rules.seems_larger(0)
        for state in 2 * states:
            assert opened(rules.step(state)) == opened(plain.step(state))
        assert (rules.step(states[0]) is rules.step(states[0])) == (most > 5)
