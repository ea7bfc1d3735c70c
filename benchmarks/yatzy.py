"""Scandinavian Yatzy for one player, as plain rules. A hand is known by its place in `HANDS`."""

from itertools import combinations_with_replacement

from ludochain import Choice

FACES = 1, 2, 3, 4, 5, 6
BONUS_FROM, BONUS = 63, 50


def points(dice):
    def alike(least):
        return [face for face in FACES if dice.count(face) >= least]

    return [
        *(face * dice.count(face) for face in FACES),
        *(count * max(alike(count), default=0) for count in (2, 3, 4)),
        2 * sum(alike(2)) * (len(alike(2)) == 2),
        15 * (dice == FACES[:5]),
        20 * (dice == FACES[1:]),
        sum(dice) * (len(alike(2)) == 2 and len(alike(3)) == 1),
        sum(dice),
        50 * len(alike(5)),
    ]


HANDS = [dice for size in range(5, -1, -1) for dice in combinations_with_replacement(FACES, size)]
PLACE = {dice: place for place, dice in enumerate(HANDS)}
POINTS, EMPTY = [points(dice) for dice in HANDS if len(dice) == 5], PLACE[()]
WITH = [[PLACE[tuple(sorted((*d, face)))] for face in FACES if len(d) < 5] for d in HANDS]
WITHOUT = [sorted({PLACE[d[:at] + d[at + 1 :]] for at in range(len(d))}) for d in HANDS]


def start(boxes=15):
    """A bit for each open box, and the upper boxes' total."""
    return 2**boxes - 1, 0


def step(card):
    if card[0]:
        yield from throw(card, EMPTY, 2)


def throw(card, hand, rerolls):
    for more in WITH[hand]:
        if WITH[more]:
            yield 1, throw(card, more, rerolls)
        else:
            yield 1, pick_up(card, more, rerolls) if rerolls else fill_box(card, more)


def pick_up(card, hand, rerolls):
    yield Choice(hand), throw(card, hand, rerolls - 1) if WITH[hand] else fill_box(card, hand)
    for rest in WITHOUT[hand]:
        yield Choice(rest), pick_up(card, rest, rerolls)


def fill_box(card, hand):
    boxes, upper = card
    for box, score in enumerate(POINTS[hand]):
        if boxes >> box & 1:
            after = min(BONUS_FROM, upper + score) if box < 6 else upper
            score += BONUS * (upper < BONUS_FROM == after)
            yield Choice(box), (boxes - (1 << box), after), {"points": score}
