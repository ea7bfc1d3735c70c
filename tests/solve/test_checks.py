"""A solve that has gone wrong asks for a bug report. Each test puts one fault into the code."""

import numpy as np
import pytest

import ludochain
from choosing import PIG, written
from ludochain import LudochainError
from ludochain.engine import assembly
from ludochain.engine.typed_program import TypedProgram
from ludochain.model import budget
from ludochain.solve.large import bounds, graph, values
from ludochain.solve.linear import Solver

# Each player needs three heads in a row, and the second may end the game in a draw.
HEADS = written(
    """
def start(players=3):
    return (0,) * players

def step(runs):
    yield 1, (*runs[1:], 0)
    yield runs[0] == 1, Draw()
    yield 1, Win() if runs[0] == 2 else (*runs[1:], runs[0] + 1)
""",
    engine="compiled",
)
# A move leads straight to a state, with no nested call.
NIM = written(
    """
def start(players=2):
    return 30

def step(left):
    for taken in 1, 2, 3:
        if taken <= left:
            yield Choice(taken), left - taken if taken < left else Win()
    if left == 29:
        yield Choice(0), Draw()
""",
    value_only=True,
)


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(budget, "MOST_TRANSITIONS", 0)
    monkeypatch.setattr(values, "cores", lambda: 1)


def assert_caught(game, what):
    with pytest.raises(LudochainError, match=f"{what}.*This is a bug in ludochain. Please report"):
        ludochain.analyse(game)


def spoil(monkeypatch, owner, name, change):
    """Let `change` alter what a function gives."""
    real = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: change(real(*given)))


def test_a_node_whose_chances_do_not_sum_to_one(monkeypatch):
    spoil(monkeypatch, assembly, "_weights", lambda found: (found[0] * 0.999, *found[1:]))
    assert_caught(HEADS, "the chances in a move sum to 0.999")


def test_a_transition_to_no_state(monkeypatch):
    real = assembly.completed

    def completed(model, *others):
        model.target[5] = -1
        return real(model, *others)

    monkeypatch.setattr(assembly, "completed", completed)
    assert_caught(HEADS, "leads to a state that was not listed")


def test_endings_whose_chances_do_not_sum_to_one(monkeypatch):
    spoil(monkeypatch, Solver, "visits", lambda visits: visits * 0.999)
    assert_caught(HEADS, "the endings and of getting stuck sum to 0.999")


@pytest.mark.usefixtures("large")
@pytest.mark.parametrize("game", [HEADS, NIM], ids=["length", "best play"])
def test_states_that_are_taken_for_finishes(monkeypatch, game):
    assert ludochain.analyse(game)["error_bound"] < 1e-7
    # The empty move of a win or a draw is then kept for the states after it.
    monkeypatch.setattr(TypedProgram, "_readers", lambda self: np.arange(128) == 0)
    assert_caught(game, "was listed as a finish, but the game goes on")


@pytest.mark.usefixtures("large")
@pytest.mark.parametrize("game", [HEADS, NIM], ids=["length", "best play"])
def test_a_large_game_that_has_lost_a_state(monkeypatch, game):
    real = graph.States

    class Losing(real):
        def __init__(self, fields, keys):
            if len(keys) > 1:
                keys[len(keys) // 2] += 1 << 50
            super().__init__(fields, keys)

    monkeypatch.setattr(graph, "States", Losing)
    assert_caught(game, "leads to a state that was not listed")


@pytest.mark.usefixtures("large")
@pytest.mark.parametrize(
    "game", [HEADS, written(PIG, goal=4, value_only=True)], ids=["length", "pig"]
)
def test_a_large_game_with_one_value_out_by_a_millionth(monkeypatch, game):
    def nudged(found):
        found[len(found) // 2, -2:] += 1e-6, -1e-6
        return found

    monkeypatch.setattr(values, "bounds", lambda *given: nudged(bounds.bounds(*given)))
    assert_caught(game, "was solved as .* but the move from there gives")


@pytest.mark.usefixtures("large")
def test_rare_outcomes_and_long_games_raise_no_false_alarm():
    rules = """
def start():
    return 0
def step(n):
    if n < 5_000:
        yield 10**12, n + 1
        yield 1, 5_000 + 1
    elif n > 5_000 and n < 20_000:
        yield 1, n + 1
"""
    found = ludochain.analyse(written(rules, engine="compiled"))
    assert "simulated_only" in set(found.notes.topic)
    expected = 5_000 + sum(15_000 - left for left in range(1, 5_001)) / 10**12
    assert found["mean_length"] == pytest.approx(expected, rel=1e-10)
