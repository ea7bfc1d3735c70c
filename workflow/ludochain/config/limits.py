"""The largest input that is accepted. Anything past these is refused before work starts."""

FILE_BYTES = 20_000_000
WORKBOOK_BYTES = 100_000_000  # unpacked
WORKBOOK_CELLS = 20_000_000
MODEL_BYTES = 500_000_000  # of a model checker's file, unpacked
MODEL_STATES = 5_000_000
MODEL_BRANCHES = 20_000_000
NESTING = 20
VALUES = 3_000_000  # in one file, with aliases expanded
DIGITS = 400  # of a number, and the size of its exponent
NAME_LENGTH = 100
SQUARES = 5_000_000
DIE_FACES = 10_000
DICE = 20
MOVES = 50_000_000  # a board's squares times its dice's totals
MISSED_TURNS = 1_000
PLAYERS = 100
STATES = 1_000_000_000
ENDINGS = 1_000  # the terminal states that are told apart
VARIANTS = 100_000
SEED = 2**63 - 1
SEEDS = 1_000
GAMES = 10**11
STEPS = 10**13
CAP = 10**9
