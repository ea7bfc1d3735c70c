"""The section of the report for a game that a user wrote in Python."""

import math
from collections.abc import Iterator

import pandas as pd

from ludochain.report.blocks import Answers, Block, Heading, Picture, Table
from ludochain.report.race_answers import value_at
from ludochain.tables.outcomes import endings, event_counts, long_run
from ludochain.tables.phrases import amount, share_in_words
from ludochain.tables.views import Experiment, Variant
from ludochain.tables.wording import number, with_error

MOST_ROWS = 200
MOST_NAMED = 6


def describe(experiment: Experiment) -> Iterator[Block]:
    variant = experiment.first
    ways, states, (counts, unit) = endings(variant), long_run(variant), event_counts(variant)
    pairs = [
        ("How long does a game take?", " ".join(_length(variant))),
        ("How does it end?", _largest(ways)),
        ("Where does it spend its time?", _largest(states)),
        ("Are these answers exact?", " ".join(variant.notes("simulated_only"))),
    ]
    yield Answers([pair for pair in pairs if pair[1]])
    if len(ways):
        yield from (Heading("How a game ends"), Picture("outcomes"))
        yield _table("The chance of each ending", "Ending", ways)
        yield from (Heading("How long it lasts"), Picture("length"), Picture("length_cumulative"))
    if len(states):
        yield from (Heading("The long run"), Picture("outcomes"))
        yield _table("Each state's share of moves", "State", states)
    if len(counts):
        yield from (Heading("What happens on the way"), Picture("events"))
        yield _table(f"Each event's mean count in a {unit}, over all players", "Event", counts)


def _length(variant: Variant) -> Iterator[str]:
    unit, finishes = variant.unit, variant.value("finish_probability")
    mean, if_finished = variant.value("mean_length"), variant.value("mean_length_if_finished")
    if finishes.exact == 0:
        yield "For ever: it has no end."
    elif math.isfinite(mean.best):
        yield f"{amount(mean, unit)} on average."
    elif math.isfinite(if_finished.best):
        yield f"The {share_in_words(finishes)} that finish take {amount(if_finished, unit)}"
        yield "on average."
    for quantity, share in ("median_length", "Half of all games"), ("length_q90", "Nine in ten"):
        if math.isfinite((length := variant.value(quantity)).best):
            yield f"{share} are over within {amount(length, unit)}."
    yield from variant.notes("traps") + variant.notes("cut_off")


def _largest(rows: pd.DataFrame) -> str:
    top = rows.nlargest(MOST_NAMED, "best").sort_index()
    parts = [
        f"{label}: {share_in_words(value_at(top, i))}." for i, label in enumerate(top["label"])
    ]
    return " ".join(parts + [f"There are {len(rows) - len(top):,} more."] * (len(rows) > len(top)))


def _table(caption: str, label: str, rows: pd.DataFrame) -> Table:
    if len(rows) > MOST_ROWS:
        caption += f" (the largest {MOST_ROWS} of {len(rows):,})"
        rows = rows.nlargest(MOST_ROWS, "best")
    cells = [
        [row["label"], number(row["exact"], 6), with_error(row["estimate"], row["stderr"])]
        for row in rows.to_dict("records")
    ]
    return Table(caption, [label, "Exact", "Simulated ± standard error"], cells)
