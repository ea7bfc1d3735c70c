"""Shut the Box. Throw the dice, and shut open tiles that add up to the throw, until you cannot.

You win if you shut them all. If not, those that are left open are your penalty.
"""

from ludochain import Choice, End, Win, subsets, totals


def start(tiles=9):
    """The tiles that are open."""
    return tuple(range(1, tiles + 1))


def step(standing, one_die_up_to=0):
    """Once the open tiles add up to `one_die_up_to` or less, a single die is thrown."""
    dice = 1 if sum(standing) <= one_die_up_to else 2
    for ways, throw in totals(dice):
        yield ways, shut(standing, throw)


def shut(standing, throw):
    small = [tile for tile in standing if tile <= throw]
    ways = [tiles for tiles in subsets(small) if sum(tiles) == throw]
    for tiles in ways:
        left = tuple(tile for tile in standing if tile not in tiles)
        yield Choice(tiles), left or Win()
    if not ways:
        yield 1, End(), {"penalty": sum(standing)}


def show(standing):
    return "Open: " + " ".join(map(str, standing))


def highest(standing, choices):
    """Shut the highest tile that can be shut, then the next highest, and so on."""
    return max(choices, key=lambda tiles: tiles[::-1])
