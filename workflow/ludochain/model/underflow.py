"""Chances that are too small for a float, as that of 1,100 heads in a row is.

Such an outcome can still happen, so it gets the smallest float in place of zero. That changes no
answer by more than rounding does, unless it is the only way out of some states.
"""

import numpy as np

from ludochain.arrays import Floats
from ludochain.errors import PrecisionError
from ludochain.model.model import Model

SMALLEST = float(np.finfo(float).smallest_subnormal)
#: A float under this has lost digits.
SMALLEST_NORMAL = float(np.finfo(float).smallest_normal)
#: A solved chance under this may be made of those that have lost digits.
LEAST_TRUSTED = 1e-290


def keep_positive(probability: Floats) -> None:
    """Raise the chances that were rounded to zero, in place."""
    np.maximum(probability, SMALLEST, out=probability)


def refuse_if_decisive(chain: Model) -> None:
    """Raise `PrecisionError` if only such an outcome leads out of some class of states."""
    if chain.probability.min(initial=1) >= SMALLEST_NORMAL:
        return
    from scipy.sparse.csgraph import connected_components

    tiny = chain.probability < SMALLEST_NORMAL
    _, label = connected_components(chain.matrix_of(1.0 * ~tiny), connection="strong")
    left = label[chain.origin]
    leaves = left != label[chain.target]
    decisive = np.flatnonzero(leaves & tiny & ~np.isin(left, left[leaves & ~tiny]))
    if len(decisive):
        before, after = chain.names(np.array([chain.origin, chain.target])[:, decisive[0]])
        raise PrecisionError(
            f"the weight of the move from {before} to {after} is under {SMALLEST_NORMAL:.0e} of "
            "that state's total, and the game cannot get any further without so rare a move. "
            "Its length is beyond floating point."
        )
