"""The simulation of a queue: `games` trials from the start, and `steps` in the long run."""

import numpy as np
from scipy.sparse import csr_array

from ludochain.model.model import Built, Model
from ludochain.sampling.replicate import Replicate
from ludochain.sampling.tallies import Tally
from ludochain.sampling.walks import Paths, play_walks

PATHS_SHOWN = 3
FEW_TRIALS = 100


def play(model: Built, replicate: Replicate, horizon: int) -> Tally:
    assert isinstance(model, Model)
    paths = Paths(model, replicate, horizon)
    tally = paths.tally(replicate.games)
    if replicate.identity[-1] == 1:
        shown = range(min(PATHS_SHOWN, replicate.games))
        tally["fixed/paths"] = np.array([paths.counts(i, 1).argmax(axis=1) for i in shown])
        if replicate.games > FEW_TRIALS:
            tally["fixed/few trials"] = paths.counts(0, FEW_TRIALS)
    length = csr_array(model.target[:, None].astype(np.float64))
    return tally | play_walks(model, replicate, {"length": length})
