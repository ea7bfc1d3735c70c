"""A game's parameters, converted to the types of their defaults.

They are kept as JSON data, and converted again for each use, so that rules cannot change them.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from ludochain.config.documents import Unquoted
from ludochain.config.source import shown
from ludochain.config.values import keyed, listed, number, truth, whole
from ludochain.model.sets import ORDERED, PLAIN

COLLECTIONS = (tuple, list, set, frozenset)


def converted(written: Any, default: Any) -> Any:
    """The value as the type of the default. If the default is None, the type is guessed."""
    return _like(written, [default])


def _like(written: Any, examples: Sequence[Any]) -> Any:
    """The value as the type of the examples, which are what the default has in its place."""
    kinds = {PLAIN.get(type(each), type(each)) for each in examples}
    if len(kinds) != 1:
        return _part_like(written, examples)
    [kind] = kinds
    if issubclass(kind, bool):
        return truth(written)
    if issubclass(kind, int):
        return whole(written)
    if issubclass(kind, float):
        return float(written) if str(written) in ("inf", "-inf") else _float(written)
    if issubclass(kind, Fraction):
        return number(written)
    if issubclass(kind, str):
        if written is None or isinstance(written, (Mapping, *COLLECTIONS)):
            raise ValueError(f"expected text, not {shown(written)}.")
        return str(written)
    if issubclass(kind, Mapping):
        return _mapping_like(written, examples)
    if kind in COLLECTIONS:
        return ORDERED.get(kind, kind)(_items_like(written, examples))
    return _guessed(written)


def _mapping_like(written: Any, examples: Sequence[Mapping[Any, Any]]) -> dict[Any, Any]:
    keys = [key for each in examples for key in each]
    values = [value for each in examples for value in each.values()]
    entries = keyed(written, lambda key: _like(key, keys) if _one_type(keys) else _guessed(key))
    # JSON writes every key as text, so among keys of several types only a guess can tell.
    if isinstance(written, Mapping) and not all(isinstance(key, str) for key in written):
        for key in written:
            if isinstance(key, str) and key not in entries and not _one_type(keys):
                raise ValueError(
                    f"the key {shown(key)} would become a number. Make every key text."
                )
    if _one_type(values):
        return {key: _like(item, values) for key, item in entries.items()}
    return {
        key: _part_like(item, [each[key] for each in examples if key in each] or values)
        for key, item in entries.items()
    }


def _items_like(written: Any, examples: Sequence[Any]) -> list[Any]:
    given, items = listed(written), [item for each in examples for item in each]
    if isinstance(written, str):
        given = [*map(Unquoted, given)]
    if _one_type(items):
        return [_like(each, items) for each in given]
    # Records such as ("ace", 4) and ("king", 4) show what belongs in each place.
    is_record = isinstance(examples[0], tuple | list) and len(examples) > 1
    if is_record and {*map(len, examples)} == {len(given)}:
        return [*map(_part_like, given, zip(*examples, strict=True))]
    return [_part_like(each, items) for each in given]


def _part_like(written: Any, examples: Sequence[Any]) -> Any:
    """A part of a value whose parts differ in type. A number stays one, and text stays text."""
    is_text = [isinstance(each, str) for each in examples]
    if isinstance(written, str):
        meant = any(is_text) and (all(is_text) or not isinstance(written, Unquoted))
        return str(written) if meant else _guessed(written)
    for kind in Mapping, COLLECTIONS:
        alike = [each for each in examples if isinstance(each, kind)]
        if isinstance(written, kind) and _one_type(alike):
            return _like(written, alike)
    return _guessed(written)


def _one_type(values: Sequence[Any]) -> bool:
    return len(set(map(type, values))) == 1


def _float(written: Any) -> float:
    try:
        return float(number(written))
    except OverflowError:
        raise ValueError(f"{shown(written)} is too large.") from None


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


def is_like(value: Any, default: Any) -> bool:
    """Whether a collection is one value for this default, since it is nested no deeper.

    A list is the usual way to give several values, so it is one only if the default is a list too.
    """
    if not isinstance(value, COLLECTIONS) or not isinstance(default, COLLECTIONS):
        return False
    if isinstance(value, list) and not isinstance(default, list):
        return False
    return _depth(value) <= _depth(default)


def _depth(value: Any) -> int:
    return 1 + max(map(_depth, value), default=0) if isinstance(value, COLLECTIONS) else 0
