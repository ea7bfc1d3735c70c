"""The words that `show` has for a state's numbers, which then name those parts everywhere."""

import re
from collections.abc import Sequence

import numpy as np

from ludochain.arrays import Floats

WORDS_BEFORE = re.compile(r"([^\W\d][\w ]*):? (-?\d+(?:\.\d+)?)")
#: The words are checked at about so many states, evenly spread.
MOST_CHECKED = 5_000


def words_for(columns: Sequence[Floats], texts: Sequence[str]) -> list[str] | None:
    """A name for each column of numbers, if the texts list them as in "Mover 3, opponent 5".

    Both are by state. None unless every column has words of its own.
    """
    checked = slice(None, None, 1 + len(texts) // MOST_CHECKED)
    rows = [*map(_numbers_in, texts[checked])]
    if not rows or any(row.keys() != rows[0].keys() for row in rows):
        return None
    shown = {words: np.array([row[words] for row in rows]) for words in rows[0]}
    found = []
    for column in columns:
        alike = [words for words, values in shown.items() if (values == column[checked]).all()]
        if not alike or alike[0] in found:
            return None
        found.append(alike[0])
    return found


def _numbers_in(text: str) -> dict[str, float]:
    """By their words. Empty unless the first line is only a list of them, with no words twice."""
    items = [WORDS_BEFORE.fullmatch(each) for each in re.split("[,;] ", text.partition("\n")[0])]
    numbers = {item[1].lower(): float(item[2]) for item in items if item}
    return numbers if len(numbers) == len(items) else {}
