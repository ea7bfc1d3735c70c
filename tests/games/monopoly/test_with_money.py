"""The bundled Monopoly with money, move by move, against the rulebook's amounts."""

import runpy
from collections import defaultdict
from contextlib import chdir
from fractions import Fraction
from types import GeneratorType, SimpleNamespace

import pytest

from ludochain import Again, End, Win
from studies import ROOT

ORANGE, BOARDWALK = (16, 18, 19), 39


@pytest.fixture(scope="module")
def rules():
    with chdir(ROOT / "config/games"):
        return SimpleNamespace(**runpy.run_path("monopoly_with_money.py"))


def player(rules, square=0, cash=1500, owns=(), jailed=0, **houses):
    built = tuple(houses.get(colour.replace(" ", "_"), 0) for colour in rules.COLOURS)
    return rules.Player(square, cash, jailed, sum(1 << at for at in owns), built)


def chances(outcomes):
    """Of each state after a roll, for a player who buys whatever is offered."""
    found, outcomes = defaultdict(Fraction), list(outcomes)
    if not isinstance(outcomes[0][0], int):
        outcomes = [(1, outcomes[0][1])]
    for weight, after, *_ in outcomes:
        for state, chance in (
            chances(after) if type(after) is GeneratorType else {after: 1}
        ).items():
            found[state] += chance * Fraction(weight, sum(each[0] for each in outcomes))
    return found


@pytest.mark.parametrize(
    ("at", "owner", "rent"),
    [
        (19, {"owns": [19]}, 16),
        (19, {"owns": ORANGE}, 32),
        (19, {"owns": ORANGE, "orange": 4}, 220),
        (16, {"owns": ORANGE, "orange": 4}, 70),
        (16, {"owns": ORANGE, "orange": 2}, 28),
        (BOARDWALK, {"owns": [37, 39], "dark_blue": 10}, 2000),
        (5, {"owns": [5, 15, 35]}, 100),
        (12, {"owns": [12]}, 28),
        (12, {"owns": [12, 28]}, 70),
    ],
)
def test_rent_after_a_seven(rules, at, owner, rent):
    assert rules.rent(player(rules, **owner), at, 7) == rent


def test_building_needs_a_whole_colour_and_stops_at_hotels(rules):
    def labels(**mover):
        table = rules.Table((player(rules, **mover), player(rules)), 0)
        return [choice.label for choice, *_ in rules.step(table)]

    assert labels(owns=[16, 18, 5, 15, 25, 35]) == ["roll"]
    assert labels(owns=ORANGE, orange=14) == ["roll", "orange"]
    assert labels(owns=ORANGE, orange=15) == labels(owns=ORANGE, cash=99) == ["roll"]
    assert labels(jailed=3, square=10) == ["roll", "pay fine"]


def test_a_debtor_sells_houses_at_half_price_or_else_hands_over_everything(rules):
    owner = player(rules, owns=[BOARDWALK])
    debtor = player(rules, cash=10, owns=ORANGE, orange=3)
    [after] = chances(rules.settle(rules.Table((debtor, owner), 0), BOARDWALK, 100))
    assert after.players == (owner._replace(cash=1600), player(rules, 39, 10, ORANGE, orange=1))
    assert [*chances(rules.settle(rules.Table((debtor, owner), 0), BOARDWALK, 161))] == [Win(1)]
    [after] = chances(rules.settle(rules.Table((debtor, player(rules), owner), 1), BOARDWALK, 161))
    assert after.players[1:] == (player(rules, cash=1660, owns=[*ORANGE, 39]), rules.BANKRUPT)


def test_a_roll_passes_go_and_a_third_double_goes_to_jail(rules):
    after = chances(rules.roll(rules.Table((player(rules, 37), player(rules)), 2)))
    movers = defaultdict(Fraction)
    for table, chance in after.items():
        movers[table.players[1]] += chance
    assert movers[player(rules, 10, jailed=3)] == Fraction(1, 6)
    assert movers[player(rules, 4, 1500 + 200 - 200)] == Fraction(6, 36) + Fraction(2, 36) / 16
    assert movers[player(rules, 1, 1700 - 60, owns=[1])] == Fraction(2, 36)


def test_the_last_try_in_jail_costs_the_fine_and_doubles_earn_no_extra_roll(rules):
    after = chances(rules.roll(rules.Table((player(rules, 10, jailed=1), player(rules)), 0)))
    assert not any(isinstance(each, Again) for each in after)
    cash = {
        each.players[1].cash: chance
        for each, chance in after.items()
        if each.players[1].square == 20
    }
    assert cash == {1500: Fraction(1, 36), 1450: Fraction(2, 36)}


def test_a_stalemate_needs_everyone_left_to_be_rich(rules):
    rich = player(rules, cash=10_000)
    assert [*rules.step(rules.Table((rich, rules.BANKRUPT, rich), 0))] == [(1, End(), "stalemate")]
    assert next(rules.step(rules.Table((rich, player(rules, cash=9_999)), 0)))[1] != End()
