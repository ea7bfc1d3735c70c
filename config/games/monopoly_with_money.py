"""Monopoly with money: buying, even building, rent, jail and bankruptcy. The last player left wins.

There are no trades, auctions or mortgages. Cards are drawn with replacement, and do nothing unless
they move the token. A player in debt sells buildings at half price, and if that is not enough is
bankrupt, and hands every deed to the creditor. Once everyone left has `rich` in cash, they are
taken to be earning faster than they can lose: the game would never end, and stops in a stalemate.
"""

from pathlib import Path
from typing import NamedTuple

import yaml

from ludochain import Again, Choice, End, Win, rolls, totals

SALARY, FINE, TRIES_IN_JAIL, MOST_DOUBLES, HOTEL = 200, 50, 3, 2, 5
TAXES = {"Income Tax": 200, "Luxury Tax": 100}
BANK = NOWHERE = -1

EDITION = yaml.safe_load(Path("monopoly.yaml").read_text(encoding="utf-8"))
BOARD = [each if isinstance(each, dict) else {"name": each} for each in EDITION["board"]]
NAMES = [square["name"] for square in BOARD]
SQUARES = len(NAMES)
PRICE = [square.get("price", 0) for square in BOARD]
TAX = [TAXES.get(name, 0) for name in NAMES]
JAIL, GO_TO_JAIL = NAMES.index("Just Visiting"), NAMES.index("Go To Jail")

#: The groups of streets come first. Each group's squares, and a bit for each of them.
COLOURS = tuple(dict.fromkeys(square["group"] for square in BOARD if "rents" in square))
GROUPS = (*COLOURS, "railroad", "utility")
UTILITIES = GROUPS.index("utility")
GROUP = [GROUPS.index(square["group"]) if "group" in square else NOWHERE for square in BOARD]
MEMBERS = [[at for at, own in enumerate(GROUP) if own == group] for group in range(len(GROUPS))]
SET = [sum(1 << at for at in members) for members in MEMBERS]
HOUSE_COST = [BOARD[members[0]].get("house_cost", 0) for members in MEMBERS]
RENTS = [
    each.get("rents") or each.get("rents_by_owned") or each.get("dice_times", []) for each in BOARD
]


def card_at(at, card):
    """Its copies; where it leads; whether that is forwards; and what it does to the rent."""
    card = card if isinstance(card, dict) else {}
    to = GO_TO_JAIL if card.get("to") == "jail" else card.get("to", at + card.get("by", 0))
    if "next" in card:
        to = min(MEMBERS[GROUPS.index(card["next"])], key=lambda ahead: (ahead - at) % SQUARES)
    passes_go = to < at and to != GO_TO_JAIL and "by" not in card
    rent_times, roll_times = card.get("rent_times", 1), card.get("roll_times", 0)
    return card.get("copies", 1), to, passes_go, rent_times, roll_times


CARDS = [
    [card_at(at, card) for card in EDITION["cards"].get(square.get("draws"), [])]
    for at, square in enumerate(BOARD)
]


class Player(NamedTuple):
    #: NOWHERE once bankrupt.
    square: int
    cash: int
    #: The tries left to throw doubles, if in jail.
    jailed: int
    #: A bit for each square that they own.
    deeds: int
    #: The houses on each colour, spread evenly from its last street. A hotel counts as five.
    houses: tuple[int, ...]


class Table(NamedTuple):
    #: The mover is first.
    players: tuple[Player, ...]
    #: The doubles thrown in this turn.
    doubles: int


NO_HOUSES = (0,) * len(COLOURS)
BANKRUPT = Player(NOWHERE, 0, 0, 0, NO_HOUSES)


def start(players=2, starting_cash=1500):
    if not 2 <= players <= 4:
        raise ValueError("this Monopoly is for two to four players")
    return Table((Player(0, starting_cash, 0, 0, NO_HOUSES),) * players, 0)


def step(table, rich=10_000):
    me = table.players[0]
    if all(each.cash >= rich or each.square == NOWHERE for each in table.players):
        yield 1, End(), "stalemate"
    elif me.square == NOWHERE:
        yield 1, passed(table)
    else:
        yield Choice("roll"), roll(table)
        if me.jailed and me.cash >= FINE:
            free = me._replace(cash=me.cash - FINE, jailed=0)
            yield Choice("pay fine"), Again(with_me(table, free))
        for group, colour in enumerate(COLOURS):
            has_room = me.houses[group] < HOTEL * len(MEMBERS[group])
            if me.deeds & SET[group] == SET[group] and has_room and me.cash >= HOUSE_COST[group]:
                houses = list(me.houses)
                houses[group] += 1
                built = me._replace(cash=me.cash - HOUSE_COST[group], houses=tuple(houses))
                yield Choice(colour), Again(with_me(table, built)), "house"


def roll(table):
    me = table.players[0]
    for ways, (one, other) in rolls(2):
        pips, is_double = one + other, one == other
        if is_double and table.doubles == MOST_DOUBLES:
            yield ways, arrive(table, GO_TO_JAIL, 0, 0)
        elif me.jailed > 1 and not is_double:
            yield ways, passed(with_me(table, me._replace(jailed=me.jailed - 1)))
        else:
            laps, to = divmod(me.square + pips, SQUARES)
            cash = me.cash + SALARY * laps - (FINE if me.jailed and not is_double else 0)
            doubles = table.doubles + 1 if is_double and not me.jailed else 0
            moved = Table((me._replace(cash=cash, jailed=0), *table.players[1:]), doubles)
            yield ways, draw(moved, to, pips) if CARDS[to] else arrive(moved, to, pips, 1)


def draw(table, at, pips):
    me = table.players[0]
    for copies, to, passes_go, rent_times, roll_times in CARDS[at]:
        paid = with_me(table, me._replace(cash=me.cash + SALARY * passes_go))
        if to != at and CARDS[to]:
            yield copies, draw(paid, to, pips)
        elif roll_times and owner_of(table, to) > 0:
            yield copies, throw_for_rent(paid, to, roll_times)
        else:
            yield copies, arrive(paid, to, pips, rent_times)


def throw_for_rent(table, at, times):
    for ways, pips in totals(2):
        yield ways, settle(table, at, times * pips)


def arrive(table, at, pips, times):
    owner = owner_of(table, at)
    if at == GO_TO_JAIL:
        me = table.players[0]._replace(jailed=TRIES_IN_JAIL)
        yield from settle(Table((me, *table.players[1:]), 0), JAIL, 0)
    elif owner > 0:
        yield from settle(table, at, times * rent(table.players[owner], at, pips))
    else:
        yield from settle(table, at, TAX[at])


def settle(table, at, debt):
    """The mover pays the square's owner or the bank, and may then buy the square."""
    owner, me = owner_of(table, at), after_paying(table.players[0]._replace(square=at), debt)
    if me.cash < 0:
        after = with_income(with_me(table, BANKRUPT), owner, max(0, debt + me.cash), me.deeds)
        left = [seat for seat, each in enumerate(after.players) if each.square != NOWHERE]
        yield 1, Win(left[0]) if len(left) == 1 else passed(after), "bankruptcy"
    elif owner == BANK and 0 < PRICE[at] <= me.cash:
        yield 1, offer(with_me(table, me), at, me.cash)
    else:
        paid = with_income(with_me(table, me), owner, debt, 0)
        yield 1, Again(paid) if table.doubles else passed(paid)


def offer(table, at, cash):
    me = table.players[0]
    bought = with_me(table, me._replace(cash=cash - PRICE[at], deeds=me.deeds | 1 << at))
    yield Choice("buy"), Again(bought) if table.doubles else passed(bought), "purchase"
    yield Choice("pass"), Again(table) if table.doubles else passed(table)


def owner_of(table, at):
    """Counted from the mover."""
    for seat, each in enumerate(table.players):
        if each.deeds >> at & 1:
            return seat
    return BANK


def rent(owner, at, pips):
    group, members = GROUP[at], MEMBERS[GROUP[at]]
    owned = (owner.deeds & SET[group]).bit_count()
    if group >= len(COLOURS):
        return RENTS[at][owned - 1] * (pips if group == UTILITIES else 1)
    houses = (owner.houses[group] + members.index(at)) // len(members)
    return RENTS[at][houses] * (2 if owned == len(members) and not houses else 1)


def after_paying(me, debt):
    """Buildings are sold, the cheapest first, for as long as cash is short."""
    cash, houses = me.cash - debt, list(me.houses)
    for group in range(len(COLOURS)):
        while cash < 0 and houses[group]:
            cash += HOUSE_COST[group] // 2
            houses[group] -= 1
    return me._replace(cash=cash, houses=tuple(houses))


def with_me(table, me):
    return Table((me, *table.players[1:]), table.doubles)


def with_income(table, owner, cash, deeds):
    """They go to a square's owner, unless that is the bank or the mover."""
    players = list(table.players)
    if owner > 0:
        own = players[owner]
        players[owner] = own._replace(cash=own.cash + cash, deeds=own.deeds | deeds)
    return Table(tuple(players), table.doubles)


def passed(table):
    return Table((*table.players[1:], table.players[0]), 0)


def show(table):
    lines = []
    for seat, each in enumerate(table.players):
        place = "in jail" if each.jailed else f"on {each.square}, {NAMES[each.square]}"
        held = [
            f"{GROUPS[group]} {(each.deeds & bits).bit_count()}/{bits.bit_count()}"
            + (f" with {each.houses[group]} houses" if any(each.houses[group : group + 1]) else "")
            for group, bits in enumerate(SET)
            if each.deeds & bits
        ]
        told = "; ".join([f"${each.cash:,}", place, *held]) if each != BANKRUPT else "bankrupt"
        lines.append(f"{'Then' if seat else 'Mover'}: {told}")
    return "\n".join(lines)


def keep_reserve(table, choices, at, cash, reserve=200):
    """Buy and build, the dearest first, while that leaves a reserve. Never pay to leave jail."""
    if at is not None:
        return "buy" if cash - PRICE[at] >= reserve else "pass"
    spare = table.players[0].cash - reserve
    for group in reversed(range(len(COLOURS))):
        if COLOURS[group] in choices and HOUSE_COST[group] <= spare:
            return COLOURS[group]
    return "roll"
