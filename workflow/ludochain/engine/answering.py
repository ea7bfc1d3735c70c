"""The call from dynamic code back into Python, on whichever thread has a question."""

import ctypes
import sys
import threading
from array import array
from collections import defaultdict
from collections.abc import Hashable
from concurrent.futures import CancelledError
from functools import cache

from ludochain.arrays import Ints
from ludochain.compiler import workspace as w
from ludochain.compiler.dynamic import layout as v
from ludochain.compiler.dynamic.questions import answered, common_questions
from ludochain.compiler.dynamic.translation import DynamicTranslation
from ludochain.compiler.obstacle import Obstacle

#: A line that has Python answer so many different questions is said to be slow.
MANY_QUESTIONS = 50_000

#: Past so many answers on one thread, Python alone is quicker if they outnumber the outcomes.
TRIAL_ANSWERS = 50_000

MOST_SHARED_BYTES = 20_000_000

SELDOM_REPEATS = (
    "a part of this line needs Python, for values that seldom repeat, so compiling saves no time. "
    "Use tuples in place of text, and loops in place of a library's calls"
)

CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * 3)
WORKSPACE = ctypes.c_int64 * v.JUMP


class Answerer:
    def __init__(self, unit: DynamicTranslation) -> None:
        self.unit = unit
        self._questions = [*common_questions(unit.codec, self.first_equal), *unit.questions]
        self._callback = CALLBACK(self._guarded)
        self.address = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        self._firsts: dict[Hashable, Hashable] = {}
        #: By its site: the hashes of the questions that each line has asked, up to the limit. So
        #: what is said of a line does not depend on the number of threads.
        self._asked: defaultdict[int, set[int]] = defaultdict(set)
        #: By the address of its workspace: why a question got no answer.
        self._refusals: dict[int, BaseException] = {}
        #: The first answers, by their questions, which saves working them out for each thread.
        self._shared: dict[bytes, array[int]] = {}
        self._shared_bytes = 0
        self._workspace_at = cache(_workspace_at)
        self.may_give_up = False
        self._busy: set[int] = set()
        self.first_equal(unit.source.start)

    def first_equal(self, state: Hashable) -> Hashable:
        return self._firsts.setdefault(self.unit.source.wrapped(state), state)

    def _guarded(self, address: int, entry: int, at: int) -> int:
        """Give the end of the answer, or else a fault less than zero. Nothing may be raised."""
        try:
            self._busy.add(threading.get_ident())
            try:
                return self._answer(self._workspace_at(address), entry, at)
            finally:
                self._busy.discard(threading.get_ident())
        except (Obstacle, KeyboardInterrupt, MemoryError) as refusal:
            self._refusals[address] = refusal
            return -w.Fault.REFUSED
        except BaseException:  # Python's engine runs the move again, and reports this error.
            return -w.Fault.ERROR

    def _answer(self, work: "memoryview[int]", entry: int, at: int) -> int:
        number, key = work[entry + 1], work[entry + 1 : at].tobytes()
        if number != v.Question.FIRST_EQUAL:
            self._count(work[v.SITE], hash(key))
            work[v.ANSWERED] += 1
        if self.may_give_up and work[v.ANSWERED] > max(TRIAL_ANSWERS, work[v.OUTCOMES_MADE]):
            site = max([*self._asked], key=lambda site: len(self._asked[site]))
            raise Obstacle(SELDOM_REPEATS, list(self.unit.sites)[site - 1])
        words = self._shared.get(key) or self._worked_out(key)
        if at + len(words) > w.SIZE:
            return -w.Fault.FULL
        work[at : at + len(words)] = words
        return at + len(words)

    def _worked_out(self, key: bytes) -> "array[int]":
        number, *given = array("q", key)
        question, at_once = self._questions[number], number in self.unit.read_at_once
        assert question
        words = array("q", answered(self.unit.codec, question, given, at_once))
        if words[0] & v.ITERATES and (name := self.unit.reads_changing.get(number)):
            raise Obstacle(f"this iterator reads {name}, which may change. Make it a tuple")
        if self._shared_bytes < MOST_SHARED_BYTES:
            self._shared[key] = words
            self._shared_bytes += sys.getsizeof(key) + sys.getsizeof(words)
        return words

    def _count(self, site: int, question: int) -> None:
        if site and len(asked := self._asked[site]) < MANY_QUESTIONS:
            asked.add(question)
            if len(asked) == MANY_QUESTIONS:
                print(f"ludochain: {self._slow(site)}", file=sys.stderr, flush=True)

    def _slow(self, site: int) -> str:
        what = (
            f"Python ran a part of this line for over {MANY_QUESTIONS:,} different values, which "
            "is slow. Give that part fewer values to depend on, or write it with loops."
        )
        return self.unit.source.blame(what, list(self.unit.sites)[site - 1], None).partition("\n")[
            0
        ]

    def remark(self) -> str:
        slow = [site for site, asked in self._asked.items() if len(asked) >= MANY_QUESTIONS]
        return " ".join(map(self._slow, sorted(slow)))

    def refusal(self, work: Ints) -> Obstacle:
        """Why the last question from this workspace got no answer."""
        if not isinstance(refusal := self._refusals[work.ctypes.data], Obstacle):
            raise refusal
        return refusal

    def interrupt(self) -> None:
        """End any answer that is being worked out, since that may be an endless loop."""
        for thread in list(self._busy):
            raising = ctypes.c_ulong(thread), ctypes.py_object(CancelledError)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(*raising)


def _workspace_at(address: int) -> "memoryview[int]":
    return memoryview(WORKSPACE.from_address(address)).cast("B").cast("q")
