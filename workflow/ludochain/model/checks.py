"""Cheap checks of a model and of its solution. A failure is a bug, and raises `CheckError`.

An error bound covers only the arithmetic. A transition that was lost in listing would give a tight
bound around a wrong value.
"""

import numpy as np

from ludochain.errors import CheckError
from ludochain.model.model import Model

#: For the rounding in a sum of up to millions of chances.
SUM_TOLERANCE = 1e-8
#: For a sum of solved chances, each of which may be out by a solver's own tolerance.
ENDINGS_TOLERANCE = 1e-5


def check_transitions(model: Model) -> None:
    """Each transition leads to a node of the model, and each node's chances sum to 1."""
    if model.target.min(initial=0) < 0 or model.target.max(initial=0) >= model.size:
        raise CheckError("a move leads to a state that was not listed")
    sums = np.add.reduceat(model.probability, model.indptr[:-1][~model.terminal])
    if len(wrong := sums[~(np.abs(sums - 1) <= SUM_TOLERANCE)]):
        raise CheckError(f"the chances in a move sum to {wrong[0]:.9g}, and not to 1")


def check_endings(total: float) -> None:
    """Every game either ends or gets stuck, so the `total` of those chances is 1."""
    if not abs(total - 1) <= ENDINGS_TOLERANCE:
        raise CheckError(f"the chances of the endings and of getting stuck sum to {total:.9g}")
