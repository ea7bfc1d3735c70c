"""Every way in which the tiles of one number can make groups."""

from itertools import product

from ludochain.games.rummikub.sizes import COLOURS, COPIES, SMALLEST_MELD

#: How many tiles of one number there are in each colour.
Column = tuple[int, ...]

COLUMNS: list[Column] = list(product(range(COPIES + 1), repeat=COLOURS))


def groupings(jokers: int) -> list[tuple[int, Column]]:
    """Each count of jokers and column that together split into groups, fewest jokers first."""
    return [
        (used, column)
        for used in range(jokers + 1)
        for column in COLUMNS
        if _splits(column, sum(column) + used)
    ]


def _splits(column: Column, tiles: int) -> bool:
    """Copies of a tile need separate groups. Dealt round in turn, the tiles fill them evenly."""
    return any(
        SMALLEST_MELD * groups <= tiles <= COLOURS * groups
        for groups in range(max(column), tiles + 1)
    )
