"""How a quantity is declared.

The tables, the reference in the docs, and the labels in figures and the report all come from these
declarations. To add a quantity, add one to a section that `quantities.py` lists, or a kind's own.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from math import nan
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeAlias, TypeVar

from ludochain.tables.findings import Block
from ludochain.tables.schema import TABLES

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ludochain.analysis.exact.analysis import Analysis
    from ludochain.analysis.sample import Sample
    from ludochain.sampling.estimates import Estimate

#: `length` stands for the game's own unit: turns, rounds or steps. A `number` has no unit.
Unit = Literal["probability", "length", "turns", "steps", "rolls", "nats", "money", "number"]

AnalysisT = TypeVar("AnalysisT", bound="Analysis")
SampleT = TypeVar("SampleT", bound="Sample")


class Exact:
    """Exact values, with the keys that say which row each is. NaN stands for not computed."""

    def __init__(
        self,
        value: "ArrayLike",
        sd: "ArrayLike | Callable[[], ArrayLike]" = nan,
        *,
        fraction: Fraction | Sequence[Fraction] | None = None,
        gross: float = nan,
        unit: float = nan,
        **keys: "ArrayLike",
    ) -> None:
        """`sd` is the standard deviation of one sample, or an upper bound on it. The test of
        agreement uses it, since a simulation that has seen no rare event underrates its error.
        Nothing else does, so a costly one may be given as a function.

        For a mean of amounts it also needs the `gross` mean, of their sizes without their signs,
        and the `unit`: the size of one event's amount.
        """
        self.value, self.sd, self.fraction = value, sd, fraction
        self.gross, self.unit = gross, unit
        self.keys: dict[str, Any] = keys

    @property
    def evidence(self) -> dict[str, Any]:
        """What it has of the columns for the test of agreement. Most large tables have none."""
        given = {"sd": self.sd, "gross": self.gross, "event_size": self.unit}
        return {column: value for column, value in given.items() if value is not nan}

    @property
    def deviation(self) -> Any:
        return self.sd() if callable(self.sd) else self.sd


#: None gives no row.
Solved: TypeAlias = float | Exact | list[Exact] | None
Estimated: TypeAlias = "Estimate | list[Estimate] | None"


@dataclass(frozen=True)
class Quantity(Generic[AnalysisT, SampleT]):
    table: str
    name: str
    #: A few words for an axis or a sentence.
    label: str
    unit: Unit
    #: For the reference in the docs.
    meaning: str
    exact: Callable[[AnalysisT], Solved] | None = None
    estimate: Callable[[SampleT], Estimated] | None = None
    #: Whether it can cost far more than the main answers. In Python it is then found when read.
    deferred: bool = False
    #: Whether it is a main answer that takes a solve of its own. It too is found when read, or else
    #: when the error bound is, which must cover it.
    own_solve: bool = False
    #: Whether a zero only says that the game has no such thing, so that the report leaves it out.
    omit_zero: bool = False
    #: Whether it is the mean length in another unit, such as rolls.
    restates_length: bool = False

    def solved(self, analysis: AnalysisT) -> list[Block]:
        found = _listed(self.exact and self.exact(analysis))
        return [
            self._block(one.keys, exact=one.value, fraction=_text(one.fraction), **one.evidence)
            for one in (each if isinstance(each, Exact) else Exact(each) for each in found)
        ]

    def estimated(self, sample: SampleT) -> list[Block]:
        return [
            self._block(
                one.keys,
                estimate=one.value,
                stderr=one.stderr,
                trials=one.samples,
                law=one.law,
                degrees_of_freedom=one.degrees_of_freedom,
            )
            for one in _listed(self.estimate and self.estimate(sample))
        ]

    def _block(self, keys: Mapping[str, object], **values: object) -> Block:
        assert keys.keys() == TABLES[self.table].keys.keys(), f"wrong keys for {self.name}"
        return {**keys, "quantity": self.name, **values}


@dataclass(frozen=True, eq=False)
class Section(Generic[AnalysisT, SampleT]):
    """Quantities that apply to the same games."""

    #: Those games, in words.
    title: str
    applies: Callable[[AnalysisT | SampleT], object]
    quantities: list[Quantity[AnalysisT, SampleT]]

    def restated(
        self, table: str, name: str, meaning: str, exact: Any = None, estimate: Any = None
    ) -> Quantity[Any, Any]:
        """One of these quantities, for a section whose games find it in another way."""
        (found,) = (q for q in self.quantities if (q.table, q.name) == (table, name))
        return replace(found, meaning=meaning, exact=exact, estimate=estimate, deferred=False)

    def of(self, part: Callable[[Any], Any]) -> "Section[Any, Any]":
        """The same, asked of a part of the analysis or sample."""

        def asked(find: Callable[[Any], Any] | None) -> Callable[[Any], Any] | None:
            return find and (lambda whole: find(part(whole)))

        return Section(
            self.title,
            lambda whole: self.applies(part(whole)),
            [replace(q, exact=asked(q.exact), estimate=asked(q.estimate)) for q in self.quantities],
        )


#: A section that any kind of game can have.
General: TypeAlias = "Section[Analysis, Sample]"
Sections: TypeAlias = Sequence[Section[Any, Any]]


def that_apply(sections: Sections, subject: "Analysis | Sample") -> Iterator[Quantity[Any, Any]]:
    for section in sections:
        for quantity in section.quantities if section.applies(subject) else ():
            if subject.findings.detailed or TABLES[quantity.table].swept:
                yield quantity


def _listed(found: Any) -> list[Any]:
    return [] if found is None else found if isinstance(found, list) else [found]


def _text(fraction: Fraction | Sequence[Fraction] | None) -> Any:
    if not isinstance(fraction, Fraction):
        return None if fraction is None else [*map(_text, fraction)]
    # A Decimal prints any number of digits, where an int refuses.
    return f"{Decimal(fraction.numerator)}/{Decimal(fraction.denominator)}"
