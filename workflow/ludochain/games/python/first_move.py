"""Rules whose first move Python runs only once.

The estimate of a game's size opens that move, and so does the check of a large game's answer. In a
dice game it is often the widest, and can take Python longer than the whole game takes machine code.
"""

from collections.abc import Hashable, Iterable
from typing import Any

from ludochain.games.python.holders import Snapshot
from ludochain.games.python.listing import KeyedRulebook
from ludochain.games.python.spec import PythonGame
from ludochain.games.python.values import bare
from ludochain.model.names import written
from ludochain.model.rules import Call, Outcome
from ludochain.model.size import seems_larger

#: A move that turns out to have more outcomes than this is forgotten.
MOST_KEPT = 20_000


class FirstMoveKept(KeyedRulebook):
    """These rules keep the outcomes of the move from the start, and of the calls within it.

    They are not to be used after a fault, since the call that met it cannot be run again.
    """

    def __init__(self, game: PythonGame) -> None:
        super().__init__(game)
        self._start: Any = object()
        self._move: Iterable[Outcome[Hashable]] | None = None
        self._kept = 0
        #: Only the estimate needs keys. In the checks, compiled code says which calls are equal.
        self._needs_keys = True

    def seems_larger(self, transitions: int) -> bool:
        """Whether the game seems to have more. If not, the estimate may have met a fault."""
        found = seems_larger(self, transitions)
        self._needs_keys = False
        return found

    def start(self) -> Hashable:
        state = super().start()
        if self._move is None:
            self._start = bare(state)
        return state

    def step(self, state: Hashable) -> Iterable[Outcome[Hashable]]:
        # Rules can tell some equal states apart, such as 1 and True.
        is_start = bare(state) == self._start and written(bare(state)) == written(self._start)
        if not is_start or self._kept > MOST_KEPT:
            return super().step(state)
        if self._move is None:
            self._move = super().step(self._start)
        return self._move

    def _key_and_snapshot(self, call: Any, state: Hashable) -> tuple[Hashable, Snapshot]:
        if self._needs_keys:
            return super()._key_and_snapshot(call, state)
        return None, self.snapshots.of(call, state)

    def _call(self, state: Hashable, path: tuple[int, ...], call: Any) -> Call:
        once = super()._call(state, path, call)
        if state is not self._start:
            return once
        return Call(_KeptCall(self, once), once.key)

    def count_kept(self, outcomes: Iterable[Outcome[Hashable]]) -> None:
        self._kept += len(list(outcomes))
        if self._kept > MOST_KEPT:
            self._move = ()


class _KeptCall:
    """A call's outcomes, found once. To wrap each call in `functools.cache` is far slower."""

    __slots__ = "call", "found", "rules"

    def __init__(self, rules: FirstMoveKept, call: Call) -> None:
        self.rules, self.call = rules, call
        self.found: Iterable[Outcome[Hashable]] | None = None

    def __call__(self) -> Iterable[Outcome[Hashable]]:
        if self.found is None:
            self.found = self.call.outcomes()
            self.rules.count_kept(self.found)
        return self.found
