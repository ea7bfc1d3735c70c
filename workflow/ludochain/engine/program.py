"""A game's compiled rules, as the engine's loops see them: entries that read and write rows."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from ludochain.arrays import Flags, Ints
from ludochain.compiler import workspace as w
from ludochain.compiler.obstacle import Obstacle
from ludochain.model.endings import Ending, number_of, numbered
from ludochain.model.rules import Line, PolicyFunction, Rules, RulesSource

if TYPE_CHECKING:
    from ludochain.engine.states import States, StateTable


class TextNumbers(Protocol):
    def number(self, text: str) -> int: ...

    def text(self, number: int) -> str: ...


class Program(ABC):
    """The policies are numbered from 1."""

    codec: TextNumbers
    #: Every event's name has a number under this.
    event_names: int
    #: The entries' addresses, with a row for each kind of node.
    entries: Ints
    #: The row of the first state.
    start: Ints
    #: For each kind of node, endings included, whether its outcomes depend on the move's state. A
    #: node that does not read the state has the same outcomes in every move.
    reads_state: Flags
    #: For each kind of call: where its row may hold the state, as `texts.py` says, and its recipe
    #: from `twin_calls.py`.
    state_offsets: Ints
    recipes: Ints

    def __init__(
        self,
        rules: Rules[Any],
        source: RulesSource,
        policies: Mapping[str, PolicyFunction],
        sites: Sequence[Line],
    ) -> None:
        self.rules, self.source, self.policies, self.sites = rules, source, policies, sites
        self._threads, self._aside = threading.local(), ThreadPoolExecutor(1)
        self._stopped = np.zeros(1, np.int64)

    @abstractmethod
    def new_workspace(self) -> Ints: ...

    @abstractmethod
    def state_words(self, states: Sequence[Hashable]) -> Ints:
        """The words of each state's row, without the first."""

    @abstractmethod
    def state_of(self, words: Sequence[int]) -> Hashable: ...

    @abstractmethod
    def label(self, row: Sequence[int]) -> Hashable: ...

    @abstractmethod
    def call_name(self, row: Sequence[int], state: Hashable) -> str: ...

    @abstractmethod
    def has_distinct_names(self, states: "States", rows: Ints) -> bool:
        """Whether it is sure, without naming them all, that no two of these have one name."""

    def name_pattern(self) -> str:
        """A format that names a state of whole numbers ten times as fast as decoding, if any."""
        return ""

    def numbering(self) -> Ints:
        """What must be stored with rows, for them to mean the same in another process."""
        return np.empty((0, 2), np.int64)

    def check_distinct(self, states: "States") -> None:  # noqa: B027
        """Raises `Obstacle` if Python would take two of these for one state."""

    def count_distinct(self, states: "States") -> int:
        """How many of these Python would take for different states."""
        return len(states)

    def as_listed(self, state: Hashable, table: "StateTable") -> Hashable:
        """A state that a user has written, in the form in which the table would hold it."""
        return state

    def remark(self) -> str:
        """What the note on the engine is to add, once the work is done."""
        return ""

    def obstacle(self, status: int, state: Hashable) -> Obstacle:
        """What a fault of the rules on this thread says."""
        site, fault = divmod(status, w.FAULTS)
        line = self.sites[site - 1] if site else None
        return Obstacle(w.EXPLANATIONS[w.Fault(fault)], line, (state,))

    @property
    def work(self) -> Ints:
        """This thread's workspace."""
        if not hasattr(self._threads, "work"):
            self._threads.work = self.new_workspace()
            self._threads.work[w.STOPPED] = self._stopped.ctypes.data
        return self._threads.work  # type: ignore[no-any-return]

    def run(self, kernel: Callable[..., int], *arguments: Any) -> int:
        """Call a kernel with this thread's workspace and the entries first, and give its status.

        Python acts on Ctrl-C only while the main thread is not in machine code. So that thread
        waits for another to make the call.
        """
        call = partial(self._call, kernel, self.work, self.entries, *arguments)
        if threading.current_thread() is threading.main_thread():
            return self._aside.submit(call).result()
        return call()

    def _call(self, kernel: Callable[..., int], *arguments: Any) -> int:
        status = kernel(*arguments)
        if self._stopped[0]:
            raise CancelledError
        return status

    def stop(self) -> None:
        """End the kernels that are running these rules on any thread, even in an endless loop."""
        self._stopped[0] = 1

    def row(self, offset: int) -> list[int]:
        """From this thread's workspace."""
        work = self.work
        return work[offset : offset + 1 + (work.item(offset) & w.LENGTH_MASK)].tolist()  # type: ignore[no-any-return]

    def state_rows(self, states: Sequence[Hashable]) -> Ints:
        playing = [self.source.start if isinstance(each, Ending) else each for each in states]
        rows = _rows(self.state_words(playing))
        for index, each in enumerate(states):
            if isinstance(each, Ending):
                rows[index, 0] = number_of(each) << w.KIND_SHIFT
        return rows

    def roots(self) -> Ints:
        """The rows of the states to number first."""
        if self.source.roots:
            return _rows(self.source.roots())
        return self.state_rows([*map(self.source.bare, dict.fromkeys(self.rules.roots()))])

    def state(self, row: Sequence[int]) -> Hashable:
        kind = row[0] >> w.KIND_SHIFT
        return self.state_of(row[1:]) if kind == w.PLAYING else numbered(kind)

    def states(self, rows: Ints) -> list[Hashable]:
        return [*map(self.state, rows.tolist())]


def _rows(words: Ints) -> Ints:
    return np.column_stack([np.full(len(words), words.shape[1]), words])
