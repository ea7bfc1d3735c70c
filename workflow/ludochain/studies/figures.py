"""Which figures an experiment gets."""

from collections.abc import Sequence

from ludochain.games.game import Game
from ludochain.reading.source import unknown
from ludochain.reading.values import word

COMPARISONS = ["compare.variants", "compare.sweep", "compare.sweep_seats", "compare.convergence"]
SEEDS_TO_CONVERGE = 8


def chosen_figures(
    wanted: Sequence[str] | None, games: Sequence[Game], swept: bool, seeds: int
) -> dict[str, str]:
    """From each figure's name to its `module.function`: those wanted, or all that apply."""
    own = games[0].figures([] if swept else games[1:])
    if wanted is None:
        if swept:
            return _by_name(["compare.sweep"])
        several, converges = len(games) > 1, seeds >= SEEDS_TO_CONVERGE
        return _by_name(own + ["compare.variants"] * several + ["compare.convergence"] * converges)
    known = _by_name(own + COMPARISONS)
    names = [word(name).replace("_", "-") for name in wanted]
    if faults := [unknown("figure", name, known) for name in names if name not in known]:
        raise ValueError("\n".join(faults))
    return {name: known[name] for name in names}


def _by_name(figures: list[str]) -> dict[str, str]:
    return {figure.rpartition(".")[2].replace("_", "-"): figure for figure in figures}
