"""What a section of the report is made of. All text is plain, and is escaped by the page.

A kind's report module has `describe(experiment: Experiment) -> Iterable[Block]`. The page puts the
title and the rules above those blocks. Below them it puts any figure that they did not place, the
comparison of variants, the table of exact against simulated values, and the notes.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Answers:
    """The plain answers that open a section, each a question and its answer."""

    pairs: Sequence[tuple[str, str]]

    @classmethod
    def of(cls, sentences: Mapping[str, Iterable[str]]) -> "Answers":
        """Leaves out a question to which there is nothing to say."""
        pairs = [(question, " ".join(answer)) for question, answer in sentences.items()]
        return cls([pair for pair in pairs if pair[1]])


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Table:
    """The first column holds labels. A long table starts folded, as does one for look-up."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    for_look_up: bool = False


@dataclass(frozen=True)
class Picture:
    """A figure of this experiment, by its function's name. Left out if it was not drawn."""

    name: str


Block = Answers | Heading | Paragraph | Table | Picture
