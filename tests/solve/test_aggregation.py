"""Iteration with aggregation, on long walks that sweeps alone cannot solve."""

import numpy as np
import pytest
from scipy.sparse import diags_array

from ludochain.solve.aggregation import Aggregation
from ludochain.solve.iteration import Sweeps
from ludochain.solve.system import System, Unsuited

SIZE, PATIENCE, SLACK = 2_000, 100, 1e-9
PLACE = np.arange(1, SIZE + 1)


def walk(size=SIZE):
    """A fair gambler's ruin: places 1 to `size`, with an exit past each end."""
    half, exits = np.full(size - 1, 0.5), np.zeros(size)
    exits[[0, -1]] = 0.5
    return System(diags_array([half, half], offsets=[-1, 1]).tocsr(), exits)


def test_sweeps_alone_do_not_solve_the_walk():
    with pytest.raises(Unsuited):
        Sweeps(walk(), PATIENCE).solve(np.ones(SIZE), False, SLACK)


@pytest.mark.parametrize("shuffled", [False, True], ids=["as listed", "in a given order"])
def test_the_length_and_the_visits_of_a_gamblers_ruin(shuffled):
    listed = np.random.default_rng(0).permutation(SIZE) if shuffled else np.arange(SIZE)
    system, place, start = walk().reordered(listed), PLACE[listed], 700
    method = Aggregation(system, PATIENCE, 10 * SIZE, np.argsort(listed) if shuffled else None)
    lengths = method.solve(np.ones(SIZE), False, SLACK)
    assert lengths == pytest.approx(place * (SIZE + 1 - place), rel=1e-7)
    visits = method.solve(1.0 * (place == start), True, SLACK)
    below, above = np.minimum(place, start), SIZE + 1 - np.maximum(place, start)
    assert visits == pytest.approx(2 * below * above / (SIZE + 1), rel=1e-6)


def uneven_walk(size):
    """Each place has its own chances of moving either way, so its weight in a group matters."""
    random = np.random.default_rng(0)
    pace = 10.0 ** random.uniform(-2, 0, size)
    chain = walk(size)
    between = (diags_array(pace) @ chain.between).tocsr()
    return System(between, pace * chain.exits), np.diag(pace) - between.toarray()


@pytest.mark.parametrize("transposed", [False, True])
def test_an_uneven_walk_agrees_with_a_dense_solve(transposed):
    (system, matrix), given = uneven_walk(1_000), np.linspace(0, 1, 1_000)
    found = Aggregation(system, PATIENCE, 10_000).solve(given, transposed, SLACK)
    expected = np.linalg.solve(matrix.T if transposed else matrix, given)
    assert found == pytest.approx(expected, rel=1e-6)


def test_groups_are_the_smallest_whose_factors_fit():
    assert np.bincount(Aggregation(walk(), PATIENCE, 10 * SIZE).group).max() == 16
    tight = Aggregation(walk(), PATIENCE, 60)
    assert np.bincount(tight.group).max() == 64
    lengths = tight.solve(np.ones(SIZE), False, SLACK)
    assert lengths == pytest.approx(PLACE * (SIZE + 1 - PLACE), rel=1e-7)


@pytest.mark.parametrize("transposed", [False, True])
def test_one_step_finds_an_answer_that_the_groups_can_hold(transposed):
    """Totals that are level within each group, or visits in proportion to the weights there."""
    system, matrix = uneven_walk(200)
    method = Aggregation(system, PATIENCE, 10_000)
    answer = (1.0 + method.group) * (method.weights if transposed else 1)
    given = (matrix.T if transposed else matrix) @ answer
    assert method.leave(given, transposed) == pytest.approx(answer, rel=1e-9)
