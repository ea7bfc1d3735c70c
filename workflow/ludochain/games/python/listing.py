"""A user's rules for the explorer, with the checks that only listing all the states needs."""

import gc
import sys
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any

from ludochain.errors import InputError
from ludochain.games.python.call_keys import CallKeys
from ludochain.games.python.holders import Snapshot
from ludochain.games.python.rulebook import Rulebook
from ludochain.games.python.script import Mistake
from ludochain.games.python.snapshots import restored
from ludochain.games.python.spec import PythonGame
from ludochain.games.python.values import bare
from ludochain.model.capacity import NEGLIGIBLE_BYTES, Memory
from ludochain.model.explore import explore
from ludochain.model.rules import Call, Offer, Outcome
from ludochain.model.unlisted import TooLarge

# One state in so many is looked at more closely.
SAMPLED = 64
CALLS_COMPARED = 100
#: So is each of the first states, until their moves have had so many outcomes.
OUTCOMES_COMPARED = 3_000
#: In such a move, so many calls at each of so many depths are run as soon as they are yielded.
CALLS_AT_ONCE, DEPTHS_AT_ONCE = 25, 4
STATE_BYTES = 5_000
BYTES_ALWAYS_ALLOWED = 500_000_000


class KeyedRulebook(Rulebook):
    """Its nested calls have keys, so that equal ones are run once."""

    @cached_property
    def keys(self) -> CallKeys:
        return CallKeys(self.snapshots)

    def _key_and_snapshot(self, call: Any, state: Hashable) -> tuple[Hashable, Snapshot]:
        return self.keys.of(call, state)


class Listing(KeyedRulebook):
    seen = held = checked = compared = 0
    #: While a move is run early: how many calls at each depth have been run at once.
    early: Counter[int] | None = None
    #: An estimate of the game's size passes over faults, and the listing might not meet this again.
    unrepeatable: InputError | None = None

    @cached_property
    def memory(self) -> Memory:
        return Memory()

    def step(self, state: Hashable) -> Iterable[Outcome[Hashable]]:
        if self.unrepeatable:
            raise self.unrepeatable
        unused = None
        if self.seen < SAMPLED or not self.seen % SAMPLED:
            if self.compared < OUTCOMES_COMPARED or not self.seen % SAMPLED:
                try:
                    unused = self._check_repeatable(state)
                except InputError as fault:
                    self.unrepeatable = fault
                    raise
            self._check_memory(state)
        self.seen += 1
        return unused or super().step(state)

    def _call(self, state: Hashable, path: tuple[int, ...], call: Any) -> Call:
        depth = len(path)
        if self.early is None or depth > DEPTHS_AT_ONCE or self.early[depth] == CALLS_AT_ONCE:
            return super()._call(state, path, call)
        self.early[depth] += 1
        with restored(self.snapshots.of(call, state), undo_the_call=True):
            outcomes = self._outcomes(state, path, call)
        return Call(lambda: outcomes)

    def _check_repeatable(self, state: Hashable) -> Iterable[Outcome[Hashable]] | None:
        """Rules that use randomness or keep state between calls would give a meaningless model.

        So would a nested call that reads a global which its caller goes on to change, since globals
        are in no snapshot. Such a call gives other outcomes if it is run as soon as it is yielded.

        It gives the move's outcomes if they can be used again: chances with no nested call.
        """
        self.early = Counter()
        once = _opened(super().step(state))
        self.early = None
        twice = _opened(outcomes := super().step(state))
        self.compared += len(once[0])
        if once[0] != twice[0] and twice[0] == _opened(super().step(state))[0]:
            raise self.script.fault(
                self.script.step,
                "a nested call reads something, such as a global, that changes after the call is "
                "yielded. Pass it the values that it needs, in a tuple or a list.",
                bare(state),
            )
        if once[0] != twice[0]:
            raise self.script.fault(
                self.script.step,
                "step gave different outcomes when asked twice. They must follow from the state "
                "and the parameters alone, and equal states must compare equal.",
                bare(state),
            )
        for first, second in zip(once[1], twice[1], strict=True):
            if self.chooser and first != second:
                self.chooser.check_repeatable(state, first, second)
        is_plain = type(outcomes) is list and not any(type(each[1]) is Call for each in outcomes)
        return outcomes if is_plain else None

    def _check_memory(self, state: Hashable) -> None:
        """The states themselves may grow without end, as a whole history would."""
        self.held += _bytes(state) * (1 if self.seen < SAMPLED else SAMPLED)
        if self.held > (most := max(BYTES_ALWAYS_ALLOWED, STATE_BYTES * self.max_states)):
            raise TooLarge(
                f"the game's states take more than {most // 10**6:,} MB. A higher max_states "
                "raises the limit."
            )
        if self.held > self.checked + NEGLIGIBLE_BYTES:
            self.checked = self.held
            # The count is too rough to refuse on, so what the listing has really taken decides.
            self.memory.require(NEGLIGIBLE_BYTES, f"{self.seen:,} states")


def first_choice(game: PythonGame, what: str) -> InputError:
    """A fault, told at the first state and line where the rules offer a choice."""

    class Blaming(Listing):
        def _label(self, *_: Any) -> Hashable:
            raise Mistake(what)

    try:
        explore(Blaming(game))
    except InputError as error:
        return error
    except TooLarge:
        pass
    return InputError(what)


def _opened(first: Iterable[Outcome[Hashable]]) -> tuple[list[Any], list[Any]]:
    """The outcomes of a move and its first nested calls, and the policies' answers there."""
    nodes, answers = [first], []
    seen: list[Any] = []
    for outcomes in nodes:
        if isinstance(outcomes, Offer):
            answers.append(outcomes.policies)
            seen.append(outcomes.labels)
        for weight, after, *rest in outcomes:
            if isinstance(after, Call) and len(nodes) < CALLS_COMPARED:
                nodes.append(after.outcomes())
            seen.append((weight, Call if isinstance(after, Call) else after, *rest))
    return seen, answers


def _bytes(state: object, depth: int = 3) -> int:
    """Roughly, since parts that states share are counted for each."""
    if isinstance(state, type) or (type(state) is int and abs(state) < 256):
        return 0
    parts = gc.get_referents(state) if depth else ()
    return sys.getsizeof(state) + sum(_bytes(part, depth - 1) for part in parts)
