"""Random numbers that are a pure function of a key and a position.

The generator is SplitMix64 (Steele, Lea and Flood, 2014), whose n-th output needs no earlier one.
A replicate's key gives each game a key, and that key gives the game's draws, so that no result
depends on the order in which games are played.
"""

import numpy as np
from numpy.typing import NDArray

from ludochain.compiled import compiled, inner

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
HALF = np.uint64(32)
LOW_HALF = np.uint64(0xFFFFFFFF)

#: A game's key, moved on with each draw, in an array of one so that callees can move it.
Stream = NDArray[np.uint64]


@compiled
def mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@compiled
def draw(key: np.uint64, position: int) -> np.uint64:
    """The 64 random bits at a position of a key's stream."""
    return mix(key + np.uint64(position + 1) * GOLDEN)


@compiled
def stream_of(key: np.uint64, game: int) -> Stream:
    return np.full(1, draw(key, game), np.uint64)


@inner
def next_bits(stream: Stream) -> np.uint64:
    stream[0] += GOLDEN
    return mix(stream[0])


@inner
def below(stream: Stream, bound: int) -> int:
    """Exactly uniform on 0 to `bound` − 1, for a bound under 2³², by Lemire's rejection method."""
    size = np.uint64(bound)
    while True:
        scaled = (next_bits(stream) >> HALF) * size
        fraction = scaled & LOW_HALF
        if fraction >= size or fraction >= (LOW_HALF + np.uint64(1)) % size:
            return np.int64(scaled >> HALF)  # type: ignore[return-value]
