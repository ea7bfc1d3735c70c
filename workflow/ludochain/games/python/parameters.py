"""A game's parameters, converted to the types of their defaults.

They are kept as JSON data, and converted again for each use, so that rules cannot change them.
"""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from ludochain.config.source import shown
from ludochain.config.values import keyed, listed, number, truth, whole

COLLECTIONS = (tuple, list, set, frozenset)


def converted(written: Any, default: Any) -> Any:
    """The value as the type of the default. If the default is None, the type is guessed."""
    if isinstance(default, bool):
        return truth(written)
    if isinstance(default, int):
        return whole(written)
    if isinstance(default, float):
        return float(written) if str(written) in ("inf", "-inf") else _float(written)
    if isinstance(default, Fraction):
        return number(written)
    if isinstance(default, str):
        if written is None or isinstance(written, (Mapping, *COLLECTIONS)):
            raise ValueError(f"expected text, not {shown(written)}.")
        return str(written)
    if isinstance(default, Mapping):
        key, value = _typical(default), _typical(default.values())
        entries = keyed(written, lambda each: converted(each, key))
        return {each: converted(item, value) for each, item in entries.items()}
    if type(default) in COLLECTIONS:
        item = _typical(default)
        return type(default)(converted(each, item) for each in listed(written))
    return _guessed(written)


def _float(written: Any) -> float:
    try:
        return float(number(written))
    except OverflowError:
        raise ValueError(f"{shown(written)} is too large.") from None


def _typical(items: Iterable[Any]) -> Any:
    """The first item if all have the same type, and otherwise None."""
    every = list(items)
    return every[0] if len(set(map(type, every))) == 1 else None


def _guessed(written: Any) -> Any:
    if written is None or isinstance(written, bool):
        return written
    if isinstance(written, (Mapping, *COLLECTIONS)):
        return converted(written, {} if isinstance(written, Mapping) else ())
    with suppress(ValueError):
        return int(exact) if (exact := number(written)).denominator == 1 else _float(written)
    return {"true": True, "false": False}.get(str(written).lower(), str(written))


def plain(value: Any) -> Any:
    """As JSON data."""
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=str)
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    return value if value is None or isinstance(value, int | str) else str(value)


def can_be_written(default: Any) -> bool:
    try:
        return bool(converted(plain(default), default) == default)
    except (ValueError, TypeError):
        return False
