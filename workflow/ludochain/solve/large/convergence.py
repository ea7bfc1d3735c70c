"""When value iteration on a component has finished, with a proof, and how to finish it sooner.

Once the values change little, bounds are guessed a margin below them. If later sweeps raise every
one strictly above its guess, they are proved: a monotone map that enlarges no distance cannot do
that to a vector which is anywhere above one of its fixed points.
"""

import numpy as np

from ludochain.arrays import Floats
from ludochain.compiled import hot, inner
from ludochain.solve.system import EPSILON

ITERATING, SETTLED, FAILED = range(3)
#: The change must halve within so many sweeps, or in a small component so many updates of a value.
PATIENCE, UPDATES = 2_000, 10_000_000

# A component's progress: its sweeps, how many more may prove the guess, the change that is small
# enough, and the change when it was last judged. Then the last sweep's sum of changes,
# and the ratio of that to the one before.
SWEEPS, PROVING, SMALL, JUDGED, SUM, RATIO, PROGRESS = range(7)


@inner
def verdict_of(own: Floats, kept: Floats, change: float, margin: float, progress: Floats) -> int:
    """What to do after a sweep of the values `own`. `kept` has the guess, or the last values."""
    progress[SWEEPS] += 1
    if progress[SWEEPS] == 1:
        progress[PROVING], progress[SMALL], progress[SUM] = 0, margin / 8, np.nan
        progress[JUDGED] = np.inf
        for index in range(len(own)):
            kept[index] = 0
    if progress[PROVING]:
        progress[PROVING] -= 1
        for index in range(len(own)):
            if not own[index] > kept[index]:
                return ITERATING if progress[PROVING] or progress[SMALL] > EPSILON else FAILED
        return SETTLED
    scale = _extrapolate(own, kept, progress)
    if change <= max(progress[SMALL], 4 * EPSILON) * scale:
        for index in range(len(own)):
            own[index] = kept[index] = own[index] - margin * scale
        progress[PROVING], progress[SMALL] = progress[SWEEPS] + 20, progress[SMALL] / 16
        progress[JUDGED], progress[SUM] = np.inf, np.nan
    elif progress[SWEEPS] % max(PATIENCE, UPDATES // len(own)) == 0:
        if not change < progress[JUDGED] / 2:
            return FAILED
        progress[JUDGED] = change
    return ITERATING


@inner
def _extrapolate(own: Floats, last: Floats, progress: Floats) -> float:
    """Aitken's method: if the changes shrink by a steady ratio, add all that are still to come.

    Gives the size of the values, or 1 if that is more.
    """
    total, scale = 0.0, 1.0
    for index in range(0, len(own), 2):
        total, scale = total + (own[index] - last[index]), max(scale, abs(own[index]))
    ratio = total / progress[SUM]
    steady = abs(ratio - progress[RATIO]) < 0.01 * (1 - abs(ratio))
    remaining = ratio / (1 - ratio) if steady else 0.0
    for index in range(len(own)):
        own[index] = last[index] = own[index] + remaining * (own[index] - last[index])
    progress[SUM], progress[RATIO] = np.nan if remaining else total, ratio
    return scale


@hot
def verdict(own: Floats, kept: Floats, change: float, margin: float, progress: Floats) -> int:
    return verdict_of(own, kept, change, margin, progress)
