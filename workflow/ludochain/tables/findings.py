"""What a solver or an estimator has found about one variant, on its way into the tables."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ludochain.tables.schema import QUANTITIES

Block = dict[str, Any]


class Estimate(NamedTuple):
    """Simulated values, with what is needed to test them against exact ones."""

    value: ArrayLike
    stderr: ArrayLike
    #: The games or steps behind each value.
    samples: int
    #: A share of independent trials, a mean, or something that is not tested.
    law: Literal["share", "mean", "untested"] = "untested"
    #: The degrees of freedom of a mean's standard error.
    freedom: float = np.inf

    def at(self, index: Any) -> "Estimate":
        """Some of an array of estimates."""
        value, stderr = np.asarray(self.value)[index], np.asarray(self.stderr)[index]
        return self._replace(value=value, stderr=stderr)


@dataclass
class Findings:
    """Values and keys are scalars or arrays of one length. NaN stands for not computed."""

    #: False for the points of a sweep, which skip the tables that are only there for figures.
    detailed: bool = True
    blocks: defaultdict[str, list[Block]] = field(default_factory=lambda: defaultdict(list))

    def exact(
        self,
        table: str,
        quantity: str,
        value: ArrayLike,
        *,
        fraction: Fraction | Sequence[Fraction] | None = None,
        spread: ArrayLike = np.nan,
        **keys: ArrayLike,
    ) -> None:
        """`spread` is the exact standard deviation of one sample, where it is known."""
        written: str | list[str] | None = None
        if fraction is not None:
            written = (
                _ratio(fraction) if isinstance(fraction, Fraction) else [*map(_ratio, fraction)]
            )
        self._add(table, keys, quantity=quantity, exact=value, fraction=written, spread=spread)

    def estimated(self, table: str, quantity: str, estimate: Estimate, **keys: ArrayLike) -> None:
        columns = estimate._asdict()
        columns["estimate"], columns["trials"] = columns.pop("value"), columns.pop("samples")
        self._add(table, keys, quantity=quantity, **columns)

    def note(self, topic: str, text: str) -> None:
        """A sentence for the reader: why a value is missing, or where a game gets stuck."""
        self.blocks["notes"].append({"topic": topic, "note": text})

    def _add(self, table: str, keys: Block, **values: Any) -> None:
        assert keys.keys() == QUANTITIES[table].keys.keys(), f"wrong keys for {table}"
        if self.detailed or QUANTITIES[table].swept:
            self.blocks[table].append(keys | values)


def _ratio(fraction: Fraction) -> str:
    # A Decimal prints any number of digits, where an int refuses.
    return f"{Decimal(fraction.numerator)}/{Decimal(fraction.denominator)}"
