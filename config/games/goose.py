"""The Game of the Goose, by the old Dutch rules. Race to square 63 with two dice.

A goose repeats the throw, and a throw that passes 63 counts back. The bridge, the maze and death
move a token, the inn costs a turn, and the well and the prison hold one until another arrives.
"""

from functools import cache

from ludochain import Draw, Win, totals

FINISH, INN, WELL, PRISON = 63, 19, 31, 52
GEESE = {5, 9, 14, 18, 23, 27, 32, 36, 41, 45, 50, 54, 59}
JUMPS = {6: 12, 42: 30, 58: 0}
NAMES = {6: "bridge", 19: "inn", 31: "well", 42: "maze", 52: "prison", 58: "death"}


def start(players=2):
    """A token for each player, the mover's first: its square, and whether it misses a turn."""
    return ((0, False),) * players


def step(tokens):
    (square, misses), *others = tokens
    taken = [there for there, _ in others]
    if misses or (square in (WELL, PRISON) and square not in taken):
        yield 1, (*others, (square, False))
        return
    for weight, to, events in throws(square):
        if to == FINISH:
            yield weight, Win(), events
        elif to in taken and to not in (WELL, PRISON):
            yield weight, (*others, (square, False)), "blocked"
        elif (to, taken) in [(WELL, [PRISON]), (PRISON, [WELL])]:
            yield weight, Draw(), events
        else:
            yield weight, (*others, (to, to == INN)), events


def show(tokens):
    places = [f"{square}{' (to miss a turn)' if misses else ''}" for square, misses in tokens]
    return "Mover on " + ", then ".join(places)


@cache
def throws(square):
    """Each throw of two dice: its weight, where it leads, and what happens on the way."""
    found = {total: (ways, *move(square, total)) for ways, total in totals(2)}
    if square == 0:
        # A first nine would fly from goose to goose to the finish, so it has squares of its own.
        del found[9]
        return [*found.values(), (2, 26, ()), (2, 53, ())]
    return list(found.values())


def move(square, stride):
    events = ()
    while True:
        square += stride
        if square > FINISH:
            square, stride = 2 * FINISH - square, -stride
        if square not in GEESE:
            named = (NAMES[square],) if square in NAMES else ()
            return JUMPS.get(square, square), events + named
        events += ("goose",)
