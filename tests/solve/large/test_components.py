"""The order of solving, on random graphs, against SciPy's components and naive levels."""

from functools import cache

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ludochain.solve.large import components
from ludochain.solve.large.components import components_of
from ludochain.solve.large.successors import Successors


def random_graph(seed):
    """Its edges repeat and loop. Its nodes are far enough apart to take one to four bytes."""
    random = np.random.default_rng(seed)
    size = [1, 7, 60, 300, 40_000, 2_500_000][seed % 6]
    used = random.integers(size, size=min(size, 80))
    origins, targets = random.choice(used, (2, random.integers(2 * len(used) + 1)))
    return size, origins, targets


@pytest.mark.parametrize("seed", range(11))
def test_components_and_levels_are_those_of_the_graph(seed, monkeypatch):
    monkeypatch.setattr(components, "LARGE_COMPONENT", 4)
    size, origins, targets = random_graph(seed)
    found = components_of(Successors.of(size, origins, targets))
    label = found.labels()
    matrix = coo_array((np.ones(len(origins)), (origins, targets)), (size, size))
    count, expected = connected_components(matrix, connection="strong")
    assert len(found.level) == count
    assert (expected == expected[found.order[found.firsts[label]]]).all()
    edges = set(zip(label[origins].tolist(), label[targets].tolist(), strict=True))
    assert all(later <= earlier for earlier, later in edges)
    assert set(np.flatnonzero(found.cyclic)) == {one for one, other in edges if one == other}

    @cache
    def level(own):
        onward = [other for one, other in edges if one == own]
        return max((1 if other == own else level(other) + 1 for other in onward), default=0)

    assert {one: found.level[one] for one in np.flatnonzero(found.level)} == {
        one: level(one) for one, _ in edges
    }

    ranked = found.by_level()
    assert (np.bincount(ranked.order, minlength=size) == 1).all()
    assert not found.level[label[ranked.order[: ranked.firsts[0]]]].any()
    assert (np.diff(ranked.level) >= 0).all()
    for index, nodes in enumerate(np.split(ranked.order, ranked.firsts)[1:-1]):
        [own] = set(label[nodes])
        assert (ranked.level[index], ranked.cyclic[index]) == (level(own), found.cyclic[own])
        assert len(nodes) <= 4 or (np.diff(nodes) < 0).all()
