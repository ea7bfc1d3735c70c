"""Bounds on every state's values, found one component at a time, on all threads.

Components of one level do not lead to each other, so threads take them side by side. A large one is
cut into blocks, of which a *wave* is swept at once. The blocks of a wave do not see each other's
new values, so that the digits are the same whatever the number of threads.
"""

import threading
from collections.abc import Iterator
from itertools import groupby, pairwise
from queue import SimpleQueue

import numpy as np

from ludochain.arrays import Flags, Floats, Ints
from ludochain.engine.threads import Threads
from ludochain.errors import PrecisionError
from ludochain.model.capacity import Memory, Progress, free_memory
from ludochain.solve.large import blocks, convergence, sweeps
from ludochain.solve.large.blocks import Block, SweepSettings
from ludochain.solve.large.filling import fill
from ludochain.solve.large.graph import Order
from ludochain.solve.large.reached import TASK

WAVE = 16
#: A component of more blocks than this is swept in waves.
FEW_BLOCKS = 4
#: The relative error that is aimed for, and the least share of it that a component gets.
ERROR, LEAST_MARGIN = 1e-9, 1e-13
#: Of the free memory, what a component's blocks may take. The rest are made anew for each sweep.
KEPT_SHARE = 0.8


def bounds(threads: Threads, order: Order, settings: SweepSettings, endings: Floats) -> Floats:
    """A row for each state, given those of the terminal states. Raises `PrecisionError`."""
    solver = _Solver(threads, order, settings, endings)
    solver.solve()
    return solver.values[: len(order.listed.states)]


def settled(
    block: Block,
    settings: SweepSettings,
    values: Floats,
    firsts: Ints,
    cyclic: Flags,
    spare: int,
    margin: float,
) -> int:
    """Solve a block's components in turn. Gives the first row of one that fails, or -1."""
    guess = np.empty((firsts[-1] - firsts[0]) * values.shape[1])
    room = guess, np.zeros(convergence.PROGRESS)
    flat = values.ravel()
    return sweeps.settle(block, settings, values, flat, firsts, cyclic, spare, margin, *room)


class _Solver:
    def __init__(
        self, threads: Threads, order: Order, settings: SweepSettings, endings: Floats
    ) -> None:
        self.threads, self.order, self.settings, self.progress = (
            threads,
            order,
            settings,
            Progress(),
        )
        self.size = size = len(order.listed.states)
        #: The states in a block. Each thread has spare rows for as many, and for a move's calls.
        self.block_states = max(1, TASK * size // (order.listed.transitions + size))
        #: For each component, whether it is swept in waves.
        self.is_large = np.diff(order.firsts) > FEW_BLOCKS * self.block_states
        self.lane = self.block_states + order.most_nodes
        lanes = max(WAVE, threads.number) if self.is_large.any() else threads.number
        rows = size + lanes * self.lane
        Memory().require(8 * rows * endings.shape[1], f"the values of {size:,} states")
        self.values = np.zeros((rows, endings.shape[1]))
        self.values[: len(endings)] = endings
        self._own = threading.local()
        self.lanes = SimpleQueue[int]()
        for lane in range(threads.number):
            self.lanes.put(size + lane * self.lane)
        # The margins add up along the longest way through components with cycles.
        depth = len(np.unique(order.level[order.cyclic]))
        self.margin = max(LEAST_MARGIN, ERROR * settings.discount / max(1, depth))

    def solve(self) -> None:
        firsts, level = self.order.firsts, self.order.level

        def batch_key(run: tuple[int, int]) -> int:
            """Runs with the same key do not depend on each other, so they are solved together."""
            alone = level[run[0]] != level[run[1] - 1] or self.is_large[run[0]]
            return -1 - run[0] if alone else int(level[run[0]])

        for _, together in groupby(self._runs(), batch_key):
            runs = list(together)
            if self.is_large[runs[0][0]]:
                self._settle_in_waves(int(firsts[runs[0][0]]), int(firsts[runs[0][1]]))
                continue
            for end in self.threads.map(self._settle, runs):
                self.progress(f"{end:,} of {self.size:,} states are solved.")

    def _runs(self) -> Iterator[tuple[int, int]]:
        """Of components that fill about a block together, or else of one."""
        firsts, first = self.order.firsts, 0
        while first < len(firsts) - 1:
            end = int(np.searchsorted(firsts, firsts[first] + self.block_states, "right")) - 1
            yield first, (first := max(first + 1, end))

    def _block(self, first: int, end: int, own: int, spare: int) -> Block:
        """These states' transitions. The thread's next block overwrites them."""
        edges = 2 * TASK * max(1, (end - first) // self.block_states)
        block: Block = getattr(self._own, "block", None) or Block.empty(edges, self.settings)
        while True:
            block = self._own.block = block.with_room(edges, self.settings)
            table = self.order.listed.states.table
            self.threads.run(fill, table, self.settings, first, end, own, spare, block)
            if block.filled[blocks.STATES] == end - first:
                return block
            edges = 4 * len(block.chances)

    def _settle(self, run: tuple[int, int]) -> int:
        firsts, spare = self.order.firsts[run[0] : run[1] + 1], self.lanes.get()
        first, end = int(firsts[0]), int(firsts[-1])
        try:
            block = self._block(first, end, first, spare)
            cyclic = self.order.cyclic[run[0] : run[1]]
            failed = settled(block, self.settings, self.values, firsts, cyclic, spare, self.margin)
        finally:
            self.lanes.put(spare)
        if failed >= 0:
            raise self._unproven(failed)
        return end

    def _settle_in_waves(self, first: int, end: int) -> None:
        values, spans = self.values, list(pairwise([*range(first, end, self.block_states), end]))
        own, wave = values[first:end].ravel(), min(WAVE, max(2, len(spans) // WAVE))
        Memory().require(own.nbytes, f"a component of {end - first:,} states")
        guess = np.empty_like(own)
        progress = np.zeros(convergence.PROGRESS)
        kept = dict[int, Block]()
        room = KEPT_SHARE * free_memory() - own.nbytes

        def lane_of(number: int) -> Floats:
            lane = self.size + number % wave * self.lane
            return values[lane : lane + spans[number][1] - spans[number][0]]

        def swept(number: int) -> float:
            nonlocal room
            (begin, stop), lane = spans[number], self.size + number % wave * self.lane
            block = kept.get(number) or self._block(begin, stop, lane, lane + self.block_states)
            if number not in kept and room > 0:
                kept[number] = block.trimmed()
                room -= sum(each.nbytes for each in kept[number])
            lane_of(number)[:] = values[begin:stop]
            rows = lane, lane + stop - begin, lane + self.block_states
            return sweeps.sweep(block, self.settings, values, *rows)

        verdict = convergence.ITERATING
        while verdict == convergence.ITERATING:
            change = 0.0
            for numbers in (range(len(spans))[at : at + wave] for at in range(0, len(spans), wave)):
                change = max(change, *self.threads.map(swept, numbers))
                for number in numbers:
                    values[slice(*spans[number])] = lane_of(number)
            verdict = convergence.verdict(own, guess, change, self.margin, progress)
            self.progress(
                f"{first:,} of {self.size:,} states are solved. Sweep {progress[0]:.0f} of the "
                f"next {end - first:,} changed a value by {change:.1e}."
            )
        if verdict == convergence.FAILED:
            raise self._unproven(first)

    def _unproven(self, state: int) -> PrecisionError:
        program = self.threads.program
        [row] = self.order.listed.states.rows(np.array([state])).tolist()
        return PrecisionError(
            f"the values of these {self.size:,} states could not be bounded: from "
            f"{program.rules.name(program.state(row))}, the game can go on for ever, or very long."
        )
