"""Numbers with the words that go with them, for titles and sentences."""

import math
from collections.abc import Mapping, Sequence

from ludochain.tables.views import Value
from ludochain.tables.wording import best, number, percent, with_error


def signed(value: float, digits: int = 3) -> str:
    return ("+" if value > 0 else "") + number(value, digits)


def counted(count: float, plural: str, digits: int = 4) -> str:
    """As in "1 turn" and "39.23 turns"."""
    shown = number(count, digits)
    return f"{shown} {plural.removesuffix('s') if shown == '1' else plural}"


def listed(names: Sequence[str], last: str = "and", most: int = 5) -> str:
    """As in "a, b and c", or "a, b and 7 more"."""
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else names
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if shown[1:] else shown[0]


def as_typed(value: object) -> str:
    """A key's value as a study spells it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def settings(point: Mapping[str, object]) -> str:
    return ", ".join(f"{key} = {as_typed(value)}" for key, value in point.items())


def square_label(square: object, name: object) -> str:
    """A square that has no name of its own is named by its number."""
    return f"square {square}" if str(name) == str(square) else f"{name} ({square})"


def share_in_words(share: Value, digits: int = 3) -> str:
    """In percent, with its error if it is only simulated."""
    if math.isnan(share.exact) and share.stderr > 0:
        return f"{with_error(100 * share.estimate, 100 * share.stderr)}%"
    return percent(share.best, digits)


def stated(value: Value, digits: int = 4) -> str:
    """A simulated quantile can show no error at all, and is still not exact."""
    steady = math.isnan(value.exact) and value.stderr == 0
    return f"about {number(value.estimate)}" if steady else best(value, digits)


def amount(value: Value, unit: str, digits: int = 4) -> str:
    """With its error if it is only simulated."""
    return (
        f"{stated(value)} {unit}" if math.isnan(value.exact) else counted(value.exact, unit, digits)
    )
