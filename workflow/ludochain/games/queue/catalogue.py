"""The figures that only a queue has."""

from ludochain.figures.catalogue import Draw, Figure
from ludochain.fingerprint import stage


@stage
def _functions() -> list[Draw]:
    from ludochain.games.queue import figures

    return [figures.paths, figures.bands]


paths = Figure("paths", _functions)
bands = Figure("bands", _functions)
