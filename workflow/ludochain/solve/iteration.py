"""Preconditioned BiCGSTAB (van der Vorst, 1992), for chains whose factors would fill memory."""

import numpy as np
from scipy import linalg

from ludochain.arrays import Array, Floats
from ludochain.compiled import hot
from ludochain.solve.elimination import Elimination
from ludochain.solve.system import EPSILON, System, Unsuited, norm
from ludochain.solve.triangles import Triangle, add_row, real_and_complex, row_times

RESTARTS = 6


class Iteration:
    """It gives up when `patience` steps in a row fail to cut the residual to a quarter."""

    proven, direct, entries = np.inf, False, np.inf

    def __init__(self, system: System, patience: int) -> None:
        self.system, self.patience = system, patience
        # The usual shadow, the first residual, breaks down when that is a single state.
        self.shadow = np.random.default_rng(0).random(system.exits.nbytes // 8) - 0.5

    def enter(self, residual: Floats, transposed: bool) -> Floats:
        """The right-hand side of the preconditioned system."""
        return residual

    def apply(self, vector: Floats, out: Floats, transposed: bool) -> None:
        """The product with the preconditioned matrix."""
        raise NotImplementedError

    def leave(self, vector: Floats, transposed: bool) -> Floats:
        """The answer, from that of the preconditioned system."""
        raise NotImplementedError

    def solve(self, given: Floats, transposed: bool, slack: float) -> Floats:
        """Restarts from the true residual, from which the recurrence's own drifts away."""
        answer, residual = np.zeros_like(self.system.exits), given.copy()
        left = size = norm(given, transposed)
        for _ in range(RESTARTS):
            wanted = max(slack * size, 4 * EPSILON * norm(answer, transposed))
            if left <= wanted:
                break
            before = linalg.norm(residual, check_finite=False)
            residual = self.enter(residual, transposed)
            residual /= left  # so that squares neither overflow nor vanish
            factor = max(wanted / left / 4, 1e-13)
            answer += left * self.leave(self._reduce(residual, factor, transposed), transposed)
            residual = given - self.system.times(answer, transposed)
            left = norm(residual, transposed)
            # The steps cut the sum of squares. In a large chain a few entries may lag far behind.
            if not linalg.norm(residual, check_finite=False) < before / 2:
                break
        return answer

    def _reduce(self, residual: Floats, factor: float, transposed: bool) -> Floats:
        """Cut the residual, which is overwritten, by this factor.

        A complex vector is taken for a real one of twice the length.
        """
        kind, residual = residual.dtype, residual.view(np.float64)
        found, direction, along, across = (np.zeros(len(residual)) for _ in range(4))
        rho = alpha = omega = np.float64(1)
        square = mark = _dot(residual, residual)
        goal, idle = square * factor**2, 0
        while square > goal:
            previous, rho = rho, np.float64(_dot(self.shadow, residual))
            _redirect(direction, residual, along, rho / previous * alpha / omega, omega)
            self.apply(direction.view(kind), along.view(kind), transposed)
            alpha = rho / _dot(self.shadow, along)
            if _advance(found, direction, residual, along, alpha) <= goal:
                break
            self.apply(residual.view(kind), across.view(kind), transposed)
            omega = np.float64(_projection(residual, across))
            square = _advance(found, residual, residual, across, omega)
            mark, idle = (square, 0) if square < mark / 16 else (mark, idle + 1)
            if idle > self.patience or not np.isfinite(square):
                raise Unsuited
        return found.view(kind)


class Sweeps(Iteration):
    """Symmetric Gauss-Seidel, in Eisenstat's form, which needs no product with the matrix.

    One sweep follows all the transitions that go forward in the list of states, so the steps needed
    depend on how often a game turns back, and not on how long it is.
    """

    name = "iteration"

    def __init__(self, system: System, patience: int) -> None:
        super().__init__(system, patience)
        self.lower, self.upper = (
            Triangle.empty(system.size, system.between.nnz, system.exits, lower)
            for lower in (True, False)
        )
        self.scratch = np.empty_like(system.exits)
        _split[system.exits.dtype.kind](*system.rows(), system.diagonal, self.lower, self.upper)

    def enter(self, residual: Floats, transposed: bool) -> Floats:
        if transposed:
            return self.upper.substitute(residual, True)
        return self.lower.substitute(residual / self.system.diagonal, False)

    def apply(self, vector: Floats, out: Floats, transposed: bool) -> None:
        kernel = (_sweep_transposed if transposed else _sweep)[vector.dtype.kind]
        kernel(self.lower, self.upper, vector, self.scratch, out)

    def leave(self, vector: Floats, transposed: bool) -> Floats:
        if transposed:
            return self.lower.substitute(vector, True) / self.system.diagonal
        return self.upper.substitute(vector, False)


class NearTransitions(Iteration):
    """The short transitions are solved directly, which leaves only the long ones to iterate on."""

    name = "iteration on far transitions"

    def __init__(self, system: System, patience: int, reach: int, most_entries: int) -> None:
        super().__init__(system, patience)
        self.near = Elimination(system.within(reach), most_entries)

    def apply(self, vector: Floats, out: Floats, transposed: bool) -> None:
        out[:] = self.system.times(self.near.solve(vector, transposed), transposed)

    def leave(self, vector: Floats, transposed: bool) -> Floats:
        return self.near.solve(vector, transposed)


@real_and_complex
def _split(
    indptr: Array, column: Array, chance: Floats, diagonal: Floats, lower: Triangle, upper: Triangle
) -> None:
    below = above = 0
    for state in range(len(diagonal)):
        scale = 1 / diagonal[state]
        for entry in range(indptr[state], indptr[state + 1]):
            to, value = column[entry], chance[entry] * scale
            if to < state:
                lower.column[below], lower.value[below] = to, value
                below += 1
            elif to > state:
                upper.column[above], upper.value[above] = to, value
                above += 1
        lower.indptr[state + 1], upper.indptr[state + 1] = below, above


@real_and_complex
def _sweep(lower: Triangle, upper: Triangle, vector: Floats, half: Floats, out: Floats) -> None:
    """h + (I − lower)⁻¹(vector − h), where h = (I − upper)⁻¹ vector, in one pass each way."""
    for row in range(len(vector) - 1, -1, -1):
        out[row] = row_times(upper, row, half)
        half[row] = vector[row] + out[row]
    for row in range(len(vector)):
        rest = row_times(lower, row, half) - out[row]
        out[row], half[row] = half[row] + rest, rest


@real_and_complex
def _sweep_transposed(
    lower: Triangle, upper: Triangle, vector: Floats, half: Floats, out: Floats
) -> None:
    """The same with the transposes, so that `lower` goes first."""
    out[:] = 0
    for row in range(len(vector) - 1, -1, -1):
        half[row] = vector[row] + out[row]
        add_row(lower, row, half[row], out)
    for row in range(len(vector)):
        add_row(upper, row, out[row], out)
        out[row] = half[row] - out[row]


@hot
def _dot(left: Floats, right: Floats) -> float:
    """Not BLAS's, whose last digits depend on its number of threads."""
    even = odd = 0.0
    for i in range(len(left) // 2):
        even += left[2 * i] * right[2 * i]
        odd += left[2 * i + 1] * right[2 * i + 1]
    return even + odd + (left[-1] * right[-1] if len(left) % 2 else 0.0)


@hot
def _projection(vector: Floats, onto: Floats) -> float:
    """The multiple of `onto` that is nearest to the vector."""
    along = square = 0.0
    for i in range(len(vector)):
        along += vector[i] * onto[i]
        square += onto[i] * onto[i]
    return along / square


@hot
def _redirect(
    direction: Floats, residual: Floats, along: Floats, beta: np.float64, omega: np.float64
) -> None:
    for i in range(len(direction)):
        direction[i] = residual[i] + beta * (direction[i] - omega * along[i])


@hot
def _advance(
    found: Floats, direction: Floats, residual: Floats, image: Floats, length: np.float64
) -> float:
    """Step along a direction, whose product with the matrix is `image`. Gives the residual²."""
    square = 0.0
    for i in range(len(found)):
        found[i] += length * direction[i]
        left = residual[i] - length * image[i]
        residual[i] = left
        square += left * left
    return square
