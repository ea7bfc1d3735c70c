"""Rules that are functions of the running program, as in a notebook, in place of a file's text."""

import inspect
import linecache
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ludochain.games.python.rewriting import rewritten
from ludochain.games.python.script import Code, Script, is_policy
from ludochain.model.rules import Choice


def keys_of(given: object, keys: Mapping[str, Any]) -> dict[str, Any] | None:
    """The keys of the game whose `step` or module is given. Policies are replaced by names."""
    keys = dict(keys)
    if isinstance(given, ModuleType):
        names = dict(vars(given))
    elif callable(given) and inspect.isfunction(step := inspect.unwrap(given)):
        names = step.__globals__ | _enclosed(step) | {"step": given}
        if "start" in keys:
            start = keys.pop("start")
            names["start"] = start if callable(start) else lambda: start
    else:
        return None
    if "policy" in keys:
        keys["policy"] = _named(keys["policy"], names)
    return {"source": Defined(names)} | keys


def _named(policy: Any, names: dict[str, Any]) -> Any:
    if isinstance(policy, Mapping):
        return {key: _named(value, names) for key, value in policy.items()}
    if isinstance(policy, list | tuple):
        return [_named(each, names) for each in policy]
    if not callable(policy):
        return policy
    name = getattr(policy, "__name__", "").strip("<_>")
    if not is_policy(name, policy):
        raise ValueError('policy: a policy is a function whose second argument is named "choices".')
    while names.setdefault(name, policy) is not policy:
        name += "_"
    return name


class Defined(Code):
    """It keeps the names as they were at the call, so later edits in a notebook change nothing."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.names = names
        roots = [v for k, v in names.items() if k in ("start", "step") or is_policy(k, v)]
        self.functions = list(_reached(roots, {}))
        self.file = "the module"
        self.sources = {
            (file := each.__code__.co_filename): "".join(linecache.getlines(file, each.__globals__))
            for each in self.functions
        }
        played = _reached([names.get("step")], {})
        self.chooses = any(
            "Choice" in _names(each.__code__) or any(value is Choice for value in _used(each))
            for each in played
        )
        self._globals = {id(each.__globals__): dict(each.__globals__) for each in self.functions}
        self._generators = {f.__name__ for f in self.functions if inspect.isgeneratorfunction(f)}
        self._rewritten = cache(self._rewritten_code)

    def run(self, script: Script) -> dict[str, Any]:
        """Copies of the functions, rewritten as a file would be, with names of their own."""
        spaces = {key: names | script.hooks for key, names in self._globals.items()}
        copies = {
            id(each): self._copy(each, spaces[id(each.__globals__)]) for each in self.functions
        }
        for space in spaces.values():
            space |= {name: copies[id(v)] for name, v in space.items() if id(v) in copies}
        script.defined += [value for each in self.functions for value in _used(each)]
        return {name: copies.get(id(value), value) for name, value in self.names.items()}

    def text_of(self, code: CodeType) -> str:
        known = self._rewritten(code.co_filename) if code.co_filename in self.sources else {}
        return super().text_of(code) if code in known or code in known.values() else ""

    def _copy(self, function: FunctionType, names: dict[str, Any]) -> Callable[..., Any]:
        code = self._rewritten(function.__code__.co_filename).get(function.__code__)
        details = function.__name__, function.__defaults__, function.__closure__
        copy = FunctionType(code or function.__code__, names, *details)
        copy.__kwdefaults__, copy.__dict__ = function.__kwdefaults__, function.__dict__
        return copy

    def _rewritten_code(self, file: str) -> dict[CodeType, CodeType]:
        """Each rewritten code object by its original. One whose text was edited since is absent."""
        with suppress(SyntaxError, ValueError):
            sources = {file: self.sources[file]}
            before = compile(sources[file], file, "exec", dont_inherit=True)
            after = compile(rewritten(file, sources, self._generators), file, "exec", 0, True)
            return dict(zip(_codes(before), _codes(after), strict=True))
        return {}


def _reached(values: list[Any], seen: dict[int, Any]) -> Iterator[FunctionType]:
    """The user's own functions among these, and those that they name."""
    for value in values:
        if id(value) in seen or not _is_users(value):
            continue
        seen[id(value)] = value
        if isinstance(value, FunctionType):
            yield value
            yield from _reached(_used(value), seen)
        else:
            yield from _reached(list(getattr(value, "__dict__", {}).values()), seen)


def _is_users(value: Any) -> bool:
    if not (callable(value) or isinstance(value, ModuleType)):
        return False
    module = value if isinstance(value, ModuleType) else inspect.getmodule(value)
    package = getattr(module, "__name__", "").partition(".")[0]
    installed = "-packages" in (getattr(module, "__file__", None) or "") and package != "__main__"
    return not (installed or package in sys.stdlib_module_names or package == "ludochain")


def _used(function: FunctionType) -> list[Any]:
    named = [function.__globals__.get(name) for name in _names(function.__code__)]
    return [*named, *_enclosed(function).values()]


def _enclosed(function: FunctionType) -> dict[str, Any]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    found = {}
    for name, cell in cells:
        with suppress(ValueError):  # not yet assigned
            found[name] = cell.cell_contents
    return found


def _names(code: CodeType) -> list[str]:
    return [name for each in _codes(code) for name in each.co_names]


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)
