"""How a game ends, who wins it, and what happens on the way."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ludochain.figures.canvas import GREY, Plot, split, width_of
from ludochain.figures.figure import NothingToDraw
from ludochain.figures.marks import (
    bar_ends,
    named_bars,
    required,
    seat_panels,
    shortened,
    tag,
    value_bars,
    whole_ticks,
)
from ludochain.model.teams import Teams
from ludochain.tables.outcomes import (
    EDGE,
    by_players,
    edges,
    endings,
    event_counts,
    long_run,
    seats_in_words,
)
from ludochain.tables.views import VALUES, Experiment, Value, Variant, value_in
from ludochain.tables.wording import amount, counted, fixed, percent, share_in_words

MOST_ROWS = 30
MOST_PANELS = 4
MOST_SEATS_LABELLED = 8


def outcomes(experiment: Experiment, axes: Axes) -> Plot:
    """Each way to end; or, for a game without an end, the states in which it spends most time."""
    first, shown = experiment.first, experiment.variants[:MOST_PANELS]
    if len(ways := endings(first)):
        panels = {variant: _with_the_rest(endings(variant), "endings") for variant in shown}
        title, caption = _ending_title(first, ways), "The chance of each way to end."
        if all(rows["label"].tolist() == [ways["label"].iloc[0]] for rows in panels.values()):
            raise NothingToDraw(f"{title}.")
        return _bars(axes, panels, title, f"Share of {first.trials}", caption, shares=True)
    if len(states := long_run(first)):
        label, share = _top(states)
        title = f"It never ends, and spends most time on {label}: {share_in_words(share)}"
        panels = {variant: _with_the_rest(long_run(variant), "states") for variant in shown}
        caption = "Each state's share in the long run."
        return _bars(axes, panels, title, "Share of moves", caption, shares=True)
    raise NothingToDraw("No ending was found, exactly or by simulation.")


def _ending_title(variant: Variant, ways: pd.DataFrame) -> str:
    label, share = _top(ways)
    size = f"{share_in_words(share)} of {variant.trials}"
    if len(ways) == 1:
        return f"Every {variant.trial} has the same ending, “{label}”"
    if (tied := int((ways["best"] > share.best - 1e-12).sum())) > 1:
        title = f"{tied:,} endings are the likeliest, each in {size}"
    elif label.startswith(("Seat ", "Seats ")):
        title = f"{label} most often, in {size}"
    else:
        title = f"The likeliest ending is “{label}”, in {size}"
    if (draws := variant.value("draw_probability")).best > 0 and label != "Draw":
        title += f"; {share_in_words(draws)} are drawn"
    return title


def _with_the_rest(rows: pd.DataFrame, things: str) -> pd.DataFrame:
    """The largest shares, and one row for all the others, so that the bars still add up."""
    if len(rows) <= MOST_ROWS:
        return rows
    kept = rows.nlargest(MOST_ROWS - 1, "best").sort_index()
    others = rows.drop(kept.index)
    rest = others[["exact", "estimate", "best"]].sum(min_count=1)
    # The shares' errors are negatively correlated, so this bounds the error of their sum.
    stderr = (others["stderr"] ** 2).sum(min_count=1) ** 0.5
    pooled = rest.to_dict() | {"stderr": stderr, "label": f"{len(others):,} other {things}"}
    return pd.concat([kept, pd.DataFrame([pooled])], ignore_index=True)


def events(experiment: Experiment, axes: Axes) -> Plot:
    counts, per = event_counts(experiment.first)
    if (finite := counts[np.isfinite(counts["best"])]).empty:
        raise NothingToDraw("The rules name no event that has a finite mean total.")
    label, count = _top(finite)
    title = f"The event “{label}” totals {amount(count, '', 3)} a {per} on average"
    title += ", and no other totals more" * (len(counts) > 1 and len(finite) == len(counts))
    found = {variant: event_counts(variant) for variant in experiment.variants[:MOST_PANELS]}
    panels = {
        variant: rows[np.isfinite(rows["best"])].head(MOST_ROWS)
        for variant, (rows, unit) in found.items()
        if unit == per
    }
    axis = f"Mean total a {per}"
    if (count_shown := len(panels[experiment.first])) < len(counts):
        axis += f" (the {count_shown} largest finite totals of {len(counts):,})"
    caption = f"Each event's mean total in a {per}{experiment.first.over_players}."
    caption += " An event without an amount counts as 1."
    return _bars(axes, panels, title, axis, caption, shares=False)


def _top(rows: pd.DataFrame) -> tuple[str, Value]:
    top = int(rows["best"].argmax())
    return shortened(rows["label"].iloc[top], 40), value_in(rows, top)


def _bars(
    axes: Axes,
    panels: dict[Variant, pd.DataFrame],
    title: str,
    axis: str,
    caption: str,
    shares: bool,
) -> Plot:
    """A panel for each variant, on one scale."""
    shown = {variant: rows for variant, rows in panels.items() if len(rows)}
    first = next(iter(shown))
    count = len(first.experiment.variants)
    heights = [len(rows) + 0.6 for rows in shown.values()]
    grid = split(axes, len(shown), share="x", heights=heights)
    for panel, (variant, rows) in zip(grid, shown.items(), strict=True):
        named_bars(panel, rows, shares)
        panel.set_title(shortened(variant.label, 60) * (count > 1))
    if count > 1:
        title += f" ({shortened(first.label)})"
    if len(shown) < count:
        axis += f", for {len(shown)} of {count:,} variants"
    grid[-1].set_xlabel(axis)
    data = pd.concat([rows.assign(variant=variant.name) for variant, rows in shown.items()])
    height = 1.3 + 0.24 * sum(heights) + 0.3 * (count > 1) * len(shown)
    return Plot(title, caption, data[["variant", "label", *VALUES]], height)


def seats(experiment: Experiment, axes: Axes) -> Plot:
    variant = experiment.first
    if variant.teams.count == 1 and not (variant.wins()["seat"] > 1).any():
        one = "team" if variant.side == "team" else "player"
        raise NothingToDraw(f"The game has one {one}, so no seat has an edge.")
    required(variant, "by_seat", "win_probability", "the seats' chances", "seats")
    wins = variant.wins()
    if not wins["best"].any():
        raise NothingToDraw("No seat ever wins.")
    wins = wins[wins["players"] > 1]
    tables = by_players(wins)
    widths = [min(len(rows), 9) + 0.8 for rows in tables.values()]
    room = width_of(axes) / sum(widths)  # inches for a seat
    panels = seat_panels(axes, widths, "Edge over an equal share\n(percentage points)")
    for panel, rows in zip(panels, tables.values(), strict=True):
        _draw_seats(panel, rows, size=8 if room > 0.4 else 5.5 if room > 0.24 else 0)
    if variant.side == "team":
        _name_teams(panels[0], variant.teams)
    title = seats_in_words(tables.get(variant.players, tables[min(tables)]))
    data = wins.join(edges(wins).add_prefix("edge_")).drop(columns="best")
    return Plot(title, EDGE, data, 3.5)


def _name_teams(axes: Axes, teams: Teams) -> None:
    title = axes.get_title("center").replace("players", "teams")
    axes.set_title(title, loc="center", size=axes.title.get_fontsize())
    if teams.count <= MOST_SEATS_LABELLED:
        names = [", ".join(str(n + 1) for n in teams.members(team)) for team in range(teams.count)]
        axes.set_xticks(np.arange(teams.count) + 1, [shortened(name, 14) for name in names])


def _draw_seats(axes: Axes, wins: pd.DataFrame, size: float) -> None:
    """`size` is that of the numbers at the bars, or 0 if there is no room for them."""
    seat, edge, few = np.arange(len(wins)) + 1, edges(wins), len(wins) <= MOST_SEATS_LABELLED
    value_bars(axes, seat, edge, ms=3.5 if few else 1.5)
    axes.axhline(0, color=GREY, linewidth=0.8)
    title = counted(len(wins), "players").replace(" ", " " if size else "\n")
    if (undecided := 1 - wins["best"].sum()) > 1e-6:
        title += f"\n{percent(undecided, 2)} no win"
    axes.set_title(title, loc="center", size=size + 1 if size and "\n" in title else 8)
    axes.set_xlim(0.3, len(wins) + 0.7)
    axes.use_sticky_edges = False
    axes.margins(y=0.12)
    axes.grid(axis="y")
    whole_ticks(axes.xaxis)
    if few:
        axes.set_xticks(seat)
    if few and size:
        values = edge["exact"].fillna(edge["estimate"])
        places = 2 if values.abs().max() < 10 and size > 6 else 1
        for x, value, end in zip(seat.tolist(), values, bar_ends(edge), strict=True):
            tag(axes, fixed(value, places), x, end, (0, 3 if value >= 0 else -3), size=size)
