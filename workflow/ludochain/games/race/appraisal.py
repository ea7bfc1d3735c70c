"""A board's mean length and tail, quickly enough to try many boards a millisecond."""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Flags, Floats, Ints
from ludochain.compiled import compiled
from ludochain.games.race.track import Track

TAIL = 0.01  # the share of games that outlast the tail's length
NEGLIGIBLE = 1e-5  # a share of games, past which a geometric tail is assumed
WINDOW = 24  # turns, over which the rate of finishing is measured
STEADY = 1e-5  # a relative change in that rate
MOST_WORK = 1_000_000_000  # moves followed, for one board


class Appraisal(NamedTuple):
    """Lengths are in rounds, for tokens that do not meet. They are infinite if one can be stuck."""

    #: The squares that a token can reach, and from which it cannot finish.
    stuck: int
    mean: float
    #: The length that 1% of games exceed, interpolated so that a small gain shows.
    tail: float
    #: The moves followed to find this out.
    work: int


def appraise(track: Track, rest: Ints) -> Appraisal:
    start, landing = track.race.start, track.landing
    if stuck := _stuck(landing, rest, start):
        return Appraisal(stuck, np.inf, np.inf, 4 * landing.size)
    lost, forfeits = track.costs(np.arange(track.size), rest)
    mean, tail, work = _follow(
        landing, track.chance, track.again, rest, lost, forfeits, start, track.race.players
    )
    return Appraisal(0, mean, tail, work + 4 * landing.size)


@compiled
def _stuck(landing: Ints, rest: Ints, start: int) -> int:
    squares, totals = landing.shape
    reached, may_finish = np.zeros(squares + 1, np.bool_), np.zeros(squares + 1, np.bool_)
    reached[start] = may_finish[squares] = growing = True
    while growing:
        growing = False
        for low in range(squares):
            high = squares - 1 - low
            for total in range(totals):
                onward, back = landing[low, total], landing[high, total]
                if reached[low] and onward >= 0 and not reached[rest[onward]]:
                    reached[rest[onward]] = growing = True
                if not may_finish[high] and back >= 0 and may_finish[rest[back]]:
                    may_finish[high] = growing = True
    stuck = 0
    for square in range(squares):
        stuck += int(reached[square] and not may_finish[square])
    return stuck


@compiled
def _follow(
    landing: Ints,
    chance: Floats,
    again: Flags,
    rest: Ints,
    lost: Ints,
    forfeits: Flags,
    start: int,
    players: int,
) -> tuple[float, float, int]:
    """Push the token's distribution through the turns, until its tail is geometric."""
    squares, totals = landing.shape
    # A ring buffer with a row for each coming turn, since a token may miss several.
    ring = 2
    for turns in lost:
        while ring < turns + 2:
            ring *= 2
    due = np.zeros((ring, squares + 1))
    due[0, start] = 1.0
    alone = going = before = 1.0
    mean = tail = rate = banked = 0.0
    turn, work = 0, due.size
    while True:
        now = turn & (ring - 1)
        earned = 1.0
        while earned > 1e-9 * alone and work < MOST_WORK:
            earned = 0.0
            for square in range(squares):
                mass = due[now, square]
                if mass < 1e-30:
                    continue
                due[now, square] = 0.0
                for total in range(totals):
                    landed = landing[square, total]
                    to, wait = square, 0 if again[total] else 1
                    if landed >= 0:
                        to = rest[landed]
                        wait = lost[landed] + (1 if forfeits[landed] else wait)
                    due[(turn + wait) & (ring - 1), to] += mass * chance[total]
                    if not wait and to <= square:
                        earned += mass * chance[total]
            work += landing.size
        alone = max(alone - due[now, squares], 0.0)
        due[now, squares] = 0.0
        previous, going = going, alone**players
        mean += going
        if going <= TAIL < previous:
            tail = turn - 1 + np.log(previous / TAIL) / np.log(previous / max(going, 1e-12))
        if going < NEGLIGIBLE:
            return mean, tail, work
        turn += 1
        if turn % WINDOW == 0:
            earlier, rate, before = rate, np.log(before / going) / WINDOW, going
            if abs(rate - earlier) < STEADY * rate or work >= MOST_WORK:
                rate = max(rate, 1e-15)
                tail = tail or turn - 1 + np.log(going / TAIL) / rate
                return mean + (mean - banked) / np.expm1(rate * WINDOW), tail, work
            banked = mean
