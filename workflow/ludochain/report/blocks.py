"""What a section of the report is made of. All text is plain, and is escaped by the page.

A `describe` yields blocks. Those before the first `Heading` are always in view; each heading
starts a topic, which is folded. Blocks under the same heading are gathered into one topic, and a
topic with nothing to show is left out. A `Figure` is left out if the study did not ask for it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat

import pandas as pd

from ludochain.figures.figure import Figure
from ludochain.tables.views import Value, values_in
from ludochain.tables.wording import MISSING, amount, estimated, only_percent

MOST_ROWS = 200
EXACT, SIMULATED = "Exact", "Simulated ± standard error"


@dataclass(frozen=True)
class Answers:
    """Questions with their answers. Of two answers to one question, the page shows the first."""

    pairs: Sequence[tuple[str, str]]

    @classmethod
    def of(cls, sentences: Mapping[str, Iterable[str]]) -> "Answers":
        """A question with no sentences is not shown."""
        return cls([(question, " ".join(answer)) for question, answer in sentences.items()])


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Table:
    """The first column names the rows. A long table starts folded, as does one for look-up."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    for_look_up: bool = False
    #: A matrix keeps its shape on a narrow screen, where another table is stacked.
    is_matrix: bool = False

    @classmethod
    def of(
        cls, caption: str, columns: Mapping[str, Sequence[str]], for_look_up: bool = False
    ) -> "Table":
        """Leaves out the columns that hold nothing."""
        kept = {head: cells for head, cells in columns.items() if set(cells) != {MISSING}}
        return cls(caption, list(kept), list(zip(*kept.values(), strict=True)), for_look_up)


@dataclass(frozen=True)
class Widget:
    """HTML that takes a figure's place on the page. Whoever makes it must escape any text."""

    figure: Figure
    html: str


@dataclass(frozen=True)
class Playable:
    """A game in which the reader can look up a position, or play."""

    #: From the table `moves`.
    data: str
    #: What its values are, in a sentence or two.
    meaning: str
    #: Each seat's policy, in words.
    policies: Sequence[str]
    in_percent: bool


@dataclass(frozen=True)
class Card:
    """A strategy card, which can be printed by itself."""

    title: str
    instruction: str
    lines: Sequence[str]
    #: A sentence, and then the lines of a position. Empty if there is none.
    example: str
    #: What is lost by it.
    verdict: str
    #: As a policy in Python, if it can be one.
    source: str


Block = Answers | Heading | Paragraph | Table | Figure | Widget | Playable | Card


def paragraph(sentences: Iterable[str]) -> Iterator[Paragraph]:
    """One paragraph, or none if there is nothing to say."""
    if text := " ".join(sentences):
        yield Paragraph(text)


def value_columns(
    values: Iterable[Value], units: Iterable[str], digits: int = 6
) -> dict[str, list[str]]:
    """Exact beside simulated. Of the units, only a percent sign is printed."""
    pairs = list(zip(values, map(only_percent, units), strict=False))
    return {
        EXACT: [amount(Value(value.exact), unit, digits) for value, unit in pairs],
        SIMULATED: [estimated(value, unit) for value, unit in pairs],
    }


def largest_rows(rows: pd.DataFrame, which: str) -> tuple[pd.DataFrame, str]:
    """Of too many rows the largest, and an ending for the caption, such as " (the 200 … of 950)".

    `which` has {} in place of the number that are shown.
    """
    if len(rows) <= MOST_ROWS:
        return rows, ""
    return rows.nlargest(MOST_ROWS, "best"), f" (the {which.format(MOST_ROWS)} of {len(rows):,})"


def values_table(caption: str, heading: str, rows: pd.DataFrame, unit: str) -> Table:
    """Rows with a `label` and a value."""
    rows, cut = largest_rows(rows, "largest {}")
    columns = {heading: list(rows["label"])} | value_columns(values_in(rows), repeat(unit))
    return Table.of(caption + cut, columns)
