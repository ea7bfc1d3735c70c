"""What every kind of game has in common, and what the pipeline asks of it.

Planning a run imports each kind's `spec` module, so those stay free of numpy. A method that is
marked `@stage` imports its code in its body, which also lets it be cached by that code alone.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from pydantic import Field

from ludochain.config.documents import written_document
from ludochain.config.keys import Keys, Text
from ludochain.config.source import Source
from ludochain.errors import InputError
from ludochain.figures.catalogue import Feature, Figure
from ludochain.fingerprint import stage

if TYPE_CHECKING:
    from ludochain.analysis.quantity import Quantity, Sections
    from ludochain.model.model import Built
    from ludochain.model.rules import Rules
    from ludochain.report.blocks import Block
    from ludochain.sampling.replicate import Replicate
    from ludochain.sampling.tallies import Tally
    from ludochain.tables.findings import Findings
    from ludochain.tables.views import Experiment


class StateWords(NamedTuple):
    """As in "the game's state"."""

    owner: str = "the game"
    noun: str = "state"


class Game(Keys):
    """A game's rules, resolved: complete, valid, and independent of any file."""

    kind: str
    title: Text | None = Field(None, description="A heading for the report.")

    #: Keys whose entries an override adds to, instead of replacing them all.
    merged_keys: ClassVar[tuple[str, ...]] = ()
    #: Axis labels for swept keys whose own names would not do.
    key_labels: ClassVar[Mapping[str, str]] = {}
    #: Quantities that the report leaves out at zero, which only says that the game has none.
    only_if_any: ClassVar[tuple[str, ...]] = ()
    #: The quantity that gives the mean length in another unit, such as rolls, if there is one.
    other_length: ClassVar[str | None] = None
    #: What one of `simulate`'s `games` is, in the plural, if it is not a game played to its end.
    trials: ClassVar[str | None] = None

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

    @stage
    def as_rules(self) -> "Rules[Any]":
        """All that a kind must write. The four stages below then need nothing more."""
        raise NotImplementedError

    @property
    def has_rules(self) -> bool:
        """Whether `as_rules` is the whole game. Otherwise only the kind's own `play` knows it."""
        return True

    def running(self) -> AbstractContextManager[None]:
        """The context in which its rules are made and used."""
        return nullcontext()

    @stage
    def quantities(self) -> "Sections":
        """What may be asked of the game. A kind adds its own to the general ones."""
        from ludochain.analysis.quantities import GENERAL

        return GENERAL

    def declared(self) -> dict[tuple[str, str], "Quantity[Any, Any]"]:
        """The same, by table and name."""
        return {(q.table, q.name): q for section in self.quantities() for q in section.quantities}

    def summary_quantities(self) -> dict[str, "Quantity[Any, Any]"]:
        """Those of the table `summary`, by name."""
        return {name: q for (table, name), q in self.declared().items() if table == "summary"}

    @stage
    def build(self) -> "Built":
        """A kind whose rules have a `source` calls `engine.choice.model_of` instead."""
        from ludochain.model.explore import explore, or_too_large

        rules = self.as_rules()
        return or_too_large(rules, lambda: explore(rules))

    @property
    def chooses(self) -> bool:
        """Whether the model may have choices, as far as can be told without building it."""
        return False

    def chain(self) -> "Built":
        """The model with any choices made, which is what is solved and simulated."""
        return self.choose(self.build()) if self.chooses else self.build()

    @stage
    def choose(self, model: "Built") -> "Built":
        """The chain that the policies induce. `Choosing` does this for any kind."""
        raise NotImplementedError

    @stage
    def solve(self, model: "Built", findings: "Findings") -> None:
        from ludochain.analysis.solution import Solution

        Solution(model, findings, self.steps_followed()).solve(self.quantities())

    @stage
    def play(self, model: "Built", replicate: "Replicate") -> "Tally":
        from ludochain.model.model import TooLarge

        if isinstance(model, TooLarge):
            from ludochain.sampling.direct import play_directly

            return play_directly(self.as_rules(), replicate)
        from ludochain.sampling.walks import play_model

        return play_model(model, replicate, self.steps_followed())

    @stage
    def estimate(self, model: "Built", tallies: Iterable["Tally"], findings: "Findings") -> None:
        from ludochain.analysis.sample import Sample

        Sample(model, findings).estimate(self.quantities(), tallies)

    @stage
    def describe(self, experiment: "Experiment") -> Iterable["Block"]:
        """The game's section of the report. A kind passes its own blocks to this function."""
        from ludochain.report.general import describe

        return describe(experiment)

    @classmethod
    def code_of(cls, *methods: Callable[..., object]) -> list[Callable[..., object]]:
        """Every version of these methods that this kind may run, for `code_digest`."""
        names = [method.__name__ for method in methods]
        return [vars(base)[name] for base in cls.__mro__ for name in names if name in vars(base)]

    @stage
    def figures(self, others: Sequence["Game"]) -> list[Figure]:
        """The figures of an experiment whose named variants are this game and then the others."""
        from ludochain.figures.catalogue import GENERAL

        lacks = self.lacks() | (Feature.NONE if self.chooses else Feature.CHOICES)
        return [figure for figure, needs in GENERAL.items() if not needs & lacks]

    @stage
    def lacks(self) -> Feature:
        """What the game is known not to have before it is solved. This only saves drawing jobs."""
        return Feature.NONE

    def state_words(self, transient: bool = False) -> StateWords:
        """What figures and the report call a state, or with `transient`, one that is visited."""
        return StateWords()

    def setting(self, key: str, value: object) -> str:
        """A swept key's value in words that can follow "with", as in "3 players"."""
        name, text = key.replace("_", " "), str(value).replace("_", " ")
        if key == "players":
            return f"{value} {'player' if value == 1 else 'players'}"
        if text.lower() in ("true", "false"):
            return f"{name} {'on' if text.lower() == 'true' else 'off'}"
        return f"{text} {name}" if text.replace(" ", "").isalpha() else f"{name} {text}"

    def headline(self) -> list[str]:
        """The headline quantities: the few of `summary` that sum the game up after a run.

        Variants are compared by the first, unless the experiment names another in `compare`.
        """
        return ["mean_length", "median_length", "finish_probability"]

    def unit(self) -> str:
        """What length or time is counted in, in the plural."""
        return "turns"

    def unit_words(self) -> Mapping[str, str]:
        """How the units that its own quantities declare are written, where that differs."""
        return {}

    def steps_followed(self) -> int | None:
        """For how long a game without an end is followed from its start. None: until it settles."""
        return None

    def default_effort(self) -> Mapping[str, int]:
        """The options of `simulate` that apply to this game, with their defaults."""
        return {"games": 10_000, "cap": 10_000, "steps": 1_000_000, "lengths_only": False}

    def explain(self) -> list[str]:
        """The rules as they were understood, in sentences."""
        return [f"{key}: {value}" for key, value in self.canonical().items() if value is not None]

    def tried(self) -> list[str]:
        """More sentences for `ludochain check`, which may take a few seconds to find."""
        return []

    def layout(self) -> list[str]:
        """Those of the sentences that `rearranged` may change."""
        return []

    def rearranged(
        self, mean: float, seed: int, mean_of: Callable[["Game"], float]
    ) -> tuple["Game", float]:
        """The game with its board laid out to give this mean length, and how near is enough."""
        raise InputError(
            f"only a race has jumps to move, and this is a {self.kind} game. Name the keys to "
            "search, as in --vary goal=10..100."
        )

    def cautions(self) -> list[str]:
        """Whatever is allowed, but may not be what the author meant."""
        return []

    def size(self) -> int:
        """Roughly how many transitions the model has, to batch sweeps and to size cluster jobs."""
        return 1_000

    def size_probe(self, most_states: int) -> "Game | None":
        """If `size` is only a guess: a copy that compiles nothing, and lists at most so many."""
        return None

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
