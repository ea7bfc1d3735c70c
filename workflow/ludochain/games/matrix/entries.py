"""A matrix's entries, and whether a row of them may stand for chances."""

import re
import struct
from collections import Counter
from collections.abc import Collection
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from math import lcm

from ludochain.config import limits
from ludochain.config.source import shown
from ludochain.config.values import TO_ASCII, number

#: A `Decimal` may have been rounded, so its decimal places are kept. A `Fraction` is exact.
Entry = Decimal | Fraction

PLAIN = re.compile(r"0?\.0{0,30}[1-9][0-9]{0,30}|[1-9](?:\.[0-9]{1,30})?[eE]-0?[1-9][0-9]?")
ZEROS = {"", "-", "–", "—"}
#: What health economists write for "the rest of the row".
REMAINDERS = {"C", "#"}
SMALL_GAP, LARGEST_GAP = Fraction(1, 100), Fraction(2, 100)
SMALLEST = Fraction(1, 10**300)
DENOMINATOR_BITS = 4_000


@lru_cache(maxsize=1 << 16)
def entry(cell: str) -> Entry:
    if PLAIN.fullmatch(cell):  # most cells, and far quicker to read this way
        return Decimal(cell)
    if cell in ZEROS:
        return Fraction(0)
    written = re.sub(r"^([-+]?\d*),(\d[^,.]*)$", r"\1.\2", cell.translate(TO_ASCII))
    value = number(written)
    if 0 < value < SMALLEST:
        raise ValueError(f"{shown(cell)} is under the limit of 1e-300.")
    if abs(value) > SMALLEST.denominator:
        raise ValueError(f"{shown(cell)} is far too large to be a chance.")
    if "/" in written or value.denominator == 1:
        return value
    places = Decimal(written.rstrip("% "))
    return places.scaleb(-2, Context(prec=limits.DIGITS)) if "%" in written else places


def is_number(cell: str) -> bool:
    try:
        entry(cell)
    except ValueError:
        return False
    return True


def is_entry(cell: str) -> bool:
    return cell in REMAINDERS or is_number(cell)


def whole_weights(row: Collection[Entry]) -> tuple[list[int], int]:
    """The numerators over the least common denominator, and that denominator."""
    ratios, shared = [value.as_integer_ratio() for value in row], 1
    for denominator in {denominator for _, denominator in ratios}:
        if (shared := lcm(shared, denominator)).bit_length() > DENOMINATOR_BITS:
            raise ValueError("a row's common denominator is over the limit of 1,200 digits.")
    return [above * (shared // below) for above, below in ratios], shared


def total(row: Collection[Entry]) -> Fraction:
    weights, denominator = whole_weights(row)
    return Fraction(sum(weights), denominator)


def sums_to_one(row: Collection[Entry]) -> bool:
    """Exactly, or within the rounding of its decimals."""
    if not (gap := visible_gap(row)):
        return True
    decimals = [value.as_tuple() for value in row if isinstance(value, Decimal)]
    shapes = Counter((len(digits), int(exponent)) for _, digits, exponent in decimals)
    # Trailing zeros are often dropped, so 0.5 beside 0.495 is taken to be 0.500.
    finest = min((exponent for _, exponent in shapes), default=0)
    if gap >= SMALL_GAP:
        return gap <= LARGEST_GAP and gap < len(decimals) * Fraction(10) ** finest / 2
    # Each decimal may instead have as many significant digits as the longest.
    most = max((digits for digits, _ in shapes), default=0)
    slack = sum(
        count * Fraction(10) ** max(finest, exponent + digits - most) / 2
        for (digits, exponent), count in shapes.items()
    )
    # A computed float prints up to 17 digits, of which the last few are noise.
    return gap <= slack + Fraction(len(decimals) if most >= 15 else 0, 10**15)


def visible_gap(row: Collection[Entry]) -> Fraction:
    """How far a row's sum is from 1, or 0 if floating-point arithmetic explains that."""
    gap = abs(total(row) - 1)
    if not gap or gap > Fraction(len(row) + 2, 2**24):
        return gap
    decimals = [value for value in row if isinstance(value, Decimal)]
    computed = any(len(value.as_tuple().digits) >= 7 for value in decimals)
    explained = gap <= Fraction(len(row), 10**15) or all(map(_is_float32, decimals))
    return Fraction(0) if computed and explained else gap


def _is_float32(value: Decimal) -> bool:
    """Whether some single-precision number prints as this."""
    (nearest,) = struct.unpack("f", struct.pack("f", min(float(value), 1)))
    return bool(abs(nearest - float(value)) <= 10.0 ** int(value.as_tuple().exponent))


def readable(chance: Entry) -> str:
    """For a message: a short decimal such as 0.25, a fraction such as 1/3, or else ten digits."""
    decimal, exact = f"{float(chance):.10g}", Fraction(chance)
    return (
        decimal
        if len(decimal) <= 8 or Fraction(decimal) == exact or exact.denominator > 10**6
        else str(exact)
    )
