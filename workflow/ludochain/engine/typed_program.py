"""Rules in which every value has a fixed type, together with the data that they read."""

import inspect
from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import inf
from typing import Any

import numpy as np

from ludochain.arrays import Flags, Ints
from ludochain.compiler import workspace as w
from ludochain.compiler.machine_code import machine_code
from ludochain.compiler.scope import Generator
from ludochain.compiler.shapes import Codec, Fixed, Shape
from ludochain.compiler.translation import Translation
from ludochain.compiler.values import named_tuple
from ludochain.engine.program import Program
from ludochain.engine.states import States
from ludochain.engine.texts import state_offsets
from ludochain.engine.twin_calls import recipes
from ludochain.model.endings import ENDINGS
from ludochain.model.names import NAME_LENGTH


class TypedProgram(Program):
    """Raises `Obstacle`."""

    codec: Codec

    def __init__(self, unit: Translation) -> None:
        super().__init__(unit.rules, unit.source, unit.written, list(unit.sites))
        self.unit, self.codec = unit, unit.codec
        self.rows, self.entries, _ = machine_code(unit)
        self._data = [self.codec.encoded(shape, [value]) for shape, value in unit.data]
        self._addresses = np.array([each.ctypes.data for each in self._data], np.int64)
        self.start = self.state_rows([self.source.start])[0]
        self.event_names, self.reads_state = len(self.codec.numbers), self._readers()
        self.state_offsets, self.recipes = state_offsets(self), recipes(self)

    def new_workspace(self) -> Ints:
        work = np.empty(w.SIZE, np.int64)
        work[w.CONSTANTS] = self._addresses.ctypes.data
        return work

    def state_words(self, states: Sequence[Hashable]) -> Ints:
        return self.codec.encoded(self.unit.state, states)

    def state_of(self, words: Sequence[int]) -> Hashable:
        return self.codec.decoded(self.unit.state, iter(words))  # type: ignore[no-any-return]

    def states(self, rows: Ints) -> list[Hashable]:
        """States of whole numbers are made a column at a time, which is several times as fast."""
        if not _is_whole(self.unit.state):
            return super().states(rows)
        columns = iter(rows[:, 1:].T.tolist())

        def made(shape: Shape) -> Iterable[Any]:
            if not isinstance(shape, Fixed):
                return next(columns)  # type: ignore[no-any-return]
            parts = [*map(made, shape.parts)]
            tuples = zip(*parts, strict=True) if parts else [()] * len(rows)
            return map(self.codec.classes[shape.name]._make, tuples) if shape.name else tuples

        states = list(made(self.unit.state))
        for ended in np.flatnonzero(rows[:, 0] >> w.KIND_SHIFT != w.PLAYING).tolist():
            states[ended] = self.state(rows[ended].tolist())
        return states

    def label(self, row: Sequence[int]) -> Hashable:
        return self.codec.decoded(self.rows.labels[row[0] >> w.KIND_SHIFT], iter(row[1:]))  # type: ignore[no-any-return]

    def generator(self, kind: int) -> Generator:
        return self.unit.generators[self.rows.calls[kind - w.FIRST_CALL][0]]

    def parameters(self, kind: int) -> list[str]:
        """The names of a nested call's arguments."""
        return list(inspect.signature(self.generator(kind).function).parameters)

    def call_name(self, row: Sequence[int], state: Hashable) -> str:
        generator = self.generator(kind := row[0] >> w.KIND_SHIFT)
        given = self.codec.decoded(self.rows.calls[kind - w.FIRST_CALL][1], iter(row[1:]))
        arguments = dict(zip(self.parameters(kind), given, strict=True))
        arguments |= dict.fromkeys(generator.carried, state)
        return self.source.call_name(generator.function.__name__, arguments, state)

    def has_distinct_names(self, states: States, rows: Ints) -> bool:
        least, most, _ = states.extent()
        return _longest_name(self, self.unit.state, zip(least, most, strict=True)) <= NAME_LENGTH

    def name_pattern(self) -> str:
        if not _is_whole(self.unit.state):
            return ""
        return repr(self.state_of([-1] * (len(self.start) - 1))).replace("-1", "%d")

    def _readers(self) -> Flags:
        found, unit = np.ones(w.FIRST_CALL + len(self.rows.calls), np.bool_), self.unit
        for kind, (name, _) in enumerate(self.rows.calls, w.FIRST_CALL):
            found[kind] = bool(unit.delegated(name) & unit.readers)
        return found


def _is_whole(shape: Shape) -> bool:
    return all(map(_is_whole, shape.parts)) if isinstance(shape, Fixed) else shape == "int"


def _longest_name(program: TypedProgram, shape: Shape, ends: Iterator[tuple[int, int]]) -> float:
    """Given the least and greatest of each word. Infinite if two names might be the same."""
    if isinstance(shape, Fixed):
        if shape.name:
            plain = named_tuple(shape.name, shape.fields)
            if program.codec.classes[shape.name].__repr__.__code__ != plain.__repr__.__code__:
                return inf
        marks = len(shape.name) + sum(len(name) + 1 for name in shape.fields) + 2 * len(shape.parts)
        return marks + 1 + sum(_longest_name(program, part, ends) for part in shape.parts)
    least, most = next(ends)
    if shape == "str":
        found = [*map(program.codec.text, range(least, most + 1))]
        plain_text = all(
            text.isprintable() and text.partition("(")[0] not in ENDINGS for text in found
        )
        return max(map(len, map(repr, found))) if plain_text else inf
    return {"int": max(len(str(least)), len(str(most))), "bool": 5, "float": 24}[str(shape)]
