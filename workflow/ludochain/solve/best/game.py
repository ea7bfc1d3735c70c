"""A turn-based stochastic game for two opponents, and the structure of its graph.

At each node the maximiser picks an edge, or the minimiser does, or chance. The *total* of a play is
the sum of the rewards on its edges and the payoff of its last node. Without nodes of the minimiser
this is a Markov decision process, and with only those of chance it is a chain.

An *end component* is a set of nodes, all leading to each other, in which the players together can
keep a play for ever. A *policy* is an edge for each node, and is ignored at those of chance.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from ludochain.arrays import Array, Flags, Floats, Ints
from ludochain.model.rows import owners
from ludochain.solve.best import kernels
from ludochain.solve.best.kernels import UNREACHED
from ludochain.solve.large.components import components_of
from ludochain.solve.large.successors import Successors
from ludochain.solve.system import EPSILON

MAXIMISER, CHANCE, MINIMISER = 1, 0, -1


@dataclass(eq=False)
class Unbounded(Exception):
    """Rewards can recur for ever at this node, so the best total is infinite or undefined."""

    node: int
    #: 1 or -1 if all those rewards have that sign, and else 0.
    sign: int


@dataclass(frozen=True, eq=False)
class StochasticGame:
    indptr: Ints
    target: Ints
    probability: Floats
    reward: Floats
    #: For each node: `MAXIMISER`, `MINIMISER` or `CHANCE`, in one byte.
    owner: Array
    #: Zero, except at a terminal node.
    payoff: Floats
    #: The nodes at which a move begins, as opposed to those within one.
    states: Flags
    #: Whether an endless play is the worst result for the maximiser, whatever its rewards.
    must_end: bool = False

    @property
    def size(self) -> int:
        return len(self.owner)

    @property
    def epsilon(self) -> Any:
        """The relative precision of the numbers in which the game is solved."""
        return EPSILON

    @cached_property
    def terminal(self) -> Flags:
        return np.asarray(np.diff(self.indptr) == 0)

    @cached_property
    def origin(self) -> Ints:
        return owners(self.indptr)

    @cached_property
    def picker(self) -> Array:
        """The owner of each edge's node."""
        return np.repeat(self.owner, np.diff(self.indptr))

    @cached_property
    def every_edge(self) -> Flags:
        return np.ones(len(self.target), np.bool_)

    @cached_property
    def must_stop(self) -> bool:
        """Whether every play ends, whatever is chosen. Most games need no more of their graph."""
        return bool(self.leading_to(self.terminal, self.every_edge, self.owner != CHANCE).all())

    @cached_property
    def _reversed(self) -> tuple[Ints, Ints]:
        return kernels.reversed_edges(self.target, self.size)

    def only(self, edges: Flags) -> "StochasticGame":
        """The same nodes with just these edges."""
        return replace(
            self,
            indptr=np.append(0, np.cumsum(edges))[self.indptr],
            target=self.target[edges],
            probability=self.probability[edges],
            reward=self.reward[edges],
        )

    def trapped_at(self, nodes: Ints) -> "StochasticGame":
        """The game in which a play that would end at these nodes goes on for ever.

        It is sent to the last node, which must be terminal and gains an edge to itself.
        """
        last = self.size - 1
        target = np.where(np.isin(self.target, nodes), last, self.target)
        return replace(
            self,
            indptr=np.append(self.indptr[:-1], len(target) + 1),
            target=np.append(target, last).astype(self.target.dtype),
            probability=np.append(self.probability, 1),
            reward=np.append(self.reward, 0),
        )

    def taken(self, policy: Ints, free: int = CHANCE) -> Flags:
        """The edges of chance and of the policy, and all those of a player who is left free."""
        live: Flags = (self.picker == CHANCE) | (self.picker == free)
        live[policy[self.owner != CHANCE]] = True
        return live

    def having(self, edges: Flags) -> Flags:
        """The nodes that have any of these edges."""
        found = np.zeros(self.size, np.bool_)
        found[self.origin[edges]] = True
        return found

    def first_of(self, edges: Flags) -> Ints:
        """The policy that takes the first of these edges, or -1 at a node that has none."""
        policy, listed = np.full(self.size, -1), np.flatnonzero(edges)
        nodes = self.origin[listed]
        first = np.diff(nodes, prepend=-1) > 0
        policy[nodes[first]] = listed[first]
        return policy

    def greatest(self, values: Floats) -> Floats:
        """For each node, the greatest of a value on its edges, or 0 if it is terminal."""
        found = np.zeros(self.size, values.dtype)
        found[~self.terminal] = np.maximum.reduceat(values, self.indptr[:-1][~self.terminal])
        return found

    def gains(self, value: Floats) -> tuple[Floats, Floats]:
        """What each edge adds to the value, with a bound on the rounding of that."""
        gain, rounding = np.empty(len(self.target)), np.empty(len(self.target))
        arrays = self.indptr, self.target, self.probability, self.reward, self.owner
        kernels.gains(*arrays, value, gain, rounding)
        rounding *= EPSILON
        return gain, rounding

    def components(self, live: Flags) -> tuple[Ints, Ints]:
        """Each node's strongly connected component, and the nodes with the last component first."""
        found = components_of(Successors.of(self.size, self.origin[live], self.target[live]))
        return found.labels(), found.order

    def moves_to(self, goal: Flags, live: Flags, avoiding: Flags | None = None) -> Ints:
        """The fewest moves over live edges from each node to the goal, or `UNREACHED`.

        The nodes that are `avoiding` take the longest way, and stay out of the goal if they can.
        """
        needs = np.ones(self.size, np.int32)
        if avoiding is not None:
            needs[avoiding] = np.bincount(self.origin[live], minlength=self.size)[avoiding]
        rank = np.where(goal, np.int32(0), np.int32(UNREACHED))
        if goal.any():
            kernels.distances(*self._reversed, self.origin, live, self.states, needs, rank)
        return rank

    def leading_to(self, goal: Flags, live: Flags, avoiding: Flags | None = None) -> Flags:
        """The nodes from which the goal has some chance of being reached."""
        return np.asarray(self.moves_to(goal, live, avoiding) != UNREACHED)

    def reached_from(self, start: int) -> Flags:
        graph = csr_array((self.probability, self.target, self.indptr), (self.size, self.size))
        found = np.zeros(self.size, np.bool_)
        found[breadth_first_order(graph, start, return_predecessors=False)] = True
        return found

    def towards(self, rank: Ints, live: Flags) -> Ints:
        """The policy that takes the first live edge to a node of the lowest rank."""
        nearness = np.where(live, -rank[self.target], -np.inf)
        return self.first_of(live & (nearness == self.greatest(nearness)[self.origin]))

    def staying(self, live: Flags, keeper: int | None = None) -> Flags:
        """The live edges by which a play can be kept on live edges for ever.

        Both players try to, or else only the `keeper`, against the other's live edges.
        """
        if self.must_stop:
            return ~self.every_edge
        ending = ~self.having(live) | self.having(~live & (self.picker == CHANCE))
        keeping = self.owner != CHANCE if keeper is None else self.owner == keeper
        kept = ~self.leading_to(ending, live, keeping)
        return np.asarray(live & kept[self.origin] & kept[self.target])

    def end_components(self, live: Flags) -> tuple[Flags, Ints]:
        """The edges within the largest end components that live edges form, and nodes' labels."""
        while (live := self.staying(live)).any():
            label, _ = self.components(live)
            within = live & (label[self.origin] == label[self.target])
            if (within == live).all():
                return live, label
            live = within
        return live, np.arange(self.size)

    def unbounded(self, live: Flags) -> Unbounded:
        """The fault in live edges that have an end component with rewards, or with no way out."""
        within, label = self.end_components(live)
        earning = within & (self.reward != 0)
        node = self.origin[np.argmax(earning if earning.any() else within)]
        signs = np.sign(self.reward[earning & (label[self.origin] == label[node])])
        return Unbounded(int(node), int(signs.mean()) if len(signs) else 0)
