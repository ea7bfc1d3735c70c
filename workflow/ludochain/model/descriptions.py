"""A model's states as a person reads them. Tables go by their names instead (see `names.py`)."""

import json
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from ludochain.arrays import Array, Flags, Ints
from ludochain.model.parts import Part, Pattern, taken_apart
from ludochain.model.shown_words import words_for

#: A game without choices keeps to its states' names if it has more than this.
MOST_DESCRIBED = 200_000


class Descriptions(NamedTuple):
    #: For each state, of one line or several.
    texts: list[str]
    #: Only a game with choices has these. A terminal state has the code -1 in each.
    parts: list[Part]
    #: What went wrong with the rules' own `show`, if anything did.
    note: str = ""
    #: The rules' parameters as Python writes them. A call's name leaves out an equal argument.
    parameters: Mapping[str, str] = {}

    def of_copies(self, originals: Ints) -> "Descriptions":
        """The descriptions of states that copy these."""
        texts = [self.texts[state] for state in originals.tolist()]
        parts = [part._replace(codes=part.codes[originals]) for part in self.parts]
        return self._replace(texts=texts, parts=parts)

    def as_arrays(self) -> dict[str, Array]:
        parts = [(part.path, part.values, part.steps, part.literals) for part in self.parts]
        words = self.texts, parts, self.note, self.parameters
        return {
            "words": np.frombuffer(json.dumps(words).encode(), np.uint8),
            "codes": np.array([part.codes for part in self.parts], np.int32),
        }

    @classmethod
    def from_arrays(cls, words: Array, codes: Array) -> Self:
        texts, parts, note, parameters = json.loads(words.tobytes())
        parts = [
            Part(tuple(path), values, row, steps, literals)
            for (path, values, steps, literals), row in zip(parts, codes, strict=True)
        ]
        return cls(texts, parts, note, parameters)


#: Describing takes longer than listing, so it waits until it is needed.
Describe: TypeAlias = Callable[[], Descriptions]


def parts_of_playing(
    states: Sequence[Hashable], playing: Flags, whole: str, places: Pattern = ""
) -> list[Part]:
    """The parts of the states in which the game goes on, with a code for every state."""
    at = np.flatnonzero(playing)
    parts = []
    for part in taken_apart([states[state] for state in at.tolist()], whole, places):
        codes = np.full(len(states), -1, np.int32)
        codes[at] = part.codes
        parts.append(part._replace(codes=codes))
    return parts


def named_as_shown(parts: list[Part], texts: Sequence[str], playing: Flags) -> list[Part]:
    """The parts, named by the words that the states' texts have for them, if they have any."""
    own, at = [part for part in parts if not part.is_derived], np.flatnonzero(playing)
    if any(part.is_count for part in own):
        return parts
    try:
        columns = [np.array(part.values, np.float64)[part.codes[at]] for part in own]
    except ValueError:  # A part is not a number.
        return parts
    if not (words := words_for(columns, [texts[state] for state in at.tolist()])):
        return parts
    names = iter(words)
    return [part if part.is_derived else part._replace(path=(next(names),)) for part in parts]


def first_lines_suffice(texts: Sequence[str]) -> bool:
    """Whether the first lines of these texts tell apart all that the whole texts do."""
    if not any("\n" in text for text in texts):
        return True
    return len({text.partition("\n")[0] for text in texts}) == len(set(texts))
