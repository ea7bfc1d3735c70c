"""Numbers with the words that go with them, for titles and sentences."""

import math

from ludochain.tables.views import Value
from ludochain.tables.wording import best, number, percent, with_error


def signed(value: float, digits: int = 3) -> str:
    return ("+" if value > 0 else "") + number(value, digits)


def counted(count: float, plural: str, digits: int = 4) -> str:
    """As in "1 turn" and "39.23 turns"."""
    shown = number(count, digits)
    return f"{shown} {plural.removesuffix('s') if shown == '1' else plural}"


def share_in_words(share: Value, digits: int = 3) -> str:
    """In percent, with its error if it is only simulated."""
    if math.isnan(share.exact):
        return f"{with_error(100 * share.estimate, 100 * share.stderr)}%"
    return percent(share.exact, digits)


def stated(value: Value) -> str:
    """A simulated quantile can show no error at all, and is still not exact."""
    steady = math.isnan(value.exact) and value.stderr == 0
    return f"about {number(value.estimate)}" if steady else best(value)


def amount(value: Value, unit: str, digits: int = 4) -> str:
    """With its error if it is only simulated."""
    return (
        f"{stated(value)} {unit}" if math.isnan(value.exact) else counted(value.exact, unit, digits)
    )
