"""The most that runs can be worth in one colour, tabled for all 3¹³ ways of holding it."""

import numpy as np

from ludochain.arrays import Ints
from ludochain.compiled import hot
from ludochain.games.rummikub.sizes import COLOURS, NUMBERS, SMALLEST_MELD
from ludochain.games.rummikub.tiles import ROW, STRIDE, Hand, count

#: Any longer run splits into shorter ones.
LONGEST_RUN = 2 * SMALLEST_MELD - 1

#: A row's bits read in base 3. A holding's place in the table is the sum for its two rows.
TERNARY = np.array([int(f"{row:b}", 3) for row in range(ROW + 1)], np.int32)


def run_table(worth: Ints, jokers: int, unfinished: bool = False) -> Ints:
    """By holding, and by the most jokers that may be used. `worth` is by number.

    With `unfinished`, the holding is only the low end of a colour: a run that reaches its top may
    be of any length, and jokers are worth nothing.
    """
    table = np.zeros((3**NUMBERS, jokers + 1), np.uint8)
    _fill(table, worth, unfinished)
    return table


@hot
def _fill(table: Ints, worth: Ints, unfinished: bool) -> None:
    """The lowest tile is left out or is in a run, and either leaves a holding tabled before."""
    for once in range(1, ROW + 1):
        lowest, twice = count((once & -once) - 1), 0
        while True:
            holding = TERNARY[once] + TERNARY[twice]
            for jokers in range(table.shape[1]):
                best = np.int64(table[holding - TERNARY[1 << lowest], jokers])
                for first in range(max(0, lowest - jokers), lowest + 1):
                    rest, spare, value = holding, jokers, 0
                    for number in range(first, min(first + LONGEST_RUN, NUMBERS)):
                        # A joker never does better than the tile itself: they could swap places.
                        held = once >> number & 1
                        rest, spare = rest - held * TERNARY[1 << number], spare - 1 + held
                        if spare < 0:
                            break
                        value += worth[number] if held or not unfinished else 0
                        open_ended = unfinished and number == NUMBERS - 1
                        if number - first + 1 >= SMALLEST_MELD or open_ended:
                            best = max(best, value + table[rest, spare])
                table[holding, jokers] = best
            if twice == once:
                break
            twice = (twice - once) & once  # the next larger subset


@hot
def in_runs(table: Ints, hand: Hand, jokers: int) -> int:
    """The most that a hand's runs are worth, with the jokers shared best among the colours."""
    once, twice = hand
    with_none = with_one = with_two = 0
    for colour in range(COLOURS):
        holding = TERNARY[once >> STRIDE * colour & ROW] + TERNARY[twice >> STRIDE * colour & ROW]
        none = table[holding, 0]
        if jokers:
            one, most = table[holding, 1], table[holding, jokers]
            with_two = max(with_two + none, with_one + one, with_none + most)
            with_one = max(with_one + none, with_none + one)
        with_none += none
    return with_none if jokers == 0 else with_one if jokers == 1 else with_two
