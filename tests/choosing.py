"""Rules with choices, for the tests of everything that has to do with them."""

import textwrap

PREAMBLE = (
    "from fractions import Fraction; from ludochain import Again, Choice, Draw, End, Lose, Win"
)


def written(source, **keys):
    """The first line of `source` is line 2 of the rules."""
    return {"kind": "python", "source": PREAMBLE + textwrap.dedent(source)} | keys


# A state is everyone's banked points, from the mover on, and then the points at risk.
PIG = """
def start(players=2):
    return (0,) * (players + 1)

def step(state, goal=10):
    mine, *others, risked = state
    yield Choice("roll"), throw(state, goal)
    if risked > 0:
        yield Choice("hold"), (*others, mine + risked, 0)

def throw(state, goal):
    *banked, risked = state
    yield 1, (*banked[1:], banked[0], 0), "bust"
    for pips in 2, 3, 4, 5, 6:
        yield 1, Again((*banked, risked + pips)) if banked[0] + risked + pips < goal else Win()

def hold_at(state, choices, total=20):
    return "roll" if state[-1] < total else "hold"
"""

PIG_TURN = """
def start():
    return 0

def step(risked):
    if risked == "over":
        return
    if risked < 60:
        yield Choice("roll"), throw(risked)
    yield Choice("hold"), "over", {"points": risked}

def throw(risked):
    for pips in range(1, 7):
        yield 1, "over" if pips == 1 else Again(risked + pips)

def hold_at(risked, choices, total=20):
    return "roll" if risked < total else "hold"
"""

GAMBLER = """
def start(purse=20):
    return purse

def step(held, goal=100):
    for stake in range(1 + min(held, goal - held) if held else 0):
        yield Choice(stake), flip(held - stake, held + stake, goal)

def flip(worse, better, goal):
    yield 2, better if better < goal else Win()
    yield 3, worse

def timid(held, choices):
    return 1
"""

# Finkel's rules. Each side is its pieces' squares in order: 0 is waiting, and 15 is home.
UR = """
def start(players=2, pieces=2):
    return (0,) * pieces, (0,) * pieces

def step(state):
    for pips, ways in enumerate([1, 4, 6, 4, 1]):
        yield ways, moves(state, pips) if pips else state[::-1]

def moves(state, pips):
    ours, theirs = state
    free = [
        at for at in sorted(set(ours))
        if at + pips == 15 or (at + pips < 15 and at + pips not in ours)
        if not (at + pips == 8 and 8 in theirs)
    ]
    if not free:
        yield 1, (theirs, ours)
    for at in free:
        to, place = at + pips, ours.index(at)
        moved = tuple(sorted((*ours[:place], to, *ours[place + 1 :])))
        left = tuple(sorted(0 if 5 <= each == to <= 12 else each for each in theirs))
        after = Again((moved, left)) if to in (4, 8, 14) else (left, moved)
        yield Choice(at), Win() if moved[0] == 15 else after
"""

# Roll a die, and keep it or roll once more, which is worth 3.5. There are two such rounds.
SECOND_ROLL = """
def start():
    return 2

def step(rounds):
    for pips in range(1, 7) if rounds else ():
        yield 1, decide(rounds, pips)

def decide(rounds, pips):
    yield Choice("<b>keep</b>"), rounds - 1, {"points": pips}
    yield Choice("again"), again(rounds)

def again(rounds):
    for pips in range(1, 7):
        yield 1, rounds - 1, {"points": pips}

def show(rounds):
    return f"</script><b>{rounds}</b> to go\\n  {'#' * 90}"
"""

# Take one match or two, and win by taking the last. Whoever faces a multiple of three loses.
MATCHES = """
def start(players=2, matches=4):
    return matches

def step(left):
    for taken in range(1, min(2, left) + 1):
        yield Choice(taken), left - taken or Win()

def show(left):
    return "|" * left
"""
