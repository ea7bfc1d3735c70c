"""One turn of Farkle. Roll, set aside some dice that score, and then bank or roll the others.

A roll in which nothing scores loses the turn's points. Whoever has set all the dice aside may roll
them all again.
"""

from functools import cache
from typing import NamedTuple

from ludochain import Again, Choice, End, rolls, subsets

SINGLE = {1: 100, 5: 50}
TRIPLE = {1: 1000, 2: 200, 3: 300, 4: 400, 5: 500, 6: 600}


class Turn(NamedTuple):
    #: How many dice are left to roll.
    left: int
    points: int


def start(dice=6):
    return Turn(dice, 0)


def step(turn, dice, limit=10_000):
    """A turn could go on for ever, so at `limit` points the player must bank."""
    if turn.points < limit:
        yield Choice("roll"), roll(turn, dice)
    if turn.points > 0:
        yield Choice("bank"), End(), {"points": turn.points}


def roll(turn, dice):
    for ways, thrown in rolls(turn.left):
        scoring = scoring_among(thrown)
        if scoring:
            yield ways, set_aside(turn, scoring, dice)
        else:
            yield ways, End(), "farkle"


def set_aside(turn, scoring, dice):
    for kept in subsets(scoring):
        if kept and scoring_among(kept) == kept:
            left = turn.left - len(kept) or dice
            yield Choice(kept), Again(Turn(left, turn.points + score(kept)))


@cache
def scoring_among(thrown):
    """The ones, the fives, and any other dice that make up three of a kind."""
    scoring = ()
    for face in TRIPLE:
        count = thrown.count(face)
        scoring += (face,) * (count if face in SINGLE else count - count % 3)
    return scoring


@cache
def score(kept):
    triples = sum(kept.count(face) // 3 * points for face, points in TRIPLE.items())
    return triples + sum(kept.count(face) % 3 * points for face, points in SINGLE.items())


def show(turn):
    return f"{turn.points} points, {turn.left} {'die' if turn.left == 1 else 'dice'} to roll"


def bank_at(turn, choices, scoring, total=300):
    """Set aside every die that scores, and bank at this total."""
    if scoring is not None:
        return scoring
    return "bank" if turn.points >= total or "roll" not in choices else "roll"
