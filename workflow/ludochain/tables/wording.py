"""Numbers as they are printed for a reader, in figures, the report and the terminal."""

import math
from collections.abc import Sequence
from typing import NamedTuple

MISSING = "–"
#: The unit of a probability or a share, which is printed in percent everywhere.
PERCENT = "%"
#: The unit of a difference between two such values.
POINTS = "percentage points"


class Value(NamedTuple):
    """One quantity. NaN where it was not computed."""

    exact: float = math.nan
    estimate: float = math.nan
    stderr: float = math.nan

    @property
    def best(self) -> float:
        """The exact value if there is one, or else the estimate."""
        return self.estimate if math.isnan(self.exact) else self.exact


def number(value: float, digits: int = 4) -> str:
    """To so many significant digits, but never rounding away whole units."""
    if not math.isfinite(value):
        return MISSING if math.isnan(value) else "∞" if value > 0 else "−∞"
    plain = 10 ** (digits - 1) <= abs(value) < 1e15
    return (f"{value:,.0f}" if plain else f"{value:,.{digits}g}").replace("-", "−")


def fixed(value: float, places: int, sign: str = "") -> str:
    """To so many decimal places. With `sign="+"`, a gain is marked too."""
    return f"{value:{sign}z,.{places}f}".replace("-", "−")


def percent(share: float, digits: int = 3) -> str:
    """With more digits if a share under 1 would round to 100%."""
    while 0 < share < 1 and number(100 * share, digits) == "100" and digits < 12:
        digits += 1
    return MISSING if math.isnan(share) else f"{number(100 * share, digits)}%"


def with_error(estimate: float, stderr: float, may_be_whole: bool = True) -> str:
    """An estimate ± one standard error, the error to two digits. A count has no error."""
    if not (math.isfinite(estimate) and 1e-10 * abs(estimate) < stderr < math.inf):
        return number(estimate, 6)
    places = min(12, max(0, 1 - math.floor(math.log10(stderr))))
    if may_be_whole and estimate == round(estimate):
        # A simulated median is a whole number, and "56.00" would suggest otherwise.
        return f"{fixed(estimate, 0)} ± {number(stderr, 2)}"
    return f"{fixed(estimate, places)} ± {fixed(stderr, places)}"


def best(value: Value, digits: int = 4) -> str:
    """The exact value if there is one, or else the estimate with its error."""
    if math.isnan(value.exact):
        return with_error(value.estimate, value.stderr)
    return number(value.exact, digits)


def signed(value: float, digits: int = 3) -> str:
    return ("+" if value > 0 else "") + number(value, digits)


def counted(count: float, plural: str, digits: int = 4) -> str:
    """As in "1 turn" and "39.23 turns"."""
    return _with_unit(number(count, digits), plural)


def _with_unit(text: str, plural: str) -> str:
    one = text.removeprefix("about ") == "1"
    return f"{text} {plural.removesuffix('s') if one else plural}".strip()


def titled(label: str, unit: str) -> str:
    """As in "Mean length (turns)". A percent sign is left out, since each number has its own."""
    return capitalised(label) + f" ({unit})" * (unit != PERCENT and unit not in label)


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def listed(names: Sequence[str], last: str = "and", most: int = 5) -> str:
    """As in "a, b and c", or "a, b and 7 more"."""
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else names
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if shown[1:] else shown[0]


def share_in_words(share: Value, digits: int = 3) -> str:
    """In percent, with its error if it is only simulated."""
    if math.isnan(share.exact) and share.stderr > 0:
        return estimated(share, PERCENT)
    return percent(share.best, digits)


def stated(value: Value, digits: int = 4) -> str:
    """As `best`, but an estimate with no standard error, such as a quantile, is "about 56"."""
    if math.isnan(value.exact) and value.stderr == 0:
        return f"about {number(value.estimate)}"
    return best(value, digits)


def estimated(value: Value, unit: str = "") -> str:
    """The simulated value with its error, even where the exact one is known."""
    if unit == PERCENT and not math.isnan(value.estimate):
        return f"{with_error(100 * value.estimate, 100 * value.stderr, False)}%"
    return with_error(value.estimate, value.stderr)


def amount(value: Value, unit: str, digits: int = 4) -> str:
    """With its unit, and with its error if it is only simulated."""
    if unit == PERCENT:
        return share_in_words(value, digits)
    return _with_unit(stated(value, digits), unit)


def only_percent(unit: str) -> str:
    """The unit to print beside a number whose label already gives any other."""
    return PERCENT if unit == PERCENT else ""


def difference(gap: Value, unit: str, digits: int = 3) -> str:
    """The size of a gap between two values in this unit."""
    scale, unit = (100, POINTS) if unit == PERCENT else (1, unit)
    return amount(Value(*(scale * abs(part) for part in gap)), unit, digits)
