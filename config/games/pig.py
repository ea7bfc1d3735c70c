"""Pig. Roll a die as often as you dare, adding to the pot, and hold to bank it. A one loses the
pot. The first to reach the `goal` wins.
"""

from typing import NamedTuple

from ludochain import Again, Choice, Win


class Table(NamedTuple):
    #: What each player has banked, the mover's first.
    scores: tuple[int, ...]
    #: What the mover has rolled in this turn.
    pot: int


def start(players=2):
    return Table((0,) * players, 0)


def step(table, goal=100):
    yield Choice("roll"), roll(table, goal)
    if table.pot > 0:
        yield Choice("hold"), passed(table, banked=table.pot)


def roll(table, goal):
    yield 1, passed(table, banked=0), "bust"
    for pips in 2, 3, 4, 5, 6:
        pot = table.pot + pips
        yield 1, Again(Table(table.scores, pot)) if table.scores[0] + pot < goal else Win()


def passed(table, banked):
    """The table as the next player finds it."""
    mine, *others = table.scores
    return Table((*others, mine + banked), 0)


def show(table):
    mine, *others = table.scores
    if not others:
        return f"Score {mine}, pot {table.pot}"
    if len(others) == 1:
        return f"Mover {mine}, opponent {others[0]}, pot {table.pot}"
    return f"Mover {mine}, opponents {' then '.join(map(str, others))}, pot {table.pot}"


def hold_at(table, choices, total=20):
    return "roll" if table.pot < total else "hold"
