"""Run a user's Python from the text kept in the game, and report failures at its own lines."""

import ast
import builtins
import inspect
import sys
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from ludochain.errors import InputError
from ludochain.games.python.parameters import can_be_written
from ludochain.games.python.reach import is_users
from ludochain.games.python.rewriting import generators_in, hooks, rewritten
from ludochain.games.python.untracked import MODULE_PREFIX, loading
from ludochain.model.names import shown
from ludochain.model.rules import Line

#: A line of the rules, or a function, which stands for its first line.
Where = Line | Callable[..., Any]


class Mistake(Exception):
    """Something wrong with what the rules gave, before its place is known."""


class Code(ABC):
    """Rules that are ready to be run."""

    #: What to call them, and the text of each file that they are written in.
    file: str
    sources: dict[str, str]
    #: Whether they use our `Choice`. Planning a run explores no state.
    chooses: bool

    @abstractmethod
    def run(self, script: "Script") -> dict[str, Any]:
        """Define the rules for this script, and give their names."""

    def clear_stale_caches(self) -> bool:
        """Empty the caches of earlier runs, if the rules have since changed a value of theirs.

        Says whether there were any.
        """
        return False

    def text_of(self, code: CodeType) -> str:
        """The text of the file that defines this function. Empty if that is not known."""
        return self.sources.get(code.co_filename, "")


class Written(Code):
    """The text of a file, and of the files beside it that it imports."""

    def __init__(self, file: str, source: str, beside: Mapping[str, str]) -> None:
        self.file, self.beside = file, beside
        self.sources = {f"{name}.py": text for name, text in beside.items()} | {file: source}
        self.chooses = _names_choice(*self.sources.values())
        self._compiled: dict[str, CodeType] = {}

    def run(self, script: "Script") -> dict[str, Any]:
        modules: dict[str, ModuleType] = {}

        def load(name: str, file: str) -> ModuleType:
            module = modules[name] = ModuleType(MODULE_PREFIX + name)
            added = hooks(script.dropped) | {"__import__": import_}
            vars(module).update(__builtins__=vars(builtins) | added, __file__=file)
            sys.modules[module.__name__] = module  # where dataclasses look for it
            exec(self._compile(file), vars(module))
            return module

        def import_(name: str, *details: Any, **named: Any) -> ModuleType:
            if name in self.beside:
                return modules.get(name) or load(name, f"{name}.py")
            return builtins.__import__(name, *details, **named)

        with loading():
            names = vars(load(Path(self.file).stem, self.file))
        script.modules = [module for module in modules.values() if vars(module) is not names]
        return names

    def _compile(self, file: str) -> CodeType:
        if file not in self._compiled:
            tree = rewritten(file, self.sources, generators_in(self.sources.values()))
            self._compiled[file] = compile(tree, file, "exec", dont_inherit=True)
        return self._compiled[file]


class Script:
    """One fresh run of the code, so that no global state passes from one variant to another."""

    def __init__(self, code: Code) -> None:
        self.file, self.sources = code.file, code.sources
        #: Values that the rules threw away, for the caller to judge and clear.
        self.dropped: list[tuple[Any, Line]] = []
        #: The files beside the rules that they imported as they loaded.
        self.modules: list[ModuleType] = []
        try:
            names = code.run(self)
        except (Exception, SystemExit) as error:
            raise self.failure(error) from error
        self.start, self.step = (self._function(names, name) for name in ("start", "step"))
        given = list(inspect.signature(self.step).parameters.values())
        if not given or given[0].kind > inspect.Parameter.POSITIONAL_OR_KEYWORD:
            raise self.fault(self.step, "step must take the state first.")
        #: What each function asks for besides the state.
        self.asks = {
            self.start: list(inspect.signature(self.start).parameters.values()),
            self.step: given[1:],
        }
        #: The functions whose second argument is named `choices`.
        self.policies = {
            name: each
            for name, each in names.items()
            if code.chooses and is_policy(name, each) and each not in self.asks
        }
        show = None if "show" in self.policies else names.get("show")
        #: What gives a state's text, and whether something that cannot has its name.
        self.show: Callable[..., Any] | None = show if is_own_function(show) else None
        self.has_other_show = show is not None and not self.show

    @property
    def roots(self) -> list[Any]:
        """All that the rules can reach is reached from these."""
        functions = self.start, self.step, self.show, *self.policies.values()
        return [*filter(None, functions), *self.modules]

    def _function(self, names: dict[str, Any], name: str) -> Callable[..., Any]:
        found: Callable[..., Any] | None = names.get(name)
        if found is None or not inspect.isfunction(inspect.unwrap(found)):
            raise InputError(
                f'{self.file} has no function "{name}". Rules define start() and step(state).'
            )
        return found

    def defaults(self) -> dict[str, Any]:
        """The parameters. Either function may declare one, and the other need only name it."""
        found: dict[str, Any] = {}
        asked = [(f, each) for f, every in self.asks.items() for each in every]
        offered = [(f, each) for f in self.policies.values() for each in arguments_of(f)]
        for function, each in asked + offered:
            if each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                raise self.fault(function, f"write {each} as plain parameters, such as goal=10.")
            if each.default is each.empty:
                continue
            if not can_be_written(each.default):
                raise self.fault(
                    function,
                    f"the default of {each.name} could not be written in a game file. Use a "
                    "number, text, True or False, or a tuple or dict of one kind of those.",
                )
            if repr(found.setdefault(each.name, each.default)) != repr(each.default):
                who = "start and step" if (function, each) in asked else "two functions"
                raise self.fault(function, f"{who} give {each.name} different defaults.")
        for function, each in asked:
            if each.name not in found:
                raise self.fault(function, f"the parameter {each.name} needs a default.")
        return found

    def fault(self, place: Where, what: str, *state: Any) -> InputError:
        """An error that quotes the line, and names the state, if one is given."""
        file, line = first_line(inspect.unwrap(place).__code__) if callable(place) else place
        lines = self.sources.get(file, "").split("\n")[line - 1 : line]
        quoted = "".join(f"\n    {each.strip()}" for each in lines if each)
        return InputError(f"{Path(file).name}, line {line}{_at(state)}: {what}{quoted}")

    def failure(self, error: BaseException, *state: Any) -> InputError:
        """The same for an exception, at the last line of the user's own in its traceback."""
        if isinstance(error, MemoryError):
            raise error  # Any line may be the one that finds the memory full.
        frames = traceback.walk_tb(error.__traceback__)
        places = [(frame.f_code.co_filename, line) for frame, line in frames]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 1))
        what = f"{type(error).__name__}: {error}".removesuffix(": ")
        if own := [place for place in places if place[0] in self.sources]:
            return self.fault(own[-1], what, *state)
        return InputError(f"{self.file}{_at(state)}: {what}")


def first_line(code: CodeType) -> Line:
    return code.co_filename, code.co_firstlineno


def _at(state: tuple[Any, ...]) -> str:
    return f", at state {shown(state[0])}" if state else ""


@lru_cache(maxsize=16)
def written(file: str, source: str, beside: tuple[tuple[str, str], ...]) -> Written:
    """The points of a sweep share one."""
    return Written(file, source, dict(beside))


def _names_choice(*sources: str) -> bool:
    """Whether the rules use our `Choice`, and not one of their own."""
    trees = [ast.parse(source) for source in sources if "Choice" in source]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    spellings = set()
    for node in nodes:
        for each in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            module, name = getattr(node, "module", None), each.asname or each.name
            if (module or each.name).partition(".")[0] == "ludochain":
                ours = module and each.name in ("Choice", "*")
                spellings.add((each.asname or "Choice") if ours else f"{name}.Choice")
    used = (node for node in nodes if isinstance(node, ast.Name | ast.Attribute))
    return any(ast.unparse(node) in spellings for node in used)


def is_own_function(value: Any) -> bool:
    """Whether it is a function that the user wrote, and not a library's."""
    return callable(value) and inspect.isfunction(own := inspect.unwrap(value)) and is_users(own)


def is_policy(name: str, value: object) -> bool:
    if name.startswith("_") or not callable(value) or isinstance(value, type):
        return False
    if not inspect.isfunction(inspect.unwrap(value)):
        return False
    second = list(inspect.signature(value).parameters)[1:2]
    return second == ["choices"] and not inspect.isgeneratorfunction(value)


def arguments_of(policy: Callable[..., Any]) -> list[inspect.Parameter]:
    """Those after the state and the choices."""
    return list(inspect.signature(policy).parameters.values())[2:]
