"""Yahtzee for one player, who wants the highest mean score.

Dice are thrown and picked up one at a time. That is the same game as five at once, in half the
outcomes. A *hand* is up to five dice, known by its place in `HANDS`.
"""

from itertools import combinations_with_replacement
from typing import NamedTuple

from ludochain import Choice

FACES = 1, 2, 3, 4, 5, 6
BOXES = [
    *("ones", "twos", "threes", "fours", "fives", "sixes", "three of a kind", "four of a kind"),
    *("full house", "small straight", "large straight", "yahtzee", "chance"),
]
LOWER, YAHTZEE = 6, 11
BONUS_FROM, UPPER_BONUS = 63, 35


def points(dice, joker):
    """What five dice score in each box."""
    counts = [dice.count(face) for face in FACES]
    run = max(map(len, "".join("x" if count else " " for count in counts).split()))
    return [
        *(face * count for face, count in zip(FACES, counts, strict=True)),
        sum(dice) * (max(counts) >= 3),
        sum(dice) * (max(counts) >= 4),
        25 * (joker or {2, 3} <= set(counts)),
        30 * (joker or run >= 4),
        40 * (joker or run == 5),
        50 * (5 in counts),
        sum(dice),
    ]


def hand_of(dice):
    return HANDS.index(tuple(sorted(dice)))


HANDS = [dice for size in range(5, -1, -1) for dice in combinations_with_replacement(FACES, size)]
FULL, EMPTY = HANDS[:252], hand_of([])
POINTS, AS_JOKER = ([points(dice, joker) for dice in FULL] for joker in (False, True))
#: The hands that one more die can make, and those that are left when one is picked up.
WITH = [[hand_of([*dice, face]) for face in FACES if len(dice) < 5] for dice in HANDS]
WITHOUT = [
    {die: hand_of(dice[:at] + dice[at + 1 :]) for at, die in enumerate(dice)} for dice in HANDS
]


class Card(NamedTuple):
    #: A bit for each box that is still to be filled.
    open: int
    #: The upper boxes' total, as far as it matters for their bonus.
    upper: int
    #: Whether the yahtzee box holds 50.
    has_yahtzee: bool


def start(boxes=13):
    """With fewer boxes, the first are left out."""
    return Card(2**13 - 2 ** (13 - boxes), 0, False)


def step(card, joker="free", yahtzee_bonus=100):
    if joker not in ("free", "forced", "none"):
        raise ValueError("joker is free, forced or none")
    if card.open:
        yield from throw(card, EMPTY, 2, joker, yahtzee_bonus)


def throw(card, hand, rerolls, joker, bonus):
    for more in WITH[hand]:
        if WITH[more]:
            yield 1, throw(card, more, rerolls, joker, bonus)
        elif rerolls:
            yield 1, pick_up(card, more, rerolls, joker, bonus)
        else:
            yield 1, fill_box(card, more, joker, bonus)


def pick_up(card, hand, rerolls, joker, bonus):
    if WITH[hand]:
        yield Choice("throw"), throw(card, hand, rerolls - 1, joker, bonus)
    else:
        yield Choice("score"), fill_box(card, hand, joker, bonus)
    for die, rest in WITHOUT[hand].items():
        yield Choice(BOXES[die - 1]), pick_up(card, rest, rerolls, joker, bonus)


def fill_box(card, hand, joker, bonus):
    """A yahtzee is a joker once the yahtzee box and its own upper box are both filled."""
    own = 1 << HANDS[hand][0] - 1
    another = POINTS[hand][YAHTZEE] > 0 and not card.open >> YAHTZEE & 1
    scores = AS_JOKER if another and joker != "none" and not card.open & own else POINTS
    allowed = card.open
    if another and joker == "forced":
        allowed = card.open & own or card.open >> LOWER << LOWER or card.open
    for box, score in enumerate(scores[hand]):
        if allowed >> box & 1:
            upper = min(BONUS_FROM, card.upper + score * (box < LOWER))
            has_yahtzee = card.has_yahtzee or (box == YAHTZEE and score > 0)
            extra = UPPER_BONUS * (card.upper < BONUS_FROM == upper) + bonus * (
                another and card.has_yahtzee
            )
            yield (
                Choice(BOXES[box]),
                Card(card.open - (1 << box), upper, has_yahtzee),
                {"points": score + extra},
            )
