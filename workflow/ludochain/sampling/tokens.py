"""The kernel that plays any chain from its start until it stops."""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Flags, Ints
from ludochain.compiled import compiled, hot
from ludochain.sampling.streams import draw
from ludochain.sampling.wheels import STOP_AT, TURNS, TURNS_AT, Lanes, Wheels, spin, state_of

# A turn can be endless, so tokens are cut off when none stops in this many moves a turn allowed.
MOVES_A_TURN = 100

# In place of a length. Both are larger than any, and a capped token may still win.
CAPPED = np.iinfo(np.int32).max - 1
STUCK = CAPPED + 1


class Course(NamedTuple):
    wheels: Wheels
    start: int
    finish: Flags
    key: np.uint64
    cap: int
    #: The steps between two sweeps for tokens that have stopped.
    stride: int


@compiled
def play_tokens(
    course: Course, lanes: Lanes, first: int, block: int, turns: Ints, ends: Ints, taken: Ints
) -> None:
    """Play the tokens numbered from `first`, each for at most its entry in `turns`.

    Leaves their lengths in `turns`, and counts where they stopped in `ends`. Each block of tokens
    counts its outcomes in a row of `taken`, unless the rows are empty.
    """
    token, left = np.empty(len(lanes.lead), np.uint32), np.empty(len(lanes.lead), np.int32)
    for row in range(len(taken)):
        allowed = turns[row * block : (row + 1) * block]
        _play_block(course, lanes, token, left, first + row * block, allowed, ends, taken[row])


@hot
def _play_block(
    course: Course,
    lanes: Lanes,
    token: Ints,
    left: Ints,
    first: int,
    turns: Ints,
    ends: Ints,
    taken: Ints,
) -> None:
    """A token that stops hands its lane to the next."""
    stream, lead, _, free = lanes
    start, halted = course.wheels.entry[course.start], course.wheels.entry[-1]
    live = vacant = min(len(lead), len(turns))
    entered = idle = 0
    for lane in range(live):
        free[lane] = lane
    while True:
        for place in range(vacant - 1, -1, -1):
            lane = free[place]
            if entered < len(turns):
                token[lane], left[lane] = entered, turns[entered]
                stream[lane] = draw(course.key, first + entered)
                lead[lane] = start if turns[entered] else halted
                entered += 1
            else:
                live -= 1
                token[lane], left[lane] = token[live], left[live]
                stream[lane], lead[lane] = stream[live], lead[live]
        if not live:
            return
        _advance(course, lanes, left, live, taken)
        for i in range(live if idle > course.cap * MOVES_A_TURN else 0):
            lead[i] = halted
        vacant = _stopped(lead, live, free)
        idle = 0 if vacant else idle + course.stride
        for place in range(vacant):
            lane, length = free[place], CAPPED
            if lead[lane] != halted and left[lane] >= 0:
                state = state_of(course.wheels, lead[lane])
                ends[state] += 1
                length = turns[token[lane]] - left[lane] if course.finish[state] else STUCK
            turns[token[lane]] = length


@hot
def _advance(course: Course, lanes: Lanes, left: Ints, live: int, taken: Ints) -> None:
    lead, halted = lanes.lead, course.wheels.entry[-1]
    for step in range(course.stride):
        spin(course.wheels, lanes, live, step, taken)
        for i in range(live):
            onward = lead[i]
            remaining = np.int32(left[i] - np.int32(onward >> TURNS_AT & TURNS))
            kept = (remaining > 0) | (np.int32(onward) < 0)  # The sign is the bit for stopping.
            left[i], lead[i] = remaining, onward if kept else halted


@hot
def _stopped(lead: Ints, live: int, found: Ints) -> int:
    """List the lanes to free. Each is written, then kept or not: no branch to guess wrong."""
    count = np.uint64(0)
    for i in range(live):
        found[count] = i
        count += np.uint64(lead[i] >> STOP_AT)
    return np.int64(count)  # type: ignore[return-value]
