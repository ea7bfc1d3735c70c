"""The figures that only this kind has."""

from ludochain.figures.catalogue import Draw, figure


@figure
def paths() -> Draw:
    from ludochain.games.queue.figures import paths

    return paths


@figure
def bands() -> Draw:
    from ludochain.games.queue.figures import bands

    return bands
