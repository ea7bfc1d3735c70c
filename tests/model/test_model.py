"""The parts of a model that no quantity shows by itself."""

from dataclasses import replace

import numpy as np
import pytest

from ludochain.solve.absorbing import Absorbing
from rules import model_of


def bet(state):
    """From the start: take 1 at once, or toss for 6 against a loss of 2."""
    if state == "start":
        yield 1, "end", [("won", 1)], True
        yield 1, "toss", (), False
    elif state == "toss":
        yield 1, "end", [("won", 6)], True
        yield 1, "end", [("won", -2)], True


@pytest.mark.parametrize(
    ("policy", "mean", "variance"), [((1, 0), 1, 0), ((0, 1), 2, 16), ((1, 3), 1.75, 12.1875)]
)
def test_a_policy_induces_a_chain_with_the_totals_of_its_choices(policy, mean, variance):
    model = replace(model_of(bet, "start"), choice=np.array([True, False, False]))
    chain = model.induced(np.array([*policy, 0, 0]))
    assert Absorbing(chain).total(chain.amounts("won")) == pytest.approx((mean, variance**0.5))
    assert Absorbing(chain).total(-chain.amounts("won")) == pytest.approx((-mean, variance**0.5))


def test_names_are_made_only_for_the_states_that_are_asked_for():
    asked = []
    model = model_of(bet, "start", name=lambda self, state: asked.append(state) or state.upper())
    assert model.names(np.array([2])) == ["TOSS"]
    assert asked == ["toss"]


@pytest.mark.parametrize("width", [3, 100])
def test_the_matrix_adds_up_the_transitions_between_two_states(width):
    random = np.random.default_rng(width)
    targets = random.integers(9, size=(9, width)).tolist()
    model = model_of(lambda state: [(1, after, (), True) for after in targets[state]], 0)
    values, target = random.integers(-1, 2, len(model.target)) / 4, model.target.copy()
    expected = np.zeros((model.size, model.size))
    np.add.at(expected, (model.origin, target), values)
    matrix = model.matrix_of(values)
    assert (matrix.toarray() == expected).all()
    assert matrix.indices.tolist() == np.nonzero(expected)[1].tolist()
    assert (model.target == target).all()
