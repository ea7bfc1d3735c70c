"""Linear solves with an answer for each seat, in a model that lists the players from the mover.

The plain way copies every state for each seat. But a turn only rotates the seats, so a Fourier
transform over them splits that system into *harmonics* of the model's own size. In each, a
transition that ends a turn is multiplied by a root of unity; the first is the chain itself. No
harmonic has a larger inverse than the first, so the longest stay bounds the error of all of them.
"""

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array, kron

from ludochain.arrays import Array, Flags, Floats, Ints
from ludochain.model.model import Model
from ludochain.model.rows import owners
from ludochain.solve.linear import BRIEF_STEPS, GOAL, ROUNDING, TOLERANCE, Solver
from ludochain.solve.system import System, Unsuited, norm


class _Transitions(NamedTuple):
    indptr: Ints
    origin: Ints
    target: Ints
    probability: Floats
    ends_turn: Flags


class Seated:
    """Arrays have a row for each state and a column for each seat."""

    def __init__(self, model: Model, solver: Solver) -> None:
        """The solver is that of the model's transient states."""
        self.model, self.solver, self.players = model, solver, model.seats
        self.transient = np.flatnonzero(~model.classes.closed)
        self.error_bound = 0.0

    def solve(self, given: Floats, transposed: bool) -> Floats:
        """Visits from a distribution if `transposed`, or else totals of a reward."""
        # Harmonics cancel, which would spoil the small entries that a direct method gets right.
        if self.players > 1 and not self.solver.method.direct:
            with suppress(Unsuited), np.errstate(all="ignore"):
                return self._by_harmonics(given, transposed)
        found, solver = np.zeros(given.shape), self.copies if self.players > 1 else self.solver
        solved = (solver.visits if transposed else solver.totals)(given[self.transient].ravel())
        found[self.transient] = solved.reshape(-1, self.players)
        self.error_bound = max(self.error_bound, solver.error_bound)
        return found

    @cached_property
    def copies(self) -> Solver:
        """Each state's seats lie side by side, which keeps the model's order."""
        model, transient, players = self.model, self.transient, self.players
        within, ending = (
            model.matrix_of(model.probability * flags)[transient][:, transient]
            for flags in (~model.ends_turn, model.ends_turn)
        )
        onward = eye_array(players, k=1) + eye_array(players, k=1 - players)
        inside = kron(within, eye_array(players), "csr") + kron(ending, onward, "csr")
        return Solver(inside, np.repeat(self.solver.system.exits, players))

    def _by_harmonics(self, given: Floats, transposed: bool) -> Floats:
        from ludochain.solve.iteration import Sweeps  # A small game never loads numba.

        solver, first = self.solver, np.zeros(len(given))
        summed = np.einsum("ij->i", given)[self.transient]
        first[self.transient] = (solver.visits if transposed else solver.totals)(summed)
        found = np.repeat(first[:, None], self.players, axis=1)
        size, stay, bound = norm(first, transposed), solver.longest_stay + 1, solver.error_bound
        for harmonic in range(1, self.players // 2 + 1):
            roots = np.exp(2j * np.pi * harmonic * np.arange(self.players) / self.players)
            system = self._harmonic(roots[1] if transposed else roots[1].conjugate())
            part = np.einsum("ij,j", given, roots)
            slack = GOAL * size / stay / norm(part, transposed) if part.any() else 1
            answer = Sweeps(system, BRIEF_STEPS).solve(part, transposed, slack)
            residual = norm(part - system.times(answer, transposed), transposed)
            # It stands for its complex conjugate too, unless it is its own.
            copies = 1 if 2 * harmonic == self.players else 2
            bound += copies * stay * (residual / size + ROUNDING)
            for seat, root in enumerate(roots):
                found[:, seat] += (answer * (copies * root.conjugate())).real
        if not bound <= TOLERANCE:
            raise Unsuited
        self.error_bound = max(self.error_bound, bound)
        found[self.model.classes.closed] = 0
        return np.asarray((found if given.min() < 0 else found.clip(0)) / self.players)

    def _harmonic(self, root: complex) -> System:
        """On all the states, which saves a copy. The closed ones are left at once."""
        model, classes = self.model, self.model.classes
        indptr, origin, target, probability, ends_turn = self._transitions
        entries: Array = probability * root
        entries[~ends_turn] = probability[~ends_turn]
        entries[origin == target] = 0
        if classes.trapped.any():
            entries[classes.trapped[origin]] = 0
        rows = entries, target.copy(), indptr.astype(np.int32)
        exits = np.where(classes.closed, 1, model.turn_ends * (1 - root))
        return System(csr_array(rows, (model.size, model.size)), exits)

    @cached_property
    def _transitions(self) -> _Transitions:
        """The model's own, unless most join the same states as another, as a dice game's can.

        Then those that also agree on ending the turn are merged, which shortens every sweep.
        """
        model = self.model
        if 2 * model.matrix.nnz > len(model.target):
            return _Transitions(
                model.indptr, model.origin, model.target, model.probability, model.ends_turn
            )
        if model.ends_turn.all():
            matrix, ends_turn = model.matrix, np.ones(model.matrix.nnz, np.bool_)
            origin = owners(matrix.indptr)
            return _Transitions(matrix.indptr, origin, matrix.indices, matrix.data, ends_turn)
        rows = model.probability, 2 * model.target + model.ends_turn, model.indptr
        merged = csr_array(rows, (model.size, 2 * model.size), copy=True)
        merged.sum_duplicates()
        target, ends_turn = merged.indices // 2, merged.indices % 2 == 1
        return _Transitions(merged.indptr, owners(merged.indptr), target, merged.data, ends_turn)
