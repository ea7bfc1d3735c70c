"""Python runs a bounded part of compiled rules whose nodes are wide, from all through the game."""

import pytest

import ludochain
from choosing import written
from ludochain import InputError
from ludochain.games.python.rulebook import Rulebook
from ludochain.model import budget

WIDE = written(
    """
def start():
    return 0

def step(n):
    if n < 100:
        for pips in range(200):
            yield 1, n + 1 + pips % 2
""",
    engine="compiled",
)


def test_python_runs_about_a_thousand_outcomes_of_wide_nodes(monkeypatch):
    real, states = Rulebook.step, set()
    monkeypatch.setattr(Rulebook, "step", lambda self, n: states.add(n) or real(self, n))
    ludochain.analyse(WIDE)
    assert 5 <= len([n for n in states if n < 100]) <= 6


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("first", [0, 25, 50, 75])
def test_a_difference_in_any_quarter_of_the_game_is_found(monkeypatch, first, is_large):
    if is_large:
        monkeypatch.setattr(budget, "MOST_TRANSITIONS", 0)
    real = Rulebook.step

    def step(self, n):
        outcomes = list(real(self, n))
        if first <= n < first + 25:
            outcomes[-1] = 2, *outcomes[-1][1:]
        return outcomes

    monkeypatch.setattr(Rulebook, "step", step)
    with pytest.raises(InputError, match="the compiled rules differ from Python's"):
        ludochain.analyse(WIDE)
