"""Threads that open moves of one game, each with its own room."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self, TypeVar

from ludochain.engine.moves import Move
from ludochain.engine.program import Program

Task = TypeVar("Task")
Result = TypeVar("Result")


class Threads:
    def __init__(self, program: Program, number: int) -> None:
        self.program, self.number = program, number
        self._own = threading.local()
        self._executor = ThreadPoolExecutor(number)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type | None, *_: object) -> None:
        if failure:
            self.program.stop()
        self._executor.shutdown(cancel_futures=True)

    def map(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """In order, so that the first failure is the same whatever the number of threads."""
        every = list(tasks)
        return (
            map(work, every) if 1 in (len(every), self.number) else self._executor.map(work, every)
        )

    @property
    def move(self) -> Move:
        if not hasattr(self._own, "move"):
            self._own.move = Move.empty(self.program)
        return self._own.move  # type: ignore[no-any-return]

    def run(self, kernel: Callable[..., int], *arguments: Any, handled: int = 0) -> int:
        """Call it with the workspace, the entries and a `Move` first, until the move has room."""
        while True:
            status = self.program.run(kernel, self.move, *arguments)
            if status in (0, handled):
                return status
            self._own.move = self.move.after(status, self.program)
