"""Numbers for atoms and classes that can be made to mean the same in another process.

They are given out as values are met, on any thread. So whoever stores rows also stores a digest of
each value in order, and the next process saves each number for the value with that digest.
"""

import hashlib
from collections.abc import Sequence
from typing import Any

from ludochain.compiler.obstacle import Obstacle
from ludochain.model.names import written


class Numbering:
    def __init__(self, numbers: range, what: str, stored: Sequence[int] = ()) -> None:
        self._numbers, self._what, self._stored = numbers, what, stored
        self._saved = {digest: index for index, digest in enumerate(stored)}
        #: Those of the values that have a number, and of the ones among them that were not stored.
        self._descriptions: set[str] = set()
        self._added: list[str] = []

    @property
    def end(self) -> int:
        """A number that is past all that have been given or saved."""
        return self._numbers.start + self._numbers.step * (len(self._stored) + len(self._added))

    def digests(self) -> list[int]:
        return [*self._stored, *map(digest_of, self._added)]

    def new(self, description: str) -> int:
        """The number for a value that has none yet. Two values may have one description."""
        while description in self._descriptions:
            description += "'"
        self._descriptions.add(description)
        if self._saved and (digest := digest_of(description)) in self._saved:
            return self._numbers[self._saved[digest]]
        if (index := len(self._stored) + len(self._added)) == len(self._numbers):
            raise Obstacle(f"the rules make more than {index:,} {self._what}")
        self._added.append(description)
        return self._numbers[index]


def atom_name(atom: Any) -> str:
    """What an atom or a class is known by in every process."""
    return getattr(atom, "__qualname__", None) or written(atom)


def digest_of(text: str) -> int:
    """A positive number that fits a word."""
    found = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=7).digest()
    return 1 + int.from_bytes(found)
