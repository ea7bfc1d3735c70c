"""A game's options as labelled rows, and what is wrong with them, for its figures and its report.

An *option* is all the choices that have one label. A *decision* has several choices.
"""

from enum import Enum, auto

import numpy as np
import pandas as pd

from ludochain.tables.decisions import aim_of
from ludochain.tables.views import Experiment, Variant
from ludochain.tables.wording import PERCENT

QUANTITIES = ["offers", "plays", "forced", "loss_without"]
#: An option crowds out the rest if best play takes it at this share of all decisions, and doing
#: without any other costs at most this share of doing without it.
CROWDING_SHARE, CROWDED_LOSS = 0.75, 0.2
#: No option is crowded out whose loss is this much of a win, or this share of a mean total.
LARGE_CHANCE, LARGE_SHARE = 0.05, 0.1
#: An option hardly matters if its loss is at most this share of the greatest.
SLIGHT_LOSS = 0.02
ROUNDING = 1e-9


class Flaw(Enum):
    CROWDS_OUT = auto()
    #: Doing without it costs nothing, and best play never takes it over another.
    NEVER_WORTH = auto()
    #: Doing without it costs nothing, though it is taken.
    NOT_NEEDED = auto()
    HARDLY_MATTERS = auto()
    NEVER_OFFERED = auto()


def options_of(variant: Variant) -> pd.DataFrame:
    """A row for each option, the most played first. It is empty if the tables have none.

    Its columns are the `QUANTITIES`, the `share` of all decisions that take it, and its `flaw`.
    """
    return _side_by_side(variant.table("by_option"), variant)


def options_by_variant(experiment: Experiment) -> dict[Variant, pd.DataFrame]:
    """The same for each variant that has any."""
    rows = dict(iter(experiment.table("by_option").groupby("variant")))
    return {v: _side_by_side(rows[v.name], v) for v in experiment.variants if v.name in rows}


def _side_by_side(rows: pd.DataFrame, variant: Variant) -> pd.DataFrame:
    options = rows.pivot(index="choice", columns="quantity", values="exact")
    options = options.reindex(columns=QUANTITIES).rename_axis(columns=None)
    if options.empty:
        return options
    options = options.sort_values("plays", ascending=False, kind="stable")
    chosen = (options["plays"] - options["forced"]).clip(0)
    decisions = chosen.sum(skipna=False)
    options["share"] = chosen / decisions if 0 < decisions < np.inf else np.nan
    flaws = [_flaw(options, option, variant) for option in options.index]
    return options.assign(flaw=pd.Series(flaws, options.index, object))


def _flaw(options: pd.DataFrame, option: str, variant: Variant) -> Flaw | None:
    # How often an option is taken says something of the game only under best play.
    is_best = all(policy.plays_best for policy in variant.game.lineup)  # type: ignore[attr-defined]
    offers, forced, share, loss = (
        float(options[column][option]) for column in ("offers", "forced", "share", "loss_without")
    )
    others = options["loss_without"].drop(option)
    if offers == 0 and loss == 0:
        return Flaw.NEVER_OFFERED
    if offers < np.inf and offers - forced <= ROUNDING * offers and not loss > 0:
        return None  # It is never up against another, as a pass may not be.
    if loss == 0:
        return Flaw.NEVER_WORTH if is_best and share <= ROUNDING else Flaw.NOT_NEEDED
    if loss <= SLIGHT_LOSS * others[np.isfinite(others)].max():
        return Flaw.HARDLY_MATTERS
    outweighs = np.isfinite(loss) and (others <= CROWDED_LOSS * loss).all()
    if is_best and share >= CROWDING_SHARE and outweighs and others.max() <= _large_loss(variant):
        return Flaw.CROWDS_OUT
    return None


def _large_loss(variant: Variant) -> float:
    """Past this, an option plainly matters, however much more another does."""
    if aim_of(variant).unit == PERCENT:
        return LARGE_CHANCE
    if variant.teams.count == 2:
        return np.inf  # The value is a lead, which is near 0 in any fair game and gives no scale.
    return LARGE_SHARE * abs(variant.value("value").best)


def having(options: pd.DataFrame, flaw: Flaw) -> list[str]:
    """The options with this flaw."""
    return list(options.index[options["flaw"] == flaw])


def quoted(options: list[str]) -> list[str]:
    return [f"“{option}”" for option in options]
