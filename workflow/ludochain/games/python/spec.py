"""The keys of `kind: python`."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    WithJsonSchema,
    model_validator,
)

from ludochain.config import limits
from ludochain.config.keys import AnyCase, Keys, Text, Truth, Whole
from ludochain.config.source import Source, collecting, read_text, shown, under, unknown
from ludochain.config.values import one_of, text, word
from ludochain.errors import InputError
from ludochain.games.choosing import Choosing, Policies
from ludochain.games.discounting import Discounting
from ludochain.games.python.defined import Defined, keys_of
from ludochain.games.python.explanation import in_the_authors_words, parameters_in_words
from ludochain.games.python.files import Unread, data_of
from ludochain.games.python.imports import libraries, neighbours
from ludochain.games.python.loaded import Loaded, load_rules, running
from ludochain.games.python.parameters import converted, is_like, plain
from ludochain.games.python.script import Code, written
from ludochain.games.teams import explain_teams, is_one_seating, read_teams, teams_of
from ludochain.policies.built_in import LEARNED

#: What messages call rules that are given under the key `source`.
UNNAMED = "source"
ENGINES = "auto", "compiled", "python"
STATES_WITH_CHOICES = 1_000_000
#: The only keys whose names no parameter may have.
TAKEN = {"kind", "file", "source", "imports", "libraries", "title", "max_states"}

EngineName = Annotated[str, BeforeValidator(one_of(ENGINES, "engine"))]


class Learning(Keys):
    """The options under a game's `learning`."""

    moves: Whole | None = Field(
        None,
        ge=1,
        le=limits.LEARNING_MOVES,
        description="Moves of self-play. Unset: as many as take one to three minutes on two cores, "
        "or fewer for a small game.",
    )
    seed: Whole = Field(1, ge=0, le=limits.SEED, description="The same seed gives the same policy.")


class PythonGame(Choosing, Discounting):
    """Rules written as two Python functions, `start` and `step`. Their parameters are keys too."""

    model_config = ConfigDict(extra="allow")
    file_suffixes = (".py",)
    file_keys: ClassVar[Mapping[str, str]] = {"file": "rules in Python"}

    kind: Annotated[Literal["python"], AnyCase] = "python"
    file: Text = Field(
        UNNAMED,
        description="The Python file, relative to the game file. Not needed with `source`.",
    )
    source: str = Field("", description="The Python itself, in place of a file.")
    imports: dict[str, str] = Field(
        {}, description="Filled in: the text of each file beside the rules that they import."
    )
    libraries: dict[str, str] = Field(
        {}, description="Filled in: the version of each library that the rules import."
    )
    data_files: Annotated[Any, WithJsonSchema({"type": ["array", "object", "string"]})] = Field(
        None,
        exclude_if=lambda given: not given,
        description="Text files beside the rules, which they may read. Their text becomes part of "
        "the game.",
    )
    max_states: Whole = Field(
        200_000,
        ge=1,
        le=limits.STATES,
        description="Past this many states, the game is simulated only. For rules with choices the "
        f"default is {STATES_WITH_CHOICES:,}, and past it they are a [large game](large-games.md).",
    )
    teams: Annotated[Any, WithJsonSchema({"type": ["integer", "array"]})] = Field(
        None,
        exclude_if=lambda given: given is None,
        description="How many [teams](teams.md) the seats are dealt to in turn, or the teams by "
        "seat, as in `[[1, 2], [3, 4]]`. Unset: each seat is its own.",
    )
    engine: Annotated[EngineName | None, WithJsonSchema({"enum": list(ENGINES)})] = Field(
        None,
        exclude_if=lambda given: given is None,
        description="How the rules are [run](compiling.md): `auto`, the default, compiles them if "
        "that is possible and quicker; `compiled` always does, or refuses them; `python` never.",
    )
    value_only: Annotated[Truth | None, WithJsonSchema({"type": "boolean"})] = Field(
        None,
        exclude_if=lambda given: given is None,
        description="Solve only for the value of best play, as for a [large game](large-games.md), "
        "and simulate the rest.",
    )
    learning: Learning | None = Field(
        None,
        exclude_if=lambda given: given is None,
        description="The effort and the seed of [learned play](learned-play.md), as in "
        "`{moves: 1000000, seed: 2}`.",
    )

    _defined: Defined | None = PrivateAttr(None)

    @classmethod
    def keys_for(cls, given: object, keys: Mapping[str, Any]) -> dict[str, Any] | None:
        return keys_of(given, keys)

    @classmethod
    def tidy(cls, layer: dict[str, Any], source: Source) -> dict[str, Any]:
        file, given = layer.get("file"), layer.get("source")
        if layer.get("data_files") is not None:
            # They are read later, since the rules may have a parameter of this name.
            folder = (source.folder / Path(str(file or UNNAMED)).expanduser()).parent
            layer = layer | {"data_files": Unread(layer["data_files"], folder)}
        if isinstance(given, Defined) or (file is None and given is None):
            return layer
        # What the rules read as they load may have changed since they were last opened.
        load_rules.cache_clear()
        if given and "imports" in layer:
            return layer
        read: dict[str, Any] = {"source": _UNREAD, "imports": {}}
        with source.reading("source" if file is None else "file"):
            path = source.folder / Path(text(UNNAMED if file is None else file)).expanduser()
            if not isinstance(given, str | None):
                raise ValueError(f"expected Python, not {shown(given)}.")
            code = read_text(path) if given is None else given
            beside = neighbours(path.name, code, path.parent)
            read = {"file": path.name, "source": code, "imports": beside}
        return layer | read

    @model_validator(mode="wrap")
    @classmethod
    def _resolve(cls, keys: Any, validate: Callable[[Any], Self]) -> Self:
        """A parameter of the rules wins over a key of ours with its name, unless that is taken.

        So the keys that find the rules are read first, and the rules say whose each other key is.
        """
        if not isinstance(keys, dict):
            return validate(keys)
        given = {key: value for key, value in keys.items() if value is not None}
        defined = given["source"] if isinstance(given.get("source"), Defined) else None
        if defined:
            given["source"] = _DEFINED
        bare = validate({key: value for key, value in given.items() if key in TAKEN})
        if bare.source == _UNREAD:
            return bare
        if not bare.source:
            raise ValueError('name the Python file that holds the rules, as in "file: rules.py".')
        bare._defined = defined
        given["libraries"] = libraries(bare.file, bare.source, bare.imports)
        defaults, given["data_files"] = _defaults_and_data(bare.code, given.get("data_files"))
        ours = cls.model_fields.keys() - (set(map(word, defaults)) - TAKEN)
        game = validate({key: value for key, value in given.items() if key in ours})
        game._defined = defined
        theirs = {k: value for k, value in given.items() if k not in ours and value is not None}
        with collecting() as source:
            game._set_parameters(theirs, defaults, source)
        game._settle_teams()
        game.settle_choices()
        return game

    def _set_parameters(
        self, given: Mapping[str, Any], defaults: Mapping[str, Any], source: Source
    ) -> None:
        """Convert each parameter to the type of its default. Any other key given is a fault."""
        for name, default in defaults.items():
            with source.reading(key := word(name)):
                if key in TAKEN or key in self.parameters:
                    raise ValueError(f"this key is taken. Rename the parameter in {self.file}.")
                self.parameters[key] = plain(converted(given.get(key, plain(default)), default))
        ours = [key for key in self.keys() if key not in ("kind", "source", "imports", "libraries")]
        known = dict.fromkeys([*map(word, defaults), *ours])
        for key in given:
            if key not in known:
                source.fault(unknown("key", key, known))
        if type(self.players) is not int or not 1 <= self.players <= limits.PLAYERS:
            source.fault(f"players: {shown(self.players)} is not between 1 and {limits.PLAYERS}.")

    def _settle_teams(self) -> None:
        if self.teams is not None:
            with under("teams"):
                vars(self)["teams"] = read_teams(self.teams, self.players)

    @property
    def team_of_seat(self) -> tuple[int, ...]:
        return teams_of(self.teams, self.players).of_seat

    def settle_choices(self) -> None:
        if self.chooses and "max_states" not in self.model_fields_set:
            vars(self)["max_states"] = STATES_WITH_CHOICES
        super().settle_choices()
        for key in "value_only", "learning":
            if getattr(self, key) and not self.chooses:
                raise ValueError(f"{key}: this game has no choices to make.")

    @property
    def may_learn(self) -> bool:
        is_unset = self.chooses and self.policy is None
        return self.learns or (is_unset and LEARNED.name not in self.written_policies())

    def with_learned_policy(self) -> Self:
        """The game as it is played if it is out of reach."""
        return self if self.learns else self.model_copy(update={"policy": LEARNED.name})

    @property
    def most_states(self) -> int:
        """The most states for which best play is solved, with a model or without."""
        return self.max_states if "max_states" in self.model_fields_set else limits.STATES

    def canonical(self) -> dict[str, Any]:
        """A parameter replaces our key of its name, and a limit that was not set stays unset."""
        keys = super().canonical() | self.parameters
        if self.chooses and "max_states" not in self.model_fields_set:
            del keys["max_states"]
        return keys

    @property
    def parameters(self) -> dict[str, Any]:
        """The parameters of the rules by their keys, as JSON data."""
        assert self.model_extra is not None
        return self.model_extra

    @property
    def players(self) -> int:
        players: int = self.parameters.get("players", 1)
        return players

    @property
    def defined(self) -> Defined | None:
        """The rules, if they were given as functions."""
        return self._defined

    @property
    def code(self) -> Code:
        return self._defined or written(self.file, self.source, tuple(self.imports.items()))

    def running(self) -> AbstractContextManager[None]:
        return running(self.code, self.data_files or {})

    @property
    def loaded(self) -> Loaded:
        return load_rules(self.code, tuple((self.data_files or {}).items()))

    def defaults(self) -> dict[str, Any]:
        return self.loaded.defaults

    def inputs(self) -> str:
        return self.loaded.inputs(self.parameters.values(), bool(self.libraries))

    def is_one_value(self, key: str, value: object) -> bool:
        defaults = {word(name): default for name, default in self.defaults().items()}
        if word(key) == "teams" and "teams" not in defaults:
            return is_one_seating(value)
        return is_like(value, defaults.get(word(key)))

    @property
    def chooses(self) -> bool:
        return self.code.chooses

    def written_policies(self) -> Policies:
        return self.loaded.policies

    def policy_setting(self, key: str, written: Any) -> Any:
        return plain(converted(written, self.defaults()[key]))

    def arguments(self) -> dict[str, Any]:
        """The parameters as the rules take them."""
        return {
            name: converted(self.parameters[word(name)], default)
            for name, default in self.defaults().items()
        }

    def headline(self) -> list[str]:
        ending = "finish_probability" if self.seating.count == 1 else "draw_probability"
        lengths = ["mean_length", "median_length", ending]
        return ["value", *lengths] if self.chooses else lengths

    def unit(self) -> str:
        return "turns" if self.players == 1 else "rounds"

    def size(self) -> int:
        """The size is unknown until the rules are run, so this guesses from the limit."""
        return self.max_states

    def size_probe(self, most_states: int) -> Self:
        """A copy of the game that lists at most so many states."""
        limit = min(self.max_states, most_states)
        return self.model_copy(update={"max_states": limit})

    def explain(self) -> list[str]:
        own = "the game file" if self.file == UNNAMED else self.file
        files = " and ".join([own, *(f"{name}.py" for name in self.imports)])
        lines = in_the_authors_words(self.source, self.parameters)
        lines.append(f"The rules are the Python {'given' if self._defined else f'in {files}'}.")
        if self.data_files:
            lines.append(f"They read {', '.join(self.data_files)}.")
        if self.players > 1:
            lines.append(f"Turns go round a table of {self.players} players.")
            lines += explain_teams(self.seating)
            if self.chooses:
                lines.append("Every player sees the whole state: nothing is hidden from anyone.")
        lines += parameters_in_words(self.parameters)
        return lines + self.explain_choices() + self.explain_discount()


def _defaults_and_data(code: Code, given: Any) -> tuple[dict[str, Any], Any]:
    """The defaults of the rules' parameters, and the value of the key `data_files`.

    Rules may need their files in order to load, and only loading them shows whether this key is
    ours. If it is theirs, it need not name any file, and it is given back as it was written.
    """
    written = given.written if isinstance(given, Unread) else given
    try:
        with under("data_files"):
            data = data_of(given)
    except ValueError:
        with suppress(InputError):
            if "data_files" in map(word, defaults := load_rules(code, ()).defaults):
                return defaults, written
        raise
    defaults = load_rules(code, tuple(data.items())).defaults
    return defaults, written if "data_files" in map(word, defaults) else data or None


#: Stands for rules that could not be read, so that only that fault is reported.
_UNREAD = "# unread"
_DEFINED = "# The rules were given as functions, and their text is not kept."
