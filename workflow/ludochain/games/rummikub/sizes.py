"""The size of the set of tiles, for modules that must not import numba."""

COLOURS, NUMBERS, COPIES = 4, 13, 2
NUMBERED_TILES = COLOURS * NUMBERS * COPIES
MOST_JOKERS = 2
SMALLEST_MELD = 3
LARGEST_HAND = (NUMBERED_TILES + MOST_JOKERS - 2) // 2
OPENING_POINTS = 30

#: The lengths of game at which the article reads its cumulative curve.
MARKED_TURNS = (100, 500)
