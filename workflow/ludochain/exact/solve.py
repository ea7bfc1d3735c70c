"""Linear solves with I − Q, where Q holds the chances among transient states."""

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import splu

from ludochain.arrays import Floats
from ludochain.errors import PrecisionError

TOLERANCE = 1e-7


class Solver:
    """`leak` is each state's chance of leaving Q's states, given apart so as not to subtract."""

    def __init__(self, inside: csr_array, leak: Floats) -> None:
        between = inside - diags_array(inside.diagonal())
        self.system = csr_array(diags_array(between.sum(axis=1) + leak) - between)
        self.factors = splu(self.system.tocsc())
        # The inverse has no negative entry, so its norm is the longest expected stay.
        self.longest_stay = float(np.abs(self.factors.solve(np.ones(len(leak)))).max())
        #: The largest bound so far on an answer's error, relative to that answer's norm.
        self.error_bound = 0.0

    def totals(self, reward: Floats) -> Floats:
        """From each state, the expected sum of a reward per visit. A column for each reward."""
        answer: Floats = self.factors.solve(reward)
        self._vouch(np.abs(self.system @ answer - reward).max(), np.abs(answer).max())
        return answer.clip(0)

    def visits(self, start: Floats) -> Floats:
        """The expected visits to each state, from a distribution."""
        answer: Floats = self.factors.solve(start, "T")
        self._vouch(np.abs(answer @ self.system - start).sum(), np.abs(answer).sum())
        return answer.clip(0)

    def _vouch(self, residual: float, norm: float) -> None:
        bound = self.longest_stay * (residual / norm + np.finfo(float).eps) if norm else 0.0
        if not bound <= TOLERANCE:
            raise PrecisionError(f"the solver's error could be as large as {bound:.1g}.")
        self.error_bound = max(self.error_bound, bound)
