"""Rules that are functions of the running program, as in a notebook, in place of a file's text.

They run as they are, with the program's own names and classes, so that they mean what they would
if the program called them. Whatever they change is put back afterwards. Each run then starts from
the same values, as that of a file does.
"""

import ast
import inspect
import linecache
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ludochain.games.python.holders import Names, Snapshot, contents_of, holds_data, put
from ludochain.games.python.reach import CACHED, Reach, codes_in, is_users
from ludochain.games.python.rewriting import hooks, rewritten
from ludochain.games.python.script import Code, Script, is_own_function, is_policy
from ludochain.model.rules import Choice, Line
from ludochain.model.sets import ORDERED, ordered_members, with_ordered_sets

#: Two threads must not run with the same names at once.
_RUNNING = threading.RLock()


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
    def __init__(self, names: dict[str, Any]) -> None:
        # It keeps no other name, which might be that of the program's last results.
        self.names = {k: v for k, v in names.items() if k in ("start", "step") or is_policy(k, v)}
        if is_own_function(names.get("show")):
            self.names["show"] = names["show"]
        self.reach = Reach(self.names.values())
        self.functions = list(filter(is_users, self.reach.of_type(FunctionType)))
        self.file = "the module"
        self.sources = {
            (file := each.__code__.co_filename): "".join(linecache.getlines(file, each.__globals__))
            for each in self.functions
        }
        played = Reach([self.names.get("step")])
        self.chooses = "Choice" in played.names or id(Choice) in played.values
        #: Each rewritten code object by its original. One whose text was edited since is absent.
        self._rewritten: dict[CodeType, CodeType] = {}
        for file in self.sources:
            # Python 3.11's parser can fail if two threads use it at once.
            with _RUNNING, suppress(SyntaxError, ValueError):
                self._rewritten |= self._rewritten_in(file)
        self._dropped: list[tuple[Any, Line]] = []
        #: While the rules run: each thing that they could change, and what it held at first.
        self._at_first: Snapshot = []

    def run(self, script: Script) -> dict[str, Any]:
        script.dropped = self._dropped
        return self.names

    def text_of(self, code: CodeType) -> str:
        known = code in self._rewritten or code in self._rewritten.values()
        return super().text_of(code) if known else ""

    @contextmanager
    def running(self) -> Iterator[None]:
        """Within this the functions are rewritten as those of a file are."""
        with _RUNNING:
            outer = self._at_first
            before = [(holder, contents_of(holder)) for holder in self._holders]
            try:
                self._at_first = self._prepared(before)
                yield
            finally:
                self.clear_stale_caches()
                self._at_first = outer
                for holder, contents in before:
                    put(holder, contents)

    def clear_stale_caches(self) -> bool:
        caches = [each for each in self.reach.of_type(CACHED) if each.cache_info().currsize]
        if not caches or all(contents_of(each).is_same(held) for each, held in self._at_first):
            return False
        for each in caches:
            each.cache_clear()
        return True

    @cached_property
    def _holders(self) -> list[Any]:
        reach, names = self.reach, [*self.reach.names, *hooks([])]
        modules = [each.__dict__ for each in reach.of_type(ModuleType) if is_users(each)]
        spaces = {id(each): each for each in (*modules, *(f.__globals__ for f in self.functions))}
        return [
            *(Names(space, names) for space in spaces.values()),
            *self.functions,
            *filter(is_users, reach.of_type(type)),
            *filter(holds_data, reach.values.values()),
        ]

    def _prepared(self, before: Snapshot) -> Snapshot:
        """Rewrite the functions and order the sets. Gives what the holders then hold."""
        self._dropped.clear()
        for function in self.functions:
            function.__globals__.update(hooks(self._dropped))
            function.__code__ = self._rewritten.get(function.__code__, function.__code__)
        for kind in filter(is_users, self.reach.of_type(type)):
            if getattr(kind, "__iter__", None) in (set.__iter__, frozenset.__iter__):
                kind.__iter__ = ordered_members
        has_sets = not ORDERED.keys().isdisjoint(map(type, self.reach.values.values()))
        made: dict[int, Any] = {}
        after = []
        for holder, contents in before:
            if isinstance(holder, Names | FunctionType | type):
                contents = contents_of(holder)
            if has_sets:
                keys, values = with_ordered_sets(
                    (tuple(contents.keys), tuple(contents.values)), made
                )
                put(holder, contents := contents._replace(keys=list(keys), values=list(values)))
            after.append((holder, contents))
        return after

    def _rewritten_in(self, file: str) -> dict[CodeType, CodeType]:
        text, own = self.sources[file], {each.__code__ for each in self.functions}
        generators = {f.__name__ for f in self.functions if inspect.isgeneratorfunction(f)}
        before, after = ast.parse(text, file).body, rewritten(file, {file: text}, generators).body
        found = dict(zip(_compiled(before, file), _compiled(after, file), strict=True))
        if any(code.co_filename == file and code not in found for code in own):
            # A notebook compiles each statement of a cell alone, which can give other code.
            for old, new in zip(before, after, strict=True):
                found |= zip(_compiled([old], file), _compiled([new], file), strict=True)
        return {old: new for old, new in found.items() if old in own}


def _compiled(statements: list[ast.stmt], file: str) -> Iterator[CodeType]:
    return codes_in(compile(ast.Module(statements, []), file, "exec", dont_inherit=True))


def _enclosed(function: FunctionType) -> dict[str, Any]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {name: value for name, cell in cells for value in contents_of(cell).values}
