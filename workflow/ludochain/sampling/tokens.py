"""The kernel that plays any chain from its start until it stops."""

import numpy as np

from ludochain.arrays import Array, Ints
from ludochain.compiled import compiled
from ludochain.sampling.alias import ONE, STOP_AT, TURNS, TURNS_AT, Alias, pick
from ludochain.sampling.streams import GOLDEN, draw, mix

# Tokens move in step, so that the processor overlaps their look-ups; this many fit its first cache.
FLIGHT = 512

# A turn can go on for ever, so moves are capped too, at this many for each turn allowed.
MOVES_A_TURN = 1_000


@compiled
def play_tokens(
    alias: Alias,
    start: int,
    key: np.uint64,
    first: int,
    block: int,
    turns: Ints,
    leads: Array,
    taken: Ints,
) -> None:
    """Play the tokens numbered from `first`, each for at most its entry in `turns`.

    Leaves the turns played in `turns`, and each token's last lead in `leads`. Each block of tokens
    counts the slots that it chose in a row of `taken`, unless the rows are empty.
    """
    leads[:] = alias.entry[start]
    for row in range(len(taken)):
        end = min(len(turns), (row + 1) * block)
        for low in range(row * block, end, FLIGHT):
            high = min(end, low + FLIGHT)
            _fly(alias, key, first + low, turns[low:high], leads[low:high], taken[row])


@compiled
def _fly(alias: Alias, key: np.uint64, first: int, turns: Ints, leads: Array, taken: Ints) -> None:
    threshold, remainder, lead_of = alias.threshold, alias.remainder, alias.lead
    keys, left = np.empty(len(turns), np.uint64), turns.copy()
    flying, live = np.empty(len(turns), np.uint32), np.uint64(0)
    for i in range(len(turns)):
        keys[i] = draw(key, first + i)
        flying[live] = i
        live += np.uint64(left[i] > 0) & (leads[i] >> STOP_AT ^ ONE)
    position, moves_left = np.uint64(0), turns.max() * MOVES_A_TURN
    while live and moves_left:
        position += GOLDEN
        moves_left -= 1
        still = np.uint64(0)
        for place in range(live):
            token = flying[place]
            slot = pick(threshold, remainder, leads[token], mix(keys[token] + position))
            if len(taken):
                taken[slot] += 1
            lead = lead_of[slot]
            remaining = left[token] - np.int64(lead >> TURNS_AT & TURNS)
            leads[token], left[token] = lead, remaining
            # Kept, or overwritten by the next: no branch for the processor to guess wrong.
            flying[still] = token
            still += np.uint64(remaining > 0) & (lead >> STOP_AT ^ ONE)
        live = still
    turns -= left
