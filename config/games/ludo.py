"""Ludo. A six brings a token out and earns another roll, and a token goes home on an exact roll.

Landing on opponents sends them back to the yard, unless they are on their own starting square.
Tokens do not block each other. Each player counts squares from their own start, and a choice is the
square of the token to move, which is -1 in the yard.
"""

from ludochain import Again, Choice, Win

#: Each player counts squares from their own start, which is 0. They leave the ring one square short
#: of a lap, for a home column of five squares that is theirs alone.
YARD, HOME_COLUMN = -1, 5


def start(players=4, tokens=4, lap=52):
    """Each player's tokens by their squares, in rising order, the mover's first."""
    if players not in (2, 4) or tokens < 1 or lap < 4 or lap % 4:
        raise ValueError("Ludo needs two players or four, a token each, and a lap of 4, 8, 12, …")
    return ((YARD,) * tokens,) * players


def step(table, lap):
    for pips in range(1, 7):
        yield 1, move(table, pips, lap)


def move(table, pips, lap):
    mine, home = table[0], lap - 1 + HOME_COLUMN
    movable = [at for at in sorted(set(mine)) if (pips == 6 if at == YARD else at + pips <= home)]
    for at in movable:
        to, place = landing(at, pips), mine.index(at)
        moved = tuple(sorted((*mine[:place], to, *mine[place + 1 :])))
        others = after_captures(table, to, lap)
        captures = others != table[1:]
        if moved[0] == home:
            yield Choice(at), Win()
        elif pips == 6:
            yield Choice(at), Again((moved, *others)), "capture" if captures else ()
        else:
            yield Choice(at), (*others, moved), "capture" if captures else ()
    if not movable:
        yield 1, Again(table) if pips == 6 else (*table[1:], mine)


def landing(at, pips):
    return 0 if at == YARD else at + pips


def after_captures(table, to, lap):
    """The opponents' tokens once the mover has landed on this square."""
    gap = lap // len(table)
    return tuple(
        sent_back(table[seat], (to - seat * gap) % lap, lap) if to < lap - 1 else table[seat]
        for seat in range(1, len(table))
    )


def sent_back(tokens, square, lap):
    if square not in tokens or not 0 < square < lap - 1:
        return tokens
    return tuple(sorted(YARD if at == square else at for at in tokens))


def show(table):
    mine, *others = (" ".join("yard" if at == YARD else str(at) for at in own) for own in table)
    return f"Mover: {mine}" + "".join(f"; then: {theirs}" for theirs in others)


def hunter(table, choices, pips, lap=52):
    """Capture if you can; or else bring a token out; or else move the foremost."""
    return max(
        choices,
        key=lambda at: (after_captures(table, landing(at, pips), lap) != table[1:], at == YARD, at),
    )
