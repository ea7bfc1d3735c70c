"""The kernel that plays any chain from its start until it stops.

Many tokens move side by side in *lanes*, each part of a step in a loop of its own, which lets the
processor vectorise the draws and overlap the look-ups. A token that stops hands its lane on.
"""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Flags, Ints
from ludochain.compiled import compiled, hot
from ludochain.sampling.alias import (
    ONE,
    STOP_AT,
    TURNS,
    TURNS_AT,
    Alias,
    column_of,
    slot_in,
    state_of,
)
from ludochain.sampling.streams import GOLDEN, draw, mix

LANES = 248

# A turn can be endless, so tokens are cut off when none stops in this many moves a turn allowed.
MOVES_A_TURN = 100

# In place of a length. Both are larger than any, and a capped token may still win.
CAPPED = np.iinfo(np.int32).max - 1
STUCK = CAPPED + 1


class Course(NamedTuple):
    alias: Alias
    start: int
    finish: Flags
    key: np.uint64
    #: The steps between two sweeps for tokens that have stopped.
    stride: int


class Lanes(NamedTuple):
    token: Array
    stream: Array
    lead: Array
    turns_left: Ints
    #: Room for the values of one step, and for the list of lanes whose tokens have stopped.
    bits: Array
    slot: Array


@compiled
def play_tokens(
    course: Course, first: int, block: int, turns: Ints, ends: Ints, taken: Ints
) -> None:
    """Play the tokens numbered from `first`, each for at most its entry in `turns`.

    Leaves their lengths in `turns`, and counts where they stopped in `ends`. Each block of tokens
    counts the slots that it chose in a row of `taken`, unless the rows are empty.
    """
    words = np.empty((5, LANES), np.uint64)
    lanes = Lanes(words[0], words[1], words[2], np.empty(LANES, np.int64), words[3], words[4])
    patience = int(turns.max()) * MOVES_A_TURN
    for row in range(len(taken)):
        allowed = turns[row * block : (row + 1) * block]
        _play_block(course, lanes, first + row * block, allowed, patience, ends, taken[row])


@hot
def _play_block(
    course: Course, lanes: Lanes, first: int, turns: Ints, patience: int, ends: Ints, taken: Ints
) -> None:
    token, stream, lead, left, _, stopped = lanes
    entry, halted = course.alias.entry, course.alias.lead[-1]
    live = entered = min(LANES, len(turns))
    for lane in range(live):
        _enter(course, lanes, np.uint64(lane), first, lane, turns[lane])
    idle = state = 0
    while live:
        _advance(course, lanes, live, taken)
        count = np.uint64(0)
        for lane in range(live):
            stopped[count] = lane
            count += (lead[lane] >> STOP_AT) | np.uint64((lead[lane] == halted) | (idle > patience))
        idle = 0 if count else idle + course.stride
        while count:
            count -= ONE
            free = stopped[count]
            length = CAPPED
            if lead[free] >> STOP_AT and left[free] >= 0:
                state = state_of(entry, lead[free], state)
                ends[state] += 1
                length = turns[token[free]] - left[free] if course.finish[state] else STUCK
            turns[token[free]] = length
            if entered < len(turns):
                _enter(course, lanes, free, first, entered, turns[entered])
                entered += 1
            else:
                live -= 1
                token[free], stream[free] = token[live], stream[live]
                lead[free], left[free] = lead[live], left[live]


@hot
def _enter(
    course: Course, lanes: Lanes, lane: np.uint64, first: int, token: int, turns: int
) -> None:
    lanes.token[lane], lanes.turns_left[lane] = token, turns
    lanes.stream[lane] = draw(course.key, first + token)
    lanes.lead[lane] = course.alias.entry[course.start] if turns else course.alias.lead[-1]


@hot
def _advance(course: Course, lanes: Lanes, live: int, taken: Ints) -> None:
    _, stream, lead, left, bits, slot = lanes
    alias, halted = course.alias, course.alias.lead[-1]
    for _step in range(course.stride):
        for i in range(live):
            stream[i] += GOLDEN
            bits[i] = mix(stream[i])
            slot[i] = column_of(lead[i], bits[i])
        for i in range(live):
            slot[i] = chosen = slot_in(alias.threshold, alias.remainder, slot[i], bits[i])
            lead[i] = alias.lead[chosen]
        for i in range(live if len(taken) else 0):
            taken[slot[i]] += 1
        for i in range(live):
            left[i] -= np.int64(lead[i] >> TURNS_AT & TURNS)
            lead[i] = lead[i] if (left[i] > 0) | (lead[i] >> STOP_AT == ONE) else halted
