"""Nested calls that see what they would have seen when they were yielded.

A generator's body runs only when it is read. By then its caller has gone on, and may have changed a
list that it passed, or a variable that they share. Running each call at once would open every way
through a move, where a game that is played takes one.

So a *snapshot* notes what each mutable object among a call's arguments and closure holds, and that
is put back while the call runs. No object is copied, so each is still the one that the rules made.
"""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from gc import get_referents
from types import CellType, CodeType, FrameType, FunctionType, GeneratorType, ModuleType
from typing import Any

from ludochain.games.python.holders import Snapshot, contents_of, holds_data, put
from ludochain.games.python.reach import ATOMS, CACHED, WRAPPERS, Reach, is_users
from ludochain.model.bag import Bag

#: An argument with more parts than this is left out, once it is known to be a constant.
LARGE = 200
#: So many large tuples are remembered to hold nothing that can change.
MOST_IMMUTABLE = 1_000
#: What a generator refers to besides its arguments and its function.
_INERT = ATOMS | {CodeType, FrameType}
#: Nothing within a value of one of these types can change.
_FIXED = ATOMS | {Bag}


class Snapshots:
    def __init__(self, roots: list[Any]) -> None:
        """The `roots` are the rules' functions and parameters."""
        self._roots = roots
        #: By their `id`: the large constants, the large tuples, and all that the roots reach.
        self._constants: dict[int, Any] = {}
        self._immutable: dict[int, Any] = {}
        self._reached: dict[int, Any] = {}
        #: The parts of large arguments so far, and at how many the roots are to be asked again.
        self._work = self._due = 0

    def of(self, call: Any, state: Hashable) -> Snapshot:
        """The snapshot of a generator that has just been yielded. It is usually empty."""
        snapshot: Snapshot = []
        for value in _parts_of(call):
            if value is state or type(value) in _FIXED or _is_short_and_flat(value):
                continue
            if id(value) not in self._immutable:
                snapshot += self._of_value(value)
        return snapshot

    def for_policy(self, call: Any, state: Hashable) -> Any:
        """A generator that a policy can read at any later time."""
        snapshot = self.of(call, state)

        def outcomes() -> Iterator[Any]:
            with restored(snapshot, undo_the_call=True):
                found = [tuple(self._part(each, state) for each in outcome) for outcome in call]
            yield from found

        return outcomes() if snapshot else call

    def _part(self, part: Any, state: Hashable) -> Any:
        return self.for_policy(part, state) if type(part) is GeneratorType else part

    def _of_value(self, first: Any) -> Snapshot:
        snapshot, met, waiting, size = [], {}, [first], 0
        while waiting:
            value = waiting.pop()
            if type(value) in ATOMS or id(value) in met or id(value) in self._constants:
                continue
            met[id(value)] = value
            if type(value) is not tuple and holds_data(value):
                snapshot.append((value, contents := contents_of(value)))
                parts = contents.values
                size += len(contents.data) // 8
            else:
                parts = _parts_of(value)
            size += len(parts)
            if not ATOMS.issuperset(map(type, parts)):
                waiting += parts
        if size > LARGE and snapshot:
            self._note_constants(met, size)
        elif size > LARGE:
            if len(self._immutable) == MOST_IMMUTABLE:
                self._immutable.clear()
            self._immutable[id(first)] = first
        return snapshot

    def _note_constants(self, met: dict[int, Any], size: int) -> None:
        """A large table is taken for a constant if a global or a cache holds it."""
        self._work += size
        if self._work > self._due:
            # Caches fill as the game goes on. Asking ever less often keeps the cost in proportion.
            self._reached = _WithCaches(self._roots).values
            self._due = 2 * self._work + len(self._reached)
        self._constants |= {key: value for key, value in met.items() if key in self._reached}


class _WithCaches(Reach):
    def parts_of(self, value: Any) -> list[Any]:
        return get_referents(value) if type(value) is CACHED else super().parts_of(value)


@contextmanager
def restored(snapshot: Snapshot, undo_the_call: bool = False) -> Iterator[None]:
    """Put a snapshot back for a while. What the call itself changes stays, unless that is undone.

    It must be undone if the call's caller has yet to finish.
    """
    later: Snapshot = []
    try:
        for holder, contents in snapshot:
            if (held := put(holder, contents)) or undo_the_call:
                later.append((holder, held or contents))
        yield
    finally:
        for holder, contents in reversed(later):
            put(holder, contents)


def _is_short_and_flat(value: Any) -> bool:
    """Whether it is a tuple that plainly holds nothing mutable, such as a throw of dice."""
    return type(value) is tuple and len(value) <= LARGE and ATOMS.issuperset(map(type, value))


def _parts_of(value: Any) -> Any:
    """What a value that holds no data of its own refers to, leaving out the rules' globals."""
    kind = type(value)
    if kind is tuple:
        return value
    if kind is FunctionType:
        return value.__closure__ or ()
    if kind is GeneratorType:
        parts = []
        for each in get_referents(value):
            # The cells that it shares with its caller are those of its function.
            if type(each) is CellType:
                parts += get_referents(each)
            elif type(each) is FunctionType:
                parts += each.__closure__ or ()
            elif type(each) not in _INERT:
                parts.append(each)
        return parts
    if kind in _INERT or kind is CACHED or issubclass(kind, (type, ModuleType)):
        return ()
    if is_users(kind):
        return [getattr(value, "__dict__", None), *get_referents(value)]
    return get_referents(value) if kind.__module__ in WRAPPERS else ()
