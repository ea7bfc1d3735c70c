"""Single values, from text in a file or from Python objects."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import Any

from ludochain.config import limits
from ludochain.config.source import shown, unknown

NUMBER = re.compile(r"[-+]?(?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:[eE](?P<exponent>[-+]?\d+))?")
TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
#: A minus sign, and the full-width characters of East Asian keyboards.
TO_ASCII = {ord("−"): "-"} | {code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)}


def number(value: object) -> Fraction:
    """Exactly what was written: `0.1`, `1e6`, `1/6` or `25%`. A float is read as it prints."""
    written = str(value).strip().translate(TO_ASCII)
    if len(written) > limits.DIGITS:
        raise ValueError(f"{shown(value)} is over the limit of {limits.DIGITS} digits.")
    parts = [part.strip() for part in written.removesuffix("%").split("/", 1)]
    for part in parts:
        if not (match := NUMBER.fullmatch(part)):
            hint = " Use a point for decimals, and no commas." if "," in written[1:-1] else ""
            raise ValueError(f"{shown(value)} is not a number.{hint * isinstance(value, str)}")
        if abs(int(match["exponent"] or 0)) > limits.DIGITS:
            raise ValueError(f"{shown(value)} has an exponent over the limit of {limits.DIGITS}.")
    divisor = (Fraction(parts[1]) if parts[1:] else 1) * (100 if written.endswith("%") else 1)
    if not divisor:
        raise ValueError(f"{shown(value)} divides by zero.")
    return Fraction(parts[0]) / divisor


def whole(value: object) -> int:
    if type(value) is int:
        return value
    if isinstance(value, str) and value.isdecimal() and len(value) < limits.DIGITS:
        return int(value)
    if isinstance(value, str) and re.fullmatch(r"\s*[1-9]\d{0,2}\.000\s*", value):
        raise ValueError(f"{shown(value)} could mean thousands or not. Write it without the point.")
    exact = number(value)
    if exact.denominator != 1:
        raise ValueError(f"{shown(value)} is not a whole number.")
    return exact.numerator


def text(value: object) -> str:
    """Text on one line, in Unicode's NFC form, so that texts which look alike compare equal."""
    if value is None or isinstance(value, Mapping | list):
        raise ValueError(f"expected text, not {shown(value)}.")
    return " ".join(unicodedata.normalize("NFC", str(value)).split())


def word(value: object) -> str:
    """A key or a keyword in its normal form: "Jumps Taken" and "jumps-taken" are `jumps_taken`."""
    return re.sub(r"[ -]", "_", text(value).translate(TO_ASCII).lower())


def truth(value: object) -> bool:
    if (key := str(value).strip().lower()) not in TRUTHS:
        raise ValueError(f"{shown(value)} is neither true nor false.")
    return TRUTHS[key]


def says_none(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() == "none"


def one_of(choices: Iterable[str], what: str = "choice") -> Callable[[object], str]:
    known = list(choices)

    def choose(value: object) -> str:
        if word(value) not in known:
            raise ValueError(unknown(what, value, known))
        return word(value)

    return choose


def name_among(given: str, names: Collection[str], what: str) -> str:
    """The name that was meant. Letter case is ignored if only one name then matches."""
    if given in names:
        return given
    if len(alike := [name for name in names if name.casefold() == given.casefold()]) == 1:
        return alike[0]
    raise ValueError(unknown(what, given, names))


def listed(value: Any) -> list[Any]:
    """A list, from a list, from one value, or from text with commas."""
    if isinstance(value, Mapping):
        raise ValueError("expected a list, not a mapping.")
    if isinstance(value, str):
        return [part.strip() for part in value.split(",")]
    if isinstance(value, Iterable):
        return list(value)
    return [] if value is None else [value]


def entries(value: object) -> list[tuple[Any, Any]]:
    """A mapping's pairs, repeats included. Lines of `3:22`, with no space, reach us as text."""
    if isinstance(value, Mapping):
        return [*value.items(), *getattr(value, "repeats", [])]
    if isinstance(value, str) and all(":" in part for part in value.replace(",", " ").split()):
        return [(k, v) for k, _, v in (p.partition(":") for p in value.replace(",", " ").split())]
    if value is None or (isinstance(value, list) and not value):
        return []
    raise ValueError(f'expected "key: value" pairs, not {shown(value)}.')


def keyed(value: object, key: Callable[[Any], Any] = word) -> dict[Any, Any]:
    """A mapping with its keys converted by `key`. Two keys that become the same are refused."""
    found = {}
    for written, item in entries(value):
        if (converted := key(written)) in found:
            raise ValueError(f"{shown(written)} is given twice.")
        found[converted] = item
    return found


def numerators(fractions: Sequence[Fraction]) -> list[int]:
    """Whole numbers in the same proportions: the numerators over the least common denominator."""
    scale = lcm(*(each.denominator for each in fractions))
    return [each.numerator * (scale // each.denominator) for each in fractions]
