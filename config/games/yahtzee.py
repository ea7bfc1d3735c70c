"""Yahtzee for one player, who wants the highest mean score. Dice are listed in rising order."""

from typing import NamedTuple

from ludochain import Choice, rolls, subsets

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


HANDS = [dice for _, dice in rolls(5)]
POINTS = {dice: (points(dice, joker=False), points(dice, joker=True)) for dice in HANDS}
#: The ways to keep some of the dice, but not all.
KEEPS = {dice: sorted(kept for kept in subsets(dice) if kept != dice) for dice in HANDS}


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
        yield from throw(card, (), 2, joker, yahtzee_bonus)


def throw(card, kept, rerolls, joker, yahtzee_bonus):
    """One die at a time, which is the same as all at once and has fewer outcomes."""
    for face in FACES:
        dice = tuple(sorted((*kept, face)))
        if len(dice) < 5:
            yield 1, throw(card, dice, rerolls, joker, yahtzee_bonus)
        elif rerolls:
            yield 1, keep(card, dice, rerolls, joker, yahtzee_bonus)
        else:
            yield 1, fill_box(card, dice, joker, yahtzee_bonus)


def keep(card, dice, rerolls, joker, yahtzee_bonus):
    yield Choice(dice), fill_box(card, dice, joker, yahtzee_bonus)
    for kept in KEEPS[dice]:
        yield Choice(kept), throw(card, kept, rerolls - 1, joker, yahtzee_bonus)


def fill_box(card, dice, joker, yahtzee_bonus):
    """A yahtzee is a joker once the yahtzee box and its own upper box are both filled."""
    own, (usual, as_joker) = 1 << dice[0] - 1, POINTS[dice]
    another = usual[YAHTZEE] > 0 and not card.open >> YAHTZEE & 1
    scores = as_joker if another and joker != "none" and not card.open & own else usual
    allowed = card.open
    if another and joker == "forced":
        allowed = card.open & own or card.open >> LOWER << LOWER or card.open
    for box, score in enumerate(scores):
        if allowed >> box & 1:
            upper = min(BONUS_FROM, card.upper + score * (box < LOWER))
            has_yahtzee = card.has_yahtzee or (box == YAHTZEE and score > 0)
            score += UPPER_BONUS * (card.upper < BONUS_FROM == upper)
            score += yahtzee_bonus * (another and card.has_yahtzee)
            after = Card(card.open - (1 << box), upper, has_yahtzee)
            yield Choice(BOXES[box]), after, {"points": score}


def show(card):
    boxes = ", ".join(name for box, name in enumerate(BOXES) if card.open >> box & 1)
    yahtzee = "; a yahtzee is scored" if card.has_yahtzee else ""
    return f"Open: {boxes or 'none'}; upper total {card.upper}{yahtzee}"
