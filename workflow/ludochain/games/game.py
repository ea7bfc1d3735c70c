"""The keys that every kind of game has, and what can be told from a game's keys alone.

Planning a run imports each kind's `spec` module, so those stay free of numpy. What needs it is in
the kind's `Computation`.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic import Field

from ludochain.config.documents import written_document
from ludochain.config.keys import Keys, Text
from ludochain.config.source import Source


class Game(Keys):
    """A game's keys, resolved: complete, valid, and independent of any file."""

    kind: str
    title: Text | None = Field(None, description="A heading for the report.")

    #: Keys whose entries an override adds to, instead of replacing them all.
    merged_keys: ClassVar[tuple[str, ...]] = ()
    #: For someone who gives a file of data in place of a game: the suffixes that this kind reads,
    #: and each key that can name such a file, with what the file then holds.
    file_suffixes: ClassVar[tuple[str, ...]] = ()
    file_keys: ClassVar[Mapping[str, str]] = {}
    #: What a passage from the start to a finish is called. Its plural adds an s.
    trial: ClassVar[str] = "game"

    @classmethod
    def tidy(cls, layer: dict[str, Any], source: Source) -> dict[str, Any]:
        """Put a game file or one override in a form that can be merged, reading files it names."""
        return layer

    @classmethod
    def keys_for(cls, given: object, keys: Mapping[str, Any]) -> dict[str, Any] | None:
        """All the keys of a game of this kind that is given as a Python object with these."""
        return None

    @classmethod
    def overridden(cls, keys: dict[str, Any], layer: dict[str, Any]) -> dict[str, Any]:
        """A null removes an entry. One that has nothing to remove stays, for the kind to refuse."""
        merged = keys | layer
        for key in cls.merged_keys:
            if layer.get(key) is not None:
                before = keys.get(key) or {}
                removed = {entry for entry in before if layer[key].get(entry, True) is None}
                merged[key] = {k: v for k, v in (before | layer[key]).items() if k not in removed}
        return merged

    @property
    def has_rules(self) -> bool:
        """Whether the game can be written as `Rules`. If not, only its own sampler can play it."""
        return True

    @property
    def chooses(self) -> bool:
        """Whether the model may have choices, as far as can be told without building it."""
        return False

    @property
    def plays_best(self) -> bool:
        """Whether any seat's policy must be solved for."""
        return False

    @property
    def learns(self) -> bool:
        """Whether any seat's policy must be learned."""
        return False

    @property
    def may_learn(self) -> bool:
        """Whether one must be, or will be if the game turns out to be too large to solve."""
        return False

    @property
    def team_of_seat(self) -> tuple[int, ...]:
        """Each seat's team, or nothing if every seat is its own."""
        return ()

    def headline(self) -> list[str]:
        """The headline quantities: the few of `summary` that sum the game up after a run.

        Variants are compared by the first, unless the experiment names another in `compare`.
        """
        return ["mean_length", "median_length", "finish_probability"]

    def unit(self) -> str:
        """What length or time is counted in, in the plural."""
        return "turns"

    def default_effort(self) -> Mapping[str, int]:
        """The options of `simulate` that apply to this game, with their defaults."""
        return {"games": 10_000, "cap": 10_000, "steps": 1_000_000, "lengths_only": False}

    def explain(self) -> list[str]:
        """The rules as they were understood, in sentences."""
        return [f"{key}: {value}" for key, value in self.canonical().items() if value is not None]

    def cautions(self) -> list[str]:
        """Whatever is allowed, but may not be what the author meant."""
        return []

    def size(self) -> int:
        """Roughly how many transitions the model has, to batch sweeps and to size cluster jobs."""
        return 1_000

    def steps_a_game(self) -> int:
        """Roughly what one simulated game costs, in steps of the compiled sampler."""
        return 100

    def canonical(self) -> dict[str, Any]:
        """The rules as JSON data: the same however they were written, and a valid game file."""
        return self.model_dump(mode="json")

    def inputs(self) -> str:
        """A digest of whatever besides `canonical` the results depend on. Raises `InputError`."""
        return ""

    def is_one_value(self, key: str, value: object) -> bool:
        """Whether `sweep` and `tune` take this collection as one value of a key."""
        return False

    def as_file(self) -> str:
        """The text of a game file that needs no other file."""
        changed = self.model_dump(exclude_defaults=True)
        keys = {key: value for key, value in self.canonical().items() if key in changed}
        return written_document({"kind": self.kind} | keys)
