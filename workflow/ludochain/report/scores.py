"""How each event's total varies from game to game and from seat to seat, for the report."""

import math
from collections.abc import Iterator
from itertools import repeat

from ludochain.figures import catalogue
from ludochain.report.blocks import MOST_ROWS, Block, Table, value_columns
from ludochain.tables.outcomes import event_value, is_constant, scored_event, varying_events
from ludochain.tables.views import Variant, values_in
from ludochain.tables.wording import number, stated

MOST_REWARDS = 4
STATISTICS = {
    "Mean": "mean_count",
    "Standard deviation": "sd_count",
    "2.5%": "total_q025",
    "25%": "total_q25",
    "Median": "median_total",
    "75%": "total_q75",
    "97.5%": "total_q975",
}


def answer(variant: Variant) -> Iterator[str]:
    """Only for the event that is the game's objective, since any other may not be a score."""
    if (event := scored_event(variant)) is None:
        return
    mean, sd = (event_value(variant, event, name) for name in ("mean_count", "sd_count"))
    if not math.isfinite(mean.best + sd.best):
        return
    if is_constant(mean, sd):
        which = f"simulated {variant.trial}" if math.isnan(sd.exact) else variant.trial
        yield f"“{event}” totals {number(mean.best)} in every {which}{variant.over_players}."
        return
    yield f"“{event}” totals {stated(mean)} on average{variant.over_players},"
    yield f"with a standard deviation of {stated(sd)}."
    low, high = (event_value(variant, event, name) for name in ("total_q25", "total_q75"))
    if low.best < high.best:
        yield f"The middle half of {variant.trials} total from {stated(low)} to {stated(high)}."


def rewards_answer(variant: Variant) -> Iterator[str]:
    """The mean totals of a chain's rewards, which are often what it was written to find."""
    if variant.trial == "game" or scored_event(variant):
        return
    means = variant.known("by_event", "mean_count").head(MOST_REWARDS)
    for event, mean in zip(means["event"], values_in(means), strict=True):
        discounted = variant.value_at("by_event", "discounted_total", event=event)
        also = "" if math.isnan(discounted.best) else f", or {stated(discounted)} discounted"
        yield f"“{event}” totals {stated(mean)} on average{also}."


def totals(variant: Variant) -> Iterator[Block]:
    if not (events := varying_events(variant)):
        return
    if len(variant.known("by_total", "probability")):
        yield catalogue.totals
    columns = {
        head: [stated(event_value(variant, event, quantity)) for event in events]
        for head, quantity in STATISTICS.items()
    }
    caption = f"Each event's total in a {variant.trial}: its mean, its spread and its percentiles"
    yield Table.of(caption, {"Event": events} | columns)
    if variant.players > 1:
        yield from _by_seat(variant)


def _by_seat(variant: Variant) -> Iterator[Table]:
    means, sds = (
        variant.known("by_seat_and_event", quantity).set_index(["event", "seat"]).sort_index()
        for quantity in ("mean_count", "sd_count")
    )
    caption = "Each seat's mean total, from its own moves"
    if len(means) > MOST_ROWS:
        caption += f" (the first {MOST_ROWS} of {len(means):,})"
    if len(means := means.head(MOST_ROWS)):
        yield Table.of(
            caption,
            {"Event and seat": [f"{event}, seat {seat}" for event, seat in means.index]}
            | value_columns(values_in(means), repeat(""))
            | {"Standard deviation": [stated(sd) for sd in values_in(sds.reindex(means.index))]},
        )
