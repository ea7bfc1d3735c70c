"""The Royal Game of Ur, by Irving Finkel's rules. Race your pieces from 0, where they wait, along
14 squares to 15, which is home. A choice is the square of the piece to move.

A throw is 0 to 4 pips, and a piece goes home only on an exact one. Squares 5 to 12 are shared, and
landing on an opponent there sends it back to wait. The rosettes, 4, 8 and 14, give another throw,
and a piece on one is safe.
"""

from ludochain import Again, Choice, Win, totals

WAITING, HOME = 0, 15
ROSETTES = 4, 8, 14
SHARED = range(5, 13)
#: Four dice, each of which shows a pip half of the time.
THROWS = totals(4, faces=(0, 1))


def start(players=2, pieces=2):
    """Each side's pieces by their squares along its path, the mover's first."""
    if players != 2:
        raise ValueError("Ur is for two players")
    return (WAITING,) * pieces, (WAITING,) * pieces


def step(sides):
    for ways, pips in THROWS:
        yield ways, move(sides, pips)


def move(sides, pips):
    mine, theirs = sides
    movable = [at for at in sorted(set(mine)) if pips and is_free(at + pips, mine, theirs)]
    for at in movable:
        to = at + pips
        moved = with_move(mine, at, to)
        if moved[0] == HOME:
            yield Choice(at), Win()
        elif to in ROSETTES:
            yield Choice(at), Again((moved, theirs))
        elif to in SHARED and to in theirs:
            yield Choice(at), (with_move(theirs, to, WAITING), moved), "capture"
        else:
            yield Choice(at), (theirs, moved)
    if not movable:
        yield 1, (theirs, mine)


def is_free(square, mine, theirs):
    """A piece goes home on an exact throw, and cannot be captured on a rosette."""
    safe = square in SHARED and square in ROSETTES and square in theirs
    return square == HOME or (square < HOME and square not in mine and not safe)


def with_move(pieces, at, to):
    place = pieces.index(at)
    return tuple(sorted((*pieces[:place], to, *pieces[place + 1 :])))


def show(sides):
    """The mover's pieces are in [ ] and the opponent's in ( ). A * marks a rosette."""
    mine, theirs = sides

    def row(squares, mine, theirs):
        cells = ""
        for at in squares:
            marks = (
                "[]" if at in mine else "()" if at in theirs else " *" if at in ROSETTES else "  "
            )
            cells += f"{marks[0]}{at:2}{marks[1]}" if at else "    "
        return cells

    own = 4, 3, 2, 1, None, None, 14, 13
    heading = f"Mover [{' '.join(map(str, mine))}], opponent ({' '.join(map(str, theirs))})"
    return "\n".join([heading, row(own, (), theirs), row(SHARED, mine, theirs), row(own, mine, ())])


def greedy(sides, choices, pips):
    """Capture if you can; or else take a rosette; or else move the foremost piece."""
    return max(
        choices,
        key=lambda at: (at + pips in SHARED and at + pips in sides[1], at + pips in ROSETTES, at),
    )
