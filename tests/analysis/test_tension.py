"""Lead changes, comebacks and how early the result is known."""

import pytest

import ludochain
from agreeing import assert_simulation_agrees
from choosing import written
from drawing import draw, experiment_of, points, prose
from naive.tension import tension

QUANTITIES = "lead_changes", "comeback_probability", "undecided_turns"
TRACK = """
def start(players=2):
    return 0, 0

def step(state):
    mine, theirs = state
    for roll in 1, 2, 3:
        yield 1, Win() if mine + roll >= 7 else (theirs, mine + roll)
"""
GAMES = {
    "race": {"squares": 7, "dice": 3, "overshoot": "win", "players": 2},
    "python": written(TRACK),
}


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_tension_is_that_of_every_game_followed_to_its_end(game):
    results = ludochain.analyse(game)
    means, by_round = tension(7, 3)
    assert [results[name] for name in QUANTITIES] == pytest.approx(means, rel=1e-10)
    assert list(results["favourite_win_probability"]) == pytest.approx(by_round, rel=1e-10)
    assert_simulation_agrees(game, games=20_000)


def test_the_classic_board_for_two():
    results = ludochain.analyse("chutes-and-ladders", players=2)
    assert results["lead_changes"] == pytest.approx(4.2056456395, abs=1e-8)
    assert results["comeback_probability"] == pytest.approx(0.2195924117, abs=1e-9)


# Nothing happens, but that each turn wins with a chance of 1 in 20.
LOTTERY = """
def start(players=2):
    return 0

def step(state):
    yield 1, Win()
    yield 19, state
"""


@pytest.mark.parametrize("players", [2, 3])
def test_having_the_move_is_no_lead_change(players):
    """The first seat is the favourite in every round, so the lead changes only if it loses."""
    results = ludochain.analyse(written(LOTTERY, players=players))
    first = 0.05 / (1 - 0.95**players)
    assert results["lead_changes"] == pytest.approx(1 - first)
    assert results["seat_gap"] == pytest.approx(first * (1 - 0.95 ** (players - 1)))
    assert results["favourite_win_probability"].to_numpy() == pytest.approx(first)


# One draw from a hat names the winner.
HAT = """
def start(players=3):
    return 0

def step(state, second=21):
    for seat, tickets in enumerate((34, second, 66 - second)):
        yield tickets, Win(after=seat)
"""


def test_a_game_without_a_model_has_a_simulated_seat_gap():
    game = written(HAT, max_states=1)
    gap = (
        ludochain.simulate(game, games=5_000, seeds=1).summary.set_index("quantity").loc["seat_gap"]
    )
    error = ((0.45 + 0.21 - 0.24**2) / 5_000) ** 0.5
    assert gap["stderr"] == pytest.approx(error, rel=0.05)
    assert gap["estimate"] == pytest.approx(0.24, abs=4 * error)


def test_the_fairest_point_of_a_sweep_is_judged_by_every_seat(tmp_path):
    experiment = experiment_of(tmp_path, written(HAT), points(second=[21, 30, 60]), swept=True)
    plot = draw("sweep-seats", experiment)
    assert plot.title == "The seat gap is least with second 30: 6 percentage points"
    assert list(plot.data["exact"]) == pytest.approx([24, 6, 54])


def test_the_report_names_a_middle_seat_that_is_worst_off(tmp_path):
    said = prose(experiment_of(tmp_path, written(HAT)))
    assert "gap is 24 percentage points, between seat 3, the best, and seat 2, the worst." in said


# After 400 idle turns a coin settles the game, which then goes on for `more` turns.
LATE_COIN = """
def start(players=2):
    return 0, None

def step(state, more=0):
    turn, winner = state
    for seat in (0, 1) if turn == 400 else [winner]:
        yield 1, Win(after=seat) if turn == 400 + more else (turn + 1, seat)
"""


@pytest.mark.parametrize(("more", "seldom"), [(0, True), (1, False)])
def test_the_report_says_that_a_result_is_seldom_known_early_only_if_it_is(tmp_path, more, seldom):
    said = prose(experiment_of(tmp_path, written(LATE_COIN, more=more)))
    assert ("seldom 90% sure before the last turn" in said) == seldom
