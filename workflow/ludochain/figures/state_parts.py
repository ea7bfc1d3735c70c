"""States as points: the numbers in their names, called what the card and the page call them."""

import re
from dataclasses import dataclass
from itertools import dropwhile
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ludochain.arrays import Floats
from ludochain.model.parts import place_name
from ludochain.model.shown_words import words_for
from ludochain.policies.words import spaced
from ludochain.tables.views import Variant
from ludochain.tables.wording import capitalised

NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?![\w.])")
FIELD_OR_MARK = re.compile(r"(\w[\w ]*)(?:=|: )|([(),])")


class NumericParts(NamedTuple):
    """The numbers that differ between states' names, such as the 3 and the 5 of "(3, 5)"."""

    #: By state, with a column for each part.
    values: pd.DataFrame
    #: A name with a letter in place of each part. Empty where the parts have names of their own.
    pattern: str


def numeric_parts(names: "pd.Series[str]", variant: Variant) -> NumericParts | None:
    """`names` is by state. None unless they differ, and in numbers alone."""
    texts = names
    if names.str.contains("…", regex=False).any():
        # The numbers of a name that is cut are in its label.
        texts = pd.Series(variant.labels(names), names.index)
    if (parts := _in_texts(texts, variant.presentation.state_words().noun)) is None:
        return None
    is_shown = variant.have_texts(names)
    if words := words_for(
        list(parts.values[is_shown].to_numpy().T), variant.labels(names[is_shown])
    ):
        return NumericParts(parts.values.set_axis(words, axis=1), "")
    return parts


def _in_texts(names: "pd.Series[str]", noun: str) -> NumericParts | None:
    if len(names) < 2:
        return None
    before, typed = NUMBER.split(names.iloc[0]), NUMBER.findall(names.iloc[0])
    if not typed or (numbers := _numbers_between(before, names)) is None:
        return None
    values = pd.DataFrame(numbers, names.index)
    values = values.loc[:, values.nunique() > 1]
    if not 1 <= len(values.columns) <= len(ascii_lowercase) or values.duplicated().any():
        return None
    fields = [_field_after("".join(before[: int(n) + 1])) for n in values.columns]
    if all(fields) and len(set(fields)) == len(fields):
        return NumericParts(values.set_axis(fields, axis=1), "")
    if before == ["", ""]:
        return NumericParts(values.set_axis([capitalised(noun)], axis=1), "")
    letters = dict(zip(map(int, values.columns), ascii_lowercase, strict=False))
    pattern = "".join(before[n] + letters.get(n, text) for n, text in enumerate(typed))
    return NumericParts(values.set_axis(list(letters.values()), axis=1), pattern + before[-1])


@dataclass
class _Bracket:
    """Where a reader is within one pair of brackets."""

    field: str = ""
    place: int = 0


def _field_after(text: str) -> str:
    """The part that comes next, such as "scores #2" after "Table(scores=(0, ", or else ""."""
    brackets = [_Bracket()]
    for field, mark in FIELD_OR_MARK.findall(text):
        if field:
            brackets[-1].field = spaced(field)
        elif mark == ",":
            brackets[-1] = _Bracket(place=brackets[-1].place + 1)
        elif mark == "(":
            brackets.append(_Bracket())
        elif len(brackets) > 1:
            brackets.pop()
    from_first_field = dropwhile(lambda bracket: not bracket.field, brackets)
    return " ".join(each.field or place_name(each.place) for each in from_first_field)


def _numbers_between(texts: list[str], names: "pd.Series[str]") -> Floats | None:
    """Each name's numbers, if every name is these texts with a number between each two."""
    first, *later = map(re.escape, texts)
    groups = "".join(rf"(?P<n{n}>-?\d+(?:\.\d+)?){text}" for n, text in enumerate(later))
    found = pc.extract_regex(pa.array(names), f"^{first}{groups}$")
    if found.null_count:
        return None
    return np.column_stack([part.cast(pa.float64()) for part in found.flatten()])
