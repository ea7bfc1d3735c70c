"""Best play where some states are left only rarely, against closed forms."""

from fractions import Fraction

import pytest

import ludochain
from ludochain import Choice, Draw, Win

#: The last two are too large for whole weights, so their chances are rounded.
ODDS = pytest.mark.parametrize(
    "odds", [10**8, 10**12, 10**17, 10**30, 10**200], ids="{:.0e}".format
)
SHORTEST, LONGEST = {"minimise": "length"}, {"maximise": "length"}


def exactly(number):
    return pytest.approx(float(number), rel=1e-13, abs=0)


def values_at(found, state):
    advice = found.advise(state)
    return dict(zip(advice["choice"], advice["value"], strict=True))


def maze(room, odds=1):
    if room == 0:
        yield Choice("finish"), Win()
        yield Choice("maze"), 1
    else:
        yield odds, 3 - room
        yield 1, Win()


@ODDS
def test_a_branch_that_best_play_avoids_is_valued_and_spoils_nothing(odds):
    found = ludochain.analyse(maze, start=0, odds=odds, objective=SHORTEST)
    assert found["value"] == 1
    assert found["error_bound"] < 1e-10
    assert values_at(found, 0) == {"finish": 1, "maze": exactly(odds + 2)}
    assert found["by_matchup", "value"][1, "random", ""] == exactly(Fraction(odds + 3, 2))


@ODDS
def test_best_play_can_take_the_branch(odds):
    found = ludochain.analyse(maze, start=0, odds=odds, objective=LONGEST)
    assert found["value"] == exactly(odds + 2)
    assert found["mean_length"] == exactly(odds + 2)


def doors(room, odds=1):
    """In the maze, the wide door lets the player out twice as often, and waiting never does."""
    if room == 0:
        yield Choice("finish"), Win()
        yield Choice("maze"), 1
    else:
        yield Choice("wait"), room
        yield Choice("narrow"), door(room, 1, odds)
        yield Choice("wide"), door(room, 2, odds)


def door(room, width, odds):
    yield odds - width, 3 - room
    yield width, Win()


@ODDS
def test_a_choice_that_gains_little_at_each_step_but_halves_the_total_is_found(odds):
    found = ludochain.analyse(doors, start=0, odds=odds, objective=SHORTEST)
    assert values_at(found, 0) == {"finish": 1, "maze": exactly(1 + odds // 2)}
    advice = found.advise(1)
    assert list(advice["choice"]) == ["wide", "narrow", "wait"]
    assert list(advice["regret"]) == [0, exactly(0.5), exactly(1)]


def duel(room, odds=1, players=2):
    """The seat that is in the first room has the better chance of getting out first."""
    if room == 0:
        yield Choice("draw"), Draw()
        yield Choice("maze"), 1
    else:
        yield odds - (4 - room), 3 - room, "step"
        yield 4 - room, Win()


@ODDS
def test_two_players_get_their_chances_in_a_branch_that_they_avoid(odds):
    found = ludochain.analyse(duel, start=0, odds=odds, players=2)
    first, second = Fraction(3, odds), Fraction(2, odds)
    loses = first / (1 - (1 - first) * (1 - second))
    assert values_at(found, 0) == {"draw": 0.5, "maze": exactly(1 - loses)}
    at_random = found["by_matchup", "value"][1, "random", "optimal"]
    assert at_random == exactly((Fraction(1, 2) + 1 - loses) / 2)


@ODDS
@pytest.mark.parametrize(("aim", "sign"), [("maximise", 1), ("minimise", -1)])
def test_two_players_totals_cancel_over_a_very_long_game(odds, aim, sign):
    found = ludochain.analyse(duel, start=0, odds=odds, players=2, objective={aim: "step"})
    first, second = 1 - Fraction(3, odds), 1 - Fraction(2, odds)
    lead = -first * (1 - second) / (1 - first * second)
    assert values_at(found, 0) == {"draw": 0, "maze": exactly(lead)}
    assert found["value"] == exactly(sign * max(0, sign * lead))


def test_a_wait_for_many_heads_does_not_spoil_a_game_of_many_states():
    def step(state):
        path, place = state
        if path == "fork":
            yield Choice("walk"), ("walk", 0)
            yield Choice("toss"), ("toss", 0)
        elif path == "walk":
            yield 1, Win() if place == 399 else ("walk", place + 1)
        else:
            yield 1, Win() if place == 99 else ("toss", place + 1)
            yield 1, ("toss", 0)

    found = ludochain.analyse(step, start=("fork", 0), objective=SHORTEST)
    assert values_at(found, ("fork", 0)) == {"walk": 401, "toss": exactly(2**101 - 1)}
