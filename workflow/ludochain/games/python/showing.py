"""The states of a user's rules as text for a person: by `show`, or else by their fields."""

import ast
import inspect
import io
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import redirect_stdout
from functools import cached_property, partial
from typing import Any

from ludochain.arrays import Flags
from ludochain.errors import InputError
from ludochain.games.python.script import Mistake, Script
from ludochain.games.python.spec import PythonGame
from ludochain.model.descriptions import Descriptions, named_as_shown, parts_of_playing
from ludochain.model.endings import Ending
from ludochain.model.names import name_of, shown, written
from ludochain.model.parts import Pattern, fields_of, in_words
from ludochain.policies.words import spaced

LONGEST_TEXT = 5_000
#: These would act on a terminal, or cannot be written to a file.
CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class StateTexts:
    def __init__(self, game: PythonGame, script: Script, start: Callable[[], Hashable]) -> None:
        self.game, self.script, self._find_start = game, script, start
        #: The first thing that went wrong with `show`.
        self.note = ""
        self._fields: dict[type, Sequence[str] | None] = {}

    @cached_property
    def _start(self) -> Hashable:
        with self.game.running():
            return self._find_start()

    def descriptions(self, states: Sequence[Hashable], playing: Flags) -> Descriptions:
        texts = self.texts(states)
        if not self.game.chooses:
            return Descriptions(texts, [], self.note)
        whole = next(iter(inspect.signature(self.script.step).parameters))
        parts = parts_of_playing(states, playing, whole, self._places)
        parts = named_as_shown(parts, texts, playing)
        parameters = {name: written(value) for name, value in self.game.arguments().items()}
        return Descriptions(texts, parts, self.note, parameters)

    def texts(self, states: Sequence[Hashable]) -> list[str]:
        if show := self._show:
            try:
                with self.game.running(), redirect_stdout(io.StringIO()):
                    return [self._text(show, state) for state in states]
            except InputError as error:  # It read something whose change would go unnoticed.
                self._ignore(error)
        return [*map(self._by_fields, states)]

    @cached_property
    def _show(self) -> Callable[[Hashable], Any] | None:
        """The rules' `show` with the parameters that it names, if it works for the first state."""
        if (function := self.script.show) is None:
            if self.script.has_other_show:
                self.note = "show is ignored, since it is not a function of these rules."
            return None
        parameters, start = self.game.arguments(), self._start
        asked = list(inspect.signature(function).parameters)[1:]
        show = partial(function, **{name: parameters[name] for name in asked if name in parameters})
        try:
            with self.game.running(), redirect_stdout(io.StringIO()):
                self._checked(show, start)
        except InputError as error:
            self._ignore(error)
            return None
        return show

    def _ignore(self, error: InputError) -> None:
        self.note = f"show is ignored. {_first_line(error)}"

    def _text(self, show: Callable[[Hashable], Any], state: Hashable) -> str:
        if isinstance(state, Ending):
            return name_of(state)
        try:
            return self._checked(show, state)
        except InputError as error:
            self.note = self.note or f"show is ignored at some states. {_first_line(error)}"
            return self._by_fields(state)

    def _checked(self, show: Callable[[Hashable], Any], state: Hashable) -> str:
        assert self.script.show
        try:
            if not isinstance(text := show(state), str) or not text.strip():
                raise Mistake(f"it must return text, not {_described(text)}.")
            if len(text) > LONGEST_TEXT:
                raise Mistake(f"its text may have up to {LONGEST_TEXT:,} characters.")
        except Mistake as mistake:
            raise self.script.fault(self.script.show, str(mistake), state) from None
        except (Exception, SystemExit) as error:
            raise self.script.failure(error, state) from error
        return _printable(text)

    def _by_fields(self, state: Hashable) -> str:
        """The whole state, however long. Its class is named unless it is the first state's."""
        kind = type(state)
        if isinstance(state, str | Ending):
            return name_of(state)
        if isinstance(state, tuple) and kind is tuple and len(state) == len(self._names) > 0:
            return _listed(zip(self._names, state, strict=True))
        if not (fields := self._fields_shown(state)):
            return _printable(written(state))
        told = _listed([(name, getattr(state, name)) for name in fields])
        return told if kind is type(self._start) else f"{kind.__name__} ({told})"

    def _fields_shown(self, state: Hashable) -> Sequence[str] | None:
        """The fields of the state's class. None if it has none, or has a `repr` of its own."""
        if (kind := type(state)) not in self._fields:
            usual = f"{kind.__name__}(", f"{kind.__qualname__}(", "<"
            self._fields[kind] = fields_of(kind) if written(state).startswith(usual) else None
        return self._fields[kind]

    @cached_property
    def _names(self) -> list[str]:
        """Those of a plain tuple's places, if each has one."""
        places = self._places if isinstance(self._places, tuple) else ()
        names = [name for name in places if isinstance(name, str) and name]
        return names if len(names) == len(places) else []

    @cached_property
    def _places(self) -> Pattern:
        """The names that `show` or `step` gives a state's places, as in `mine, pot = state`."""
        for function in filter(None, (self.script.show, self.script.step)):
            code = inspect.unwrap(function).__code__
            for node in ast.walk(ast.parse(self.game.code.text_of(code))):
                is_it = isinstance(node, ast.FunctionDef) and node.lineno == code.co_firstlineno
                for statement in getattr(node, "body", ()) if is_it else ():
                    match statement:
                        case ast.Assign([ast.Tuple() as target], ast.Name(name)):
                            if name in code.co_varnames[:1]:
                                return _pattern(target)
        return ""


def _pattern(target: ast.expr) -> Pattern:
    match target:
        case ast.Name(name):
            return name.strip("_")
        case ast.Tuple(items) if not any(isinstance(item, ast.Starred) for item in items):
            return tuple(map(_pattern, items))
    return ""


def _listed(fields: Iterable[tuple[str, Any]]) -> str:
    return _printable(", ".join([f"{spaced(name)}: {in_words(value)}" for name, value in fields]))


def _described(value: Any) -> str:
    """Not by its address, which would differ between runs."""
    return f"a {type(value).__name__}" if " at 0x" in shown(value) else shown(value)


def _printable(text: str) -> str:
    if text.isprintable():
        return str(text)
    lines = "\n".join(line.rstrip() for line in text.expandtabs().splitlines()).strip("\n")
    return CONTROLS.sub(lambda found: ascii(found[0])[1:-1], lines)


def _first_line(error: InputError) -> str:
    return str(error).partition("\n")[0]
