"""A small chain's canonical form and its matrices Q, R, N and B, as fractions if short."""

from collections.abc import Iterator

import pandas as pd

from ludochain.figures.figure import FEW_STATES
from ludochain.report.blocks import Block, Paragraph, Table
from ludochain.tables.views import Variant
from ludochain.tables.wording import number

LONGEST_FRACTION = 13
OPEN_STATES = 12


def matrices(variant: Variant) -> Iterator[Block]:
    states = variant.rows("by_class_member", "class")
    if not 0 < len(states) <= FEW_STATES:
        return
    states["closed"] = variant.rows("by_class_member", "closed")["exact"] == 1
    states = states.sort_values("exact", kind="stable")
    transient, closed = states[~states["closed"]], states[states["closed"]]

    def matrix(caption: str, rows: pd.DataFrame, columns: pd.DataFrame, *parts: str) -> Table:
        cells = _cells(pd.concat(variant.rows("by_state_pair", part) for part in parts))
        absent = "∞" if parts == ("mean_first_passage",) else "0"
        body = [
            [name, *(cells.get((state, to), absent) for to in columns["state"])]
            for state, name in zip(rows["state"], variant.labels(rows["name"]), strict=True)
        ]
        header = ["From \\ to", *variant.labels(columns["name"])]
        return Table(caption, header, body, len(states) > OPEN_STATES, is_matrix=True)

    if len(transient):
        yield Paragraph(
            "With the transient states first, the transition matrix P has Q at its top left and R "
            "at its top right, and zeros below Q. A state is transient if the chain can leave it "
            "for good."
        )
    yield matrix("P, in canonical form", states, states, "q", "r", "recurrent")
    if len(transient):
        yield matrix("Q: the chances among transient states", transient, transient, "q")
        yield matrix("R: the chances of entering a closed class", transient, closed, "r")
        yield matrix("N = (I − Q)⁻¹: the mean visits to each state", transient, transient, "n")
        yield matrix("B = NR: the chance of being absorbed at each state", transient, closed, "b")
    caption = f"Mean first-passage times in {variant.turn_unit}, with return times on the diagonal"
    yield matrix(caption, states, states, "mean_first_passage")


def _cells(entries: pd.DataFrame) -> dict[tuple[int, int], str]:
    """All as fractions, or else all as decimals, so that they can be compared."""
    written = [str(fraction).removesuffix("/1") for fraction in entries["fraction"]]
    if entries["fraction"].isna().any() or max(map(len, written), default=0) > LONGEST_FRACTION:
        written = [number(value, 4) for value in entries["exact"]]
    return dict(zip(zip(entries["state"], entries["to"], strict=True), written, strict=True))
