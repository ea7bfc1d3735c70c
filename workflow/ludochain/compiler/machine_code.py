"""Compiles a translation with numba, once: the machine code is kept in memory and on disk.

An *entry* is a function of the workspace alone. It runs one kind of node, or one policy there.
The engine calls entries by their addresses, so its own loops are compiled once for all games.
"""

import inspect
import pickle
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaError, NumbaWarning
from numba.core.registry import cpu_target

from ludochain.arrays import Ints
from ludochain.compiled import cache_folder, called_by_address, inlined
from ludochain.compiler import endings, sequences, workspace  # noqa: F401  (they define operations)
from ludochain.compiler.obstacle import Obstacle
from ludochain.compiler.outcomes import ROWS, Rows
from ludochain.compiler.scope import THE_STATE
from ludochain.compiler.translation import Translation
from ludochain.compiler.values import OPERATIONS, named_tuple, type_of
from ludochain.fingerprint import digest, imports_digest

FILE = "<translated>"
SIGNATURE = (numba.types.CPointer(numba.int64),)

#: By the kind of node, then 0 for the node itself or else the number of a policy from 1.
Entries = dict[tuple[int, int], tuple[str, Any]]


class MachineCode(NamedTuple):
    rows: Rows
    #: The entries' addresses, with a row for each kind of node.
    addresses: Ints
    #: What holds the code in memory.
    libraries: list[Any]


_loaded: dict[str, MachineCode] = {}


def machine_code(unit: Translation) -> MachineCode:
    """Raises `Obstacle`."""
    parts = (
        unit.lines,
        unit.names,
        unit.state,
        unit.step,
        [*unit.policies.values()],
    )
    key = digest(repr(parts))
    with global_compiler_lock:
        if key not in _loaded:
            _loaded[key] = _stored(key) or _compiled(unit, key)
        return _loaded[key]


def _linked(rows: Rows, entries: Entries) -> MachineCode:
    addresses = np.zeros(np.max(list(entries), axis=0) + 1, np.int64)
    for index, (name, library) in entries.items():
        addresses[index] = library.get_pointer_to_function(name)
    return MachineCode(rows, addresses, [library for _, library in entries.values()])


@cache
def _folder() -> Path | None:
    return cache_folder(imports_digest(__name__))


def _stored(key: str) -> MachineCode | None:
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        if folder := _folder():
            if not (stored := pickle.loads((folder / key).read_bytes())):
                raise Obstacle("the rules are not typed code")
            rows, entries = stored
            cpu_target.target_context.refresh()
            load = cpu_target.target_context.codegen().unserialize_library
            return _linked(rows, {at: (name, load(code)) for at, (name, code) in entries.items()})
    return None


def _store(key: str, found: object) -> None:
    with suppress(OSError):
        if folder := _folder():
            with NamedTemporaryFile(dir=folder, delete=False) as file:
                pickle.dump(found, file)
            Path(file.name).replace(folder / key)


def _compiled(unit: Translation, key: str) -> MachineCode:
    token = ROWS.set(rows := Rows())
    try:
        with warnings.catch_warnings(action="ignore", category=NumbaWarning):
            entries = _Compiler(unit, key, rows).entries()
    except Exception as error:  # Whatever goes wrong, dynamic code takes over.
        if isinstance(error, NumbaError | Obstacle):
            _store(key, None)  # The next process need not wait to find that out.
        raise Obstacle(f"the rules are not typed code: {error}") from error
    finally:
        ROWS.reset(token)
    kept = {at: (name, each.serialize_using_object_code()) for at, (name, each) in entries.items()}
    _store(key, (rows, kept))
    return _linked(rows, entries)


class _Compiler:
    def __init__(self, unit: Translation, key: str, rows: Rows) -> None:
        self.unit, self.rows, self.count = unit, rows, 0
        # The module's name keeps its symbols apart from those of other rules.
        self.names: dict[str, Any] = {"__name__": f"rules_{key}", "STATE": type_of(unit.state)}
        makers: dict[str, Any] = {"int": np.int64, "bool": np.bool_, "float": np.float64}
        makers |= {"shape": type_of, "class": lambda value: named_tuple(*value)}
        self.names |= OPERATIONS | {name: makers[k](v) for (k, v), name in unit.names.items()}
        exec(compile("\n".join(unit.lines), FILE, "exec"), self.names)
        self.names |= {name: inlined(self.names[name]) for name in unit.translated.values()}

    def entries(self) -> Entries:
        step, given, _ = self.unit.step
        found = {(workspace.PLAYING, 0): self._entry(step, [THE_STATE, *given.values()])}
        found |= self._policies(workspace.PLAYING, step, {})
        # Compiling one kind of call can add others to this list.
        for kind, (function, shape) in enumerate(self.rows.calls, workspace.FIRST_CALL):
            names = inspect.signature(self.unit.generators[function].function).parameters
            row = f"row_at({self._type(shape)}, {workspace.NODE})"
            arguments = {name: f"{row}[{index}]" for index, name in enumerate(names)}
            found[kind, 0] = self._entry(function, list(arguments.values()))
            carried = dict.fromkeys(self.unit.generators[function].carried, THE_STATE)
            found |= self._policies(kind, function, arguments | carried)
        return found

    def _policies(self, kind: int, function: str, arguments: dict[str, str]) -> Entries:
        offered = set[int]().union(
            *(self.rows.offered[each] for each in self.unit.delegated(function))
        )
        if not offered or not self.unit.policies:
            return {}
        if len(offered) > 1:
            raise Obstacle("a policy is given labels of several types")
        first = THE_STATE, f"labels({self._type(self.rows.labels[offered.pop()])})"
        found: Entries = {}
        for number, (policy, settings, looks_at) in enumerate(self.unit.policies.values(), 1):
            seen = {key: arguments[key] for key in looks_at if key in arguments}
            found[kind, number] = self._entry(policy, [*first, *(settings | seen).values()])
        return found

    def _type(self, shape: Any) -> str:
        self.count += 1
        self.names[name := f"type{self.count}"] = type_of(shape)
        return name

    def _entry(self, function: str, arguments: list[str]) -> tuple[str, Any]:
        self.count += 1
        name = f"entry{self.count}"
        call = f"{function}({', '.join(['work', *arguments])})"
        exec(f"def {name}(work): unless_stopped(); {call}", self.names)
        (entry := called_by_address(self.names[name])).compile(SIGNATURE)
        result = entry.overloads[SIGNATURE]
        return result.fndesc.llvm_func_name, result.library
