"""A game's endings and events as labelled rows, for its figures and its report."""

import pandas as pd

from ludochain.tables.views import Variant

VALUES = ["label", "exact", "estimate", "stderr", "best"]


def endings(variant: Variant) -> pd.DataFrame:
    """Each seat's win, a draw, any other finish by its name, and never finishing."""
    seats, others = (
        variant.rows("by_seat", "win_probability"),
        variant.rows("by_state", "absorption"),
    )
    if not variant.value("finish_probability").best > 0:
        return others.assign(label="")[VALUES][:0]
    wins = [f"Seat {seat} wins" for seat in seats["seat"]] if len(seats) != 1 else ["Win"]
    others = others[~others["name"].str.fullmatch(r"Win\(after=\d+\)|Draw\(\)")]
    drawn, finished = variant.value("draw_probability"), variant.value("finish_probability")
    never = finished._replace(exact=1 - finished.exact, estimate=1 - finished.estimate)
    rest = [
        pd.DataFrame([value._asdict() | {"label": label, "best": value.best}])
        for label, value in (("Draw", drawn), ("Unfinished", never))
        if value.best > 0
    ]
    parts = [seats.assign(label=wins), others.assign(label=others["name"]), *rest]
    return pd.concat([part[VALUES] for part in parts], ignore_index=True)


def long_run(variant: Variant) -> pd.DataFrame:
    rows = variant.rows("by_state", "long_run")
    return rows.assign(label=rows["name"])[VALUES]


def event_counts(variant: Variant) -> tuple[pd.DataFrame, str]:
    """The commonest first, and what they are counted in: a game, or a turn if it has no end."""
    rows, unit = variant.rows("by_event", "mean_count"), "game"
    if rows.empty:
        rows, unit = variant.rows("by_event", "count_per_turn"), "turn"
    rows = rows.sort_values("best", ascending=False, kind="stable", ignore_index=True)
    return rows.assign(label=rows["event"])[VALUES], unit
