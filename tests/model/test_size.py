"""The estimate of a game's size, which decides only how it is run."""

import pytest

from choosing import PIG, written
from ludochain.errors import InputError
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load
from ludochain.games.python.listing import Listing
from ludochain.model.explore import explore
from ludochain.model.size import estimated_transitions, seems_larger

SCATTER = """
def start():
    return 0

def step(state, size=10):
    for each in range(8):
        yield 1, (state * 7919 + each * 104729 + 13) * 48271 % 2147483647 % size
"""


def ask(question, game, *arguments):
    computation = computation_of(load(game))
    with computation.running():
        return question(computation.as_rules(), *arguments)


@pytest.mark.parametrize("size", [10, 1_000, 50_000])
def test_it_is_of_the_right_order_and_errs_on_the_low_side(size):
    assert 0.1 < ask(estimated_transitions, written(SCATTER, size=size)) / (8 * size) < 1.5


def test_a_small_game_and_a_large_one_are_told_apart():
    assert not ask(seems_larger, written(PIG, goal=15), 40_000)
    assert ask(seems_larger, written(PIG, goal=100), 40_000)


def test_faulty_rules_do_not_seem_large():
    assert not ask(seems_larger, written(SCATTER, size=0), 0)


def test_a_fault_that_the_estimate_passes_over_is_still_reported():
    source = """
    calls = []

    def start():
        return 0

    def step(n):
        calls.append(n)
        yield 1, len(calls) == 1
    """
    game = load(written(source))
    with game.running():
        rules = Listing(game)
        assert not seems_larger(rules, 0)
        with pytest.raises(InputError, match="reads something, such as a global"):
            explore(rules)
