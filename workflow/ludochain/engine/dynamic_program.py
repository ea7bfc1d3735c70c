"""Rules that are compiled as dynamic code, together with the Python that answers its questions."""

import ctypes
import inspect
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ludochain.arrays import Ints
from ludochain.compiler import workspace as w
from ludochain.compiler.dynamic import layout as v
from ludochain.compiler.dynamic.codec import NUMBERED
from ludochain.compiler.dynamic.linking import linked
from ludochain.compiler.dynamic.records import with_own_classes
from ludochain.compiler.dynamic.translation import DynamicTranslation
from ludochain.compiler.obstacle import Obstacle
from ludochain.engine import spelt_states
from ludochain.engine.answering import SELDOM_REPEATS, Answerer
from ludochain.engine.program import Program
from ludochain.engine.states import States, StateTable, numbers_of
from ludochain.engine.texts import NEVER
from ludochain.model.rules import PolicyFunction, Rules

#: The most words that a state may have.
WIDEST = 2_000
#: Rows get so many words more than a state needs, or half as many again, to save most new starts.
LEAST_GROWTH = 8
#: Calls are far more than their arguments are, so the texts of so many arguments are kept.
REMEMBERED_ARGUMENTS = 2**16
#: In a stored numbering, the first column says which of the codec's a digest is of, or else these.
WIDTH, LEFT_TO_PYTHON = -1, -2
#: A helper that stops for one of these may do well in Python.
PYTHONS_AFFAIR = w.Fault.READ_ONLY, w.Fault.READ_TWICE, w.Fault.IDENTITY, w.Fault.REFUSED

ENTRY = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 3)


class Outgrown(Obstacle):
    """The work must begin again, with a program that has other rows or leaves more to Python."""

    def __init__(self, successor: "DynamicProgram") -> None:
        super().__init__("the rules do what they did not when the game was solved")
        self.successor = successor


class DynamicProgram(Program):
    """A state is spelt in a row of a fixed `width`, with zeros after it.

    Equal states can be spelt differently, as 1 and True are. If the program `merges`, Python is
    asked for the first that it met of each such group. That depends on the order of the work, so
    rows that are to be stored are never merged.
    """

    event_names = v.EVENT_NAMES

    def __init__(self, unit: DynamicTranslation, width: int = 0, merges: bool = False) -> None:
        super().__init__(unit.rules, unit.source, unit.written, list(unit.sites))
        self.unit, self.codec = unit, unit.codec
        self.width, self.merges = width or len(unit.start), merges
        self.entries, self._generators, self._loader = linked(unit)
        self._arguments = [*map(unit.arguments, unit.generators)]
        self._answerer = Answerer(unit)
        self._told = lru_cache(REMEMBERED_ARGUMENTS)(partial(_argument_text, unit, self._arguments))
        self.start = self.state_rows([self.source.start])[0]
        kinds = w.FIRST_CALL + len(unit.generators)
        self.reads_state = np.ones(kinds, np.bool_)
        self.state_offsets = np.full(kinds, NEVER)
        self.recipes = np.zeros((kinds, 1, 2), np.int64)

    @classmethod
    def restored(
        cls, rules: Rules[Any], policies: Mapping[str, PolicyFunction], numbering: Ints
    ) -> "DynamicProgram":
        keys = range(LEFT_TO_PYTHON, len(NUMBERED))
        stored = {key: numbering[numbering[:, 0] == key, 1].tolist() for key in keys}
        numbered = [stored[key] for key in keys if key >= 0]
        unit = DynamicTranslation(rules, policies, numbered, stored[LEFT_TO_PYTHON])
        return cls(unit, stored[WIDTH][0])

    def numbering(self) -> Ints:
        numberings = enumerate(self.unit.codec.numberings)
        digests = [(key, digest) for key, each in numberings for digest in each.digests()]
        digests += [(LEFT_TO_PYTHON, key) for key in self.unit.left_to_python]
        return np.array([(WIDTH, self.width), *digests], np.int64)

    def new_workspace(self) -> Ints:
        """The constants are read into the end of it, after a table of their containers."""
        spelt, containers = self.unit.spelt_constants(), len(self.unit.codec.shared)
        # A dict's index has at most two words for each of the dict's.
        end = v.CONSTANTS + (2 + v.HEADER_SIZE) * containers + 3 * len(spelt)
        work = np.zeros(end + len(spelt), np.int64)
        work[end:] = spelt
        work[v.CURSOR], work[v.END], work[v.SHARED] = end, end, v.CONSTANTS
        work[w.NEXT_SCRATCH] = v.CONSTANTS + containers
        if ENTRY(self._loader)(None, None, work.ctypes.data):
            raise Obstacle("a constant is nested too deeply")
        work[v.NEXT_KEPT], work[v.PYTHON] = v.KEPT, self._answerer.address
        work[v.WIDTH], work[v.PLAYERS], work[v.MERGES] = self.width, self.rules.players, self.merges
        for number, arguments in enumerate(self._arguments):
            work[v.GENERATORS + number] = self._generators[number]
            usual = arguments.get(self.source.state_argument([*arguments, ""]), -1)
            work[v.STATE_PLACES + number] = usual
        return work

    def state_words(self, states: Sequence[Hashable]) -> Ints:
        """A state that is too wide, or that cannot be spelt, gets a row that no state has."""
        found = np.zeros((len(states), self.width), np.int64)
        for row, state in zip(found, states, strict=True):
            try:
                words = self.unit.codec.spelt(
                    self._answerer.first_equal(state) if self.merges else state
                )
            except Obstacle:
                words = [v.UNSET]
            row[: len(words)] = words if len(words) <= self.width else v.UNSET
        return found

    def state_of(self, words: Sequence[int]) -> Hashable:
        return self.unit.codec.read(words)  # type: ignore[no-any-return]

    def label(self, row: Sequence[int]) -> Hashable:
        return self.state_of(row[1:])

    def call_name(self, row: Sequence[int], state: Hashable) -> str:
        number, ends = (row[0] >> w.KIND_SHIFT) - w.FIRST_CALL, row[-(row[1] >> v.FORM_BITS) :]
        told = [
            self._told(number, name, *row[ends[index - 1] : ends[index]])
            for name, index in self._arguments[number].items()
        ]
        return f"{self.unit.generators[number].name}({', '.join(filter(None, told))})"

    def has_distinct_names(self, states: States, rows: Ints) -> bool:
        return spelt_states.have_distinct_names(self.unit.codec, rows)

    def check_distinct(self, states: States) -> None:
        if not self.merges and self.count_distinct(states) < len(states):
            raise Outgrown(DynamicProgram(self.unit, self.width, merges=True))

    def count_distinct(self, states: States) -> int:
        return spelt_states.count_distinct(self, self.unit.codec, states)

    def as_listed(self, state: Hashable, table: StateTable) -> Hashable:
        own = self.with_own_classes(state)
        if numbers_of(table, self.state_rows([own]))[0] >= 0:
            return own
        keys = table.keys[: table.size[0] * table.width].reshape(-1, table.width)
        return spelt_states.equal_to(self, self.unit.codec, States(table.fields, keys), own)

    def with_own_classes(self, state: Hashable) -> Hashable:
        """A state that a user has written, with each class replaced by the rules' of its name."""
        return with_own_classes(state, self._classes())  # type: ignore[no-any-return]

    def _classes(self) -> dict[str, type]:
        codec, names = self.unit.codec, inspect.unwrap(self.source.step).__globals__
        met = [*(kind for kind, _ in codec.records.values()), *map(type, codec.atoms.values())]
        return {each.__name__: each for each in (*names.values(), *met) if isinstance(each, type)}

    def yield_to_python(self) -> None:
        """From now on, stop with an `Obstacle` if Python alone would be quicker."""
        self._answerer.may_give_up = True

    def remark(self) -> str:
        return self._answerer.remark()

    def obstacle(self, status: int, state: Hashable) -> Obstacle:
        found, fault = super().obstacle(status, state), status % w.FAULTS
        helper = self.unit.helpers.get(found.line) if found.line else None
        if fault == w.Fault.LENGTH and (needed := int(self.work[v.NEEDED])) <= WIDEST:
            width = needed + max(LEAST_GROWTH, needed // 2)
            return Outgrown(DynamicProgram(self.unit, width, self.merges))
        if fault == w.Fault.REFUSED:
            refusal = self._answerer.refusal(self.work)
            found.what, found.line = refusal.what, refusal.line or found.line
        if helper is not None and fault in PYTHONS_AFFAIR and found.what != SELDOM_REPEATS:
            return self._leaving_to_python(helper, found)
        return found

    def _leaving_to_python(self, helper: int, found: Obstacle) -> Obstacle:
        left = [*self.unit.left_to_python, helper]
        try:
            unit = DynamicTranslation(self.rules, self.policies, self.unit.numbered, left)
        except Obstacle:
            return found
        return Outgrown(DynamicProgram(unit, self.width, self.merges))

    def stop(self) -> None:
        super().stop()
        self._answerer.interrupt()


def _argument_text(
    unit: DynamicTranslation, arguments: list[dict[str, int]], number: int, name: str, *words: int
) -> str:
    """One argument's part of a call's name, which is empty if the name leaves it out."""
    state = object()
    value = state if words[0] == v.THE_STATE else unit.codec.read(words)
    usual = unit.source.state_argument([*arguments[number]])
    return unit.source.call_name("", {usual: state, name: value}, state)[1:-1]
