"""A sweep's keys and values, and the names of its points."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ludochain.config import limits
from ludochain.config.source import shown, unknown
from ludochain.config.values import entries, keyed, listed, number, text

RANGE_KEYS = ("from", "to", "step")


def swept_values(written: object) -> dict[str, Any]:
    """The values of a list or of an inclusive range, by their labels."""
    if isinstance(written, str) and "," in written:
        raise ValueError(
            f"{shown(written)} is unclear. Put a list in brackets, and no comma in a number."
        )
    values = _range(keyed(written)) if isinstance(written, Mapping) else listed(written)
    if not values:
        raise ValueError("there are no values to sweep.")
    labelled = {}
    for value in values:
        if (name := label(value)) in labelled:
            raise ValueError(f"{shown(name)} is given twice.")
        labelled[name] = value
    return labelled


def _range(given: dict[str, Any]) -> list[str]:
    for key in given:
        if key not in RANGE_KEYS:
            raise ValueError(unknown("key of a range", key, RANGE_KEYS))
    if "from" not in given or "to" not in given:
        raise ValueError('a range needs both "from" and "to".')
    first, last, step = (number(given.get(key, 1)) for key in RANGE_KEYS)
    if not step or (last - first) / step < 0:
        raise ValueError(f"steps of {step} never lead from {first} to {last}.")
    count = (last - first) // step + 1
    if count > limits.VARIANTS:
        raise ValueError(f"{count:,} values are over the limit of {limits.VARIANTS:,} variants.")
    return [_written(first + i * step) for i in range(count)]


def _written(value: Fraction) -> str:
    decimal = Decimal(value.numerator) / value.denominator
    return f"{decimal:f}" if decimal == value else str(value)


def label(value: object) -> str:
    """A value as it is written in the name of a variant."""
    if isinstance(value, Mapping):
        return "{" + " ".join(sorted(f"{label(k)}:{label(v)}" for k, v in entries(value))) + "}"
    if isinstance(value, list):
        return "[" + " ".join(map(label, value)) + "]"
    return "null" if value is None else text(value)


def plotted(name: str) -> int | float | str:
    """A label as a number, if it is one."""
    try:
        value = number(name)
        return int(value) if value.denominator == 1 else float(value)
    except (ValueError, OverflowError):
        return name
