"""Labels of one line for states, in which no two states read the same."""

import re
from collections import Counter
from collections.abc import Sequence

from ludochain.model.descriptions import first_lines_suffice

#: It ends the name of a state's copy, in a game whose seats play differently.
FOR_SEAT = " for seat "
ENDING_WORDS = {"Win": "A win", "Lose": "A loss", "Draw": "A draw", "End": "The end"}
ENDING = re.compile(rf"({'|'.join(ENDING_WORDS)})\((after=.*)?\)")


def plain_label(name: str) -> str:
    """A state that has no text goes by its name, unless that is an ending's, such as "End()"."""
    if not (ending := ENDING.fullmatch(name)):
        return name
    words, after = ENDING_WORDS[ending[1]], ending[2]
    return words if after in (None, "after=0") else f"{words} ({after})"


def state_labels(names: Sequence[str], texts: Sequence[str]) -> dict[str, str]:
    """Each state's label by its name, from its text. Those that would read alike have both."""
    known = set(names)
    if first_lines_suffice(texts):
        lines = [text.partition("\n")[0] for text in texts]
    else:
        lines = [text.replace("\n", " / ") for text in texts]
    labels = [" ".join(line.split()) for line in lines]
    for index, name in enumerate(names):
        if FOR_SEAT in name:
            original, _, seat = name.rpartition(FOR_SEAT)
            labels[index] += f", for seat {seat}" if original in known else ""
    counts = Counter(labels)
    return {
        name: f"{label} [{name}]" if counts[label] > 1 else label
        for name, label in zip(names, labels, strict=True)
    }
