"""The tension of a race for two on a bare track, by following every game to its end."""

from collections import Counter
from fractions import Fraction
from functools import cache


def tension(squares, sides):
    """The mean lead changes, chance of a comeback and mean undecided turns; and after each round,
    how often the favourite goes on to win."""

    def after(position):
        *tokens, mover = position
        for roll in range(1, sides + 1):
            moved = [square + roll * (seat == mover) for seat, square in enumerate(tokens)]
            yield *moved, 1 - mover

    @cache
    def first_wins(position):
        if max(position[:2]) >= squares:
            return Fraction(position[0] >= squares)
        return sum(map(first_wins, after(position))) / sides

    def games(position):
        if max(position[:2]) >= squares:
            yield [first_wins(position)]
            return
        for then in after(position):
            yield from ([first_wins(position), *rest] for rest in games(then))

    changes = comebacks = undecided = 0
    going, favourite_wins = Counter(), Counter()
    for chances in games((0, 0, 0)):
        weight = Fraction(1, sides) ** (len(chances) - 1)
        leads = [chance > 0.5 for chance in [*chances[:-1:2], chances[-1]] if chance != 0.5]
        for played, chance in enumerate(chances[:-1:2]):
            going[played] += weight
            favourite_wins[played] += weight * ((chance >= 0.5) == chances[-1])
        changes += weight * sum(leads[n] != leads[n - 1] for n in range(1, len(leads)))
        winners = chances if chances[-1] else [1 - chance for chance in chances]
        comebacks += weight * (min(winners) < 0.25)
        undecided += weight * next(n for n, p in enumerate(chances) if max(p, 1 - p) >= 0.9)
    by_round = [favourite_wins[played] / going[played] for played in going if going[played] >= 0.01]
    return (changes, comebacks, undecided), by_round
