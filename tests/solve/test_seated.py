"""A solve for each seat gives the same by harmonics as by copies of the states."""

import numpy as np
import pytest

from choosing import written
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load
from ludochain.solve.absorbing import Absorbing

# Most throws lead where another does, and some of those keep the turn while others pass it.
RULES = """
def start(players=3):
    return (0,) * players

def step(scores):
    for pips in range(12):
        after = *scores[1:], scores[0] + pips % 2
        yield 1 + pips, Win() if after[-1] == 3 else after if pips % 3 else Again(after)
"""


@pytest.mark.parametrize("transposed", [False, True])
def test_harmonics_of_merged_transitions(transposed):
    model = computation_of(load(written(RULES), {})).chain()
    seated = Absorbing(model).seated
    given = np.random.default_rng(0).random((model.size, 3)) * ~model.terminal[:, None]
    assert len(seated._transitions.target) < len(model.target) / 2
    assert seated.solver.method.direct
    by_copies = seated.solve(given, transposed)
    assert seated._by_harmonics(given, transposed) == pytest.approx(by_copies, rel=1e-8)
