"""Can't Stop, by Sid Sackson. Pair up four dice, and climb the columns of the two sums.

A turn's climb is held by three runners. The player may stop and keep it, and loses it on a roll
that moves no runner. Stopping at a column's top closes it, and whoever closes three wins.
"""

from typing import NamedTuple

from ludochain import Again, Choice, Win, rolls

RUNNERS = COLUMNS_TO_WIN = 3


class Table(NamedTuple):
    #: Each player's steps to the top of every column, the mover's first. Columns are from 2.
    to_go: tuple[tuple[int, ...], ...]
    #: The steps that the mover has climbed in each column in this turn.
    climbed: tuple[int, ...]


def start(players=1, sides=3, shortest=1, slope=2):
    """The outer columns have `shortest` steps, and each one further in has `slope` more."""
    if sides < 2 or shortest < 1 or slope < 0:
        raise ValueError("sides must be at least 2, shortest at least 1 and slope at least 0")
    heights = tuple(shortest + slope * (sides - 1 - abs(n)) for n in range(1 - sides, sides))
    return Table((heights,) * players, (0,) * len(heights))


def step(table, sides):
    yield Choice("roll"), roll(table, sides)
    if any(table.climbed):
        mine = after_stopping(table)
        yield Choice("stop"), Win() if mine.count(0) >= COLUMNS_TO_WIN else passed(table, mine)


def roll(table, sides):
    for ways, dice in rolls(4, sides):
        yield ways, climb(table, dice)


def climb(table, dice):
    a, b, c, d = dice
    pairings = (a + b, c + d), (a + c, b + d), (a + d, b + c)
    # With one runner left, it matters which sum is played first.
    orders = [sums for pair in pairings for sums in (pair, pair[::-1])]
    moves = [columns for columns in sorted({playable(table, sums) for sums in orders}) if columns]
    for columns in moves:
        yield Choice(columns), Again(Table(table.to_go, with_steps(table.climbed, columns)))
    if not moves:
        yield 1, passed(table, table.to_go[0]), "bust"


def playable(table, sums):
    """The columns that these sums climb, if they are played in this order."""
    columns, spare = (), RUNNERS - runners(table.climbed)
    for column in sums:
        at = column - 2
        steps = table.climbed[at] + columns.count(column)
        has_room = steps < table.to_go[0][at] and all(theirs[at] for theirs in table.to_go)
        if has_room and (steps or spare):
            columns += (column,)
            if not steps:
                spare -= 1
    return tuple(sorted(columns))


def with_steps(climbed, columns):
    return tuple(steps + columns.count(column) for column, steps in enumerate(climbed, 2))


def runners(climbed):
    return len(climbed) - climbed.count(0)


def after_stopping(table):
    return tuple(left - steps for left, steps in zip(table.to_go[0], table.climbed, strict=True))


def passed(table, mine):
    """The table as the next player finds it."""
    return Table((*table.to_go[1:], mine), (0,) * len(mine))


def show(table):
    rows = {"Column": range(2, 2 + len(table.climbed)), "Climbed": table.climbed}
    for seat, to_go in enumerate(table.to_go):
        rows[f"Next {seat} needs" if seat else "Mover needs"] = to_go
    lines = [f"{name:<12}" + "".join(f"{n:3}" for n in row) for name, row in rows.items()]
    climbs = [f"{steps} up the {at}s" for at, steps in enumerate(table.climbed, 2) if steps]
    needs = " against ".join(" ".join(map(str, to_go)) for to_go in table.to_go)
    return "\n".join([f"Steps to go {needs}; climbed {', '.join(climbs) or 'none'}", *lines])


def rule_of_28(table, choices, dice, sides=3, threshold=28):
    """Favour the middle columns and spare the runners. Stop once enough is at stake.

    Glenn and Aloi (2009) give this rule of thumb 10.74 turns on the real board.
    """
    used = [column for column, steps in enumerate(table.climbed, 2) if steps]
    middle = sides + 1
    if dice is not None:
        return max(
            choices,
            key=lambda columns: (
                sum(sides - abs(column - middle) for column in columns)
                - sides * runners(with_steps(table.climbed, columns))
            ),
        )
    if after_stopping(table).count(0) >= COLUMNS_TO_WIN:
        return "stop"
    if len(used) < RUNNERS:
        return "roll"
    stake = sum((table.climbed[column - 2] + 1) * (abs(column - middle) + 1) for column in used)
    stake += {0: -2, RUNNERS: 2}.get(sum(column % 2 for column in used), 0)
    if max(used) <= middle or min(used) >= middle:
        stake += 4
    return "stop" if stake >= threshold else "roll"
