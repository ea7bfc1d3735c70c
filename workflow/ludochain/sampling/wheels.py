"""Wheels of fortune: most moves for 16 random bits and one look-up, and still exactly fair.

Each state has a wheel of equal *cells*. A move gets as many whole cells as its chance fills. The
few cells left over are undecided, and send the choice to an alias table of the fractions that did
not fill a cell. In a large chain a wheel is one undecided cell, and the alias table does it all.

Many walkers move side by side in *lanes*, each part of a step in a loop of its own, which lets the
processor vectorise the draws and overlap the look-ups.
"""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Flags, Ints
from ludochain.compiled import hot
from ludochain.sampling.alias import Alias, alias_table, pick
from ludochain.sampling.streams import GOLDEN, draw, mix

UNDECIDED = 0xFFFF
CELLS_A_MOVE = 128
MOST_CELL_BITS = 12
MOST_CELLS = 1 << 19

# An outcome's *lead* packs what follows it. From the lowest bit: the next state's first cell
# (26 bits), the turns that pass (5), and whether to stop there.
CELL = np.uint32((1 << 26) - 1)
TURNS_AT = np.uint32(26)
TURNS = np.uint32(31)
STOP_AT = np.uint32(31)


class Wheels(NamedTuple):
    cell: Array
    bits: int
    alias: Alias
    #: By outcome: the chain's move, or -1 for standing still; the state entered; the lead.
    move: Ints
    enters: Ints
    lead: Array
    #: The lead into each state, and last into one more, where a walker with no turns left waits.
    entry: Array


class Lanes(NamedTuple):
    stream: Array
    lead: Array
    word: Array
    outcome: Array


def lanes_for(walkers: int) -> Lanes:
    return Lanes(*(np.empty(walkers, kind) for kind in (np.uint64, np.uint32) * 2))


def wheels_of(first: Ints, target: Ints, weight: Ints, turns: Array, stop: Flags) -> Wheels:
    """From a chain's moves and their turns. A finish, and any state to stop at, leads to itself."""
    moves, stop = np.append(np.diff(first), 0), np.append(stop, True)
    still = stop | (moves == 0)
    outcomes = np.where(still, 1, moves)
    starts = np.append(0, np.cumsum(outcomes))
    origin = np.repeat(np.arange(len(still)), outcomes)
    move = np.where(still[origin], -1, np.arange(starts[-1]) + (first - starts[:-1])[origin])
    enters = np.where(move < 0, origin, np.append(target, 0)[move])
    weight = np.append(weight, 1)[move]
    total = np.add.reduceat(weight, starts[:-1])
    bits = _cell_bits(outcomes, total)
    whole, left_over = np.divmod(weight << bits, total[origin])
    cell = np.full(len(still) << bits, UNDECIDED, np.uint16)
    if bits:
        filled = np.add.reduceat(whole, starts[:-1])
        cell[(np.arange(1 << bits) < filled[:, None]).ravel()] = np.repeat(range(len(move)), whole)
    entry = (np.arange(len(still)) << bits | stop.astype(np.int64) << STOP_AT).astype(np.uint32)
    lead = entry[enters] | np.append(turns, 0)[move].astype(np.uint32) << TURNS_AT
    alias = alias_table(starts, left_over if bits else weight)
    return Wheels(cell, bits, alias, move, enters, lead, entry)


def _cell_bits(outcomes: Ints, total: Ints) -> int:
    """Enough cells that few are undecided, within the cache and within 63 bits of weight."""
    if outcomes.sum() >= UNDECIDED:
        return 0
    wanted = int(CELLS_A_MOVE * outcomes.mean()).bit_length() - 1
    room = (MOST_CELLS // len(outcomes)).bit_length() - 1
    spare = 61 - (int(total.max()) * int(outcomes.max())).bit_length()
    return max(0, min(wanted, room, spare, MOST_CELL_BITS))


@hot
def begin(wheels: Wheels, lanes: Lanes, start: int, key: np.uint64, first: int) -> None:
    """Put the walkers numbered from `first` on the start, each with its own stream."""
    for i in range(len(lanes.lead)):
        lanes.stream[i], lanes.lead[i] = draw(key, first + i), wheels.entry[start]


@hot
def spin(wheels: Wheels, lanes: Lanes, live: int, step: int, taken: Ints) -> None:
    """One move in each live lane, counted in `taken` unless that is empty.

    Steps count from 0. A word of a lane's stream serves four of them.
    """
    stream, lead, word, outcome = lanes
    quarter, mask = np.uint64(step & 3), np.uint32((1 << wheels.bits) - 1)
    for i in range(0 if quarter else live):
        stream[i] += GOLDEN
        word[i] = mix(stream[i])
    for i in range(live):
        outcome[i] = (lead[i] & CELL) + (np.uint32(word[i] >> np.uint64(16) * quarter) & mask)
    for i in range(live):
        chosen = np.uint32(wheels.cell[outcome[i]])
        if chosen == UNDECIDED:
            more_bits = mix(stream[i] + quarter + np.uint64(1))
            chosen = np.uint32(pick(wheels.alias, state_of(wheels, lead[i]), more_bits))
        outcome[i], lead[i] = chosen, wheels.lead[chosen]
    for i in range(live if len(taken) else 0):
        taken[outcome[i]] += 1


@hot
def state_of(wheels: Wheels, lead: np.uint32) -> int:
    return np.uint32(lead & CELL) >> np.uint32(wheels.bits)  # type: ignore[return-value]
