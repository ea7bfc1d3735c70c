"""Payoffs and teams, in both engines and both solvers, against brute force."""

import numpy as np
import pandas as pd
import pytest

import ludochain
from choosing import PIG, written
from ludochain import InputError
from ludochain.model import budget
from ludochain.solve.best import intervals
from ludochain.solve.best.intervals import Intervals
from naive.teams import RULES, TeamGame

#: The key, and each seat's team.
ONE_OR_TWO = [
    (1, [0]),
    (1, [0, 0, 0]),
    (None, [0, 1]),
    (2, [0, 1, 0, 1]),
    (2, [0, 1, 0]),
    ([[1, 2], [3, 4]], [0, 0, 1, 1]),
    ([[2, 3], [1]], [0, 1, 1]),
]
MORE = [(None, [0, 1, 2]), ([[1, 4], [2], [3]], [0, 1, 2, 0])]
OBJECTIVES = [("maximise", "win"), ("maximise", "points"), ("minimise", "length")]


def game_of(key, teams, salt, **keys):
    return written(RULES, players=len(teams), teams=key, salt=salt, **keys)


@pytest.mark.parametrize(("key", "teams"), ONE_OR_TWO, ids=str)
@pytest.mark.parametrize(("verb", "event"), OBJECTIVES)
def test_best_play_is_the_best_of_all_strategies_with_a_model_and_without(key, teams, verb, event):
    for salt, discount in (len(teams), None), (11, None), (26, 0.75):
        game = game_of(key, teams, salt, objective={verb: event}, discount=discount)
        naive = TeamGame(teams, salt, discount=discount or 1)
        best = naive.best(event, 1 if verb == "maximise" else -1)
        listed, large = ludochain.analyse(game), ludochain.analyse(game, value_only=True)
        assert "Best play is solved" in " ".join(large.notes.note)
        assert listed["value"] == pytest.approx(best, abs=1e-12)
        assert large["value"] == pytest.approx(best, abs=1e-8)
        assert list(large["by_player", "value"]) == pytest.approx(
            list(listed["by_player", "value"]), abs=1e-8
        )
        seat = {"seat": len(teams)} if teams in ([0, 1, 0], [0, 0, 1, 1], [0, 1, 1]) else {}
        place = int(listed.by_choice.query("state == state.max()").name.iloc[0][0])
        ours, theirs = (each.advise(place, **seat).value for each in (listed, large))
        assert list(ours) == pytest.approx(list(theirs), abs=1e-8)


@pytest.mark.parametrize(("key", "teams"), ONE_OR_TWO + MORE, ids=str)
def test_a_seats_chance_is_the_mean_payoff_of_its_team(key, teams, monkeypatch):
    for salt in range(4):
        expected = TeamGame(teams, salt).totals("win", [0] * 2 * len(teams))[teams]
        game = game_of(key, teams, salt, policy="first", objective="maximise points")
        chances = ludochain.analyse(game).by_seat.exact
        assert list(chances) == pytest.approx(list(expected)) or not expected.any()
    chance_only = RULES.replace("Choice(action)", "1").partition("def first")[0]
    game = written(chance_only, players=len(teams), teams=key, salt=3, actions=1)
    listed = ludochain.analyse(game)
    monkeypatch.setattr(budget, "MOST_TRANSITIONS", 0)
    large = ludochain.analyse(game, engine="compiled")
    assert "simulated_only" in set(large.notes.topic)
    assert list(large.by_seat.exact) == pytest.approx(list(expected), abs=1e-8)
    assert large["mean_length"] == pytest.approx(listed["mean_length"])


@pytest.mark.parametrize(("key", "teams"), ONE_OR_TWO[1:] + MORE, ids=str)
def test_the_seats_of_a_team_respond_together(key, teams):
    for salt, members in enumerate([[0], np.flatnonzero(np.equal(teams, 0)).tolist()], start=7):
        policy = ["best_response" if seat in members else "first" for seat in range(len(teams))]
        found = ludochain.analyse(game_of(key, teams, salt, policy=policy))
        assert found["value"] == pytest.approx(TeamGame(teams, salt).best("win", free=members))
    best, against = ("best_response", "first") if any(teams) else ("optimal", "")
    for seat in members:
        assert found["by_matchup", "value"][seat + 1, best, against] == pytest.approx(
            found["value"]
        )


@pytest.mark.parametrize(("key", "teams"), ONE_OR_TWO + MORE, ids=str)
@pytest.mark.parametrize(("verb", "event"), OBJECTIVES)
def test_interval_iteration_gives_a_model_the_answers_of_policy_iteration(
    key, teams, verb, event, monkeypatch
):
    keys = {"objective": {verb: event}, "size": 7, "actions": 3}
    keys["discount"] = 0.9 if len(teams) == 3 else None
    keys["policy"] = "optimal" if max(teams) < 2 else "first"
    game = game_of(key, teams, len(event), **keys)
    expected = ludochain.analyse(game)
    tables = {name: getattr(expected, name) for name in ("by_choice", "by_matchup", "by_player")}
    solved, solve = [], Intervals._solved
    monkeypatch.setattr("ludochain.policies.listed.MANY_TRANSITIONS", 0)
    monkeypatch.setattr(intervals, "BLOCK", 20)
    monkeypatch.setattr(Intervals, "_solved", lambda *given: _kept(solved, solve(*given)))
    found = ludochain.analyse(game)
    for name, table in tables.items():
        ours, table = (
            t.drop(columns="fraction", errors="ignore") for t in (getattr(found, name), table)
        )
        pd.testing.assert_frame_equal(ours, table, check_exact=False, atol=1e-9, rtol=0)
    assert solved
    assert all(solved)


def _kept(every, one):
    every.append(one)
    return one


@pytest.mark.parametrize(("key", "teams"), ONE_OR_TWO[1::2] + MORE, ids=str)
def test_simulation_agrees_on_payoffs_fairness_and_tension(key, teams):
    game = game_of(key, teams, [7, 11], size=5, policy="random", discount=0.9)
    found = ludochain.sweep(game, salt=[7, 11], simulate={"games": 20_000, "seeds": 1})
    both = set(found.summary.dropna(subset=["exact", "estimate"]).quantity)
    assert {"value", "loss_probability"} <= both
    assert ({"first_seat_edge", "lead_changes", "comeback_probability"} <= both) == any(teams)


@pytest.mark.parametrize(("key", "teams"), ONE_OR_TWO[1::2], ids=str)
def test_games_without_a_model_are_played_alike_by_both_engines(key, teams):
    game = game_of(key, teams, 11, discount=0.75)
    ours, pythons = (
        ludochain.simulate(game, 300, max_states=1, policy="random", engine=engine)
        for engine in ("compiled", "python")
    )
    for table in "summary", "by_seat", "by_event":
        pd.testing.assert_frame_equal(getattr(ours, table), getattr(pythons, table))
    best = ludochain.simulate(game, 20_000, value_only=True).summary.set_index("quantity")
    expected = TeamGame(teams, 11, discount=0.75).best("win")
    assert abs(best.estimate["value"] - expected) < 4 * best.stderr["value"]


ENDINGS = """
def start(players=1):
    return 0

def step(state, after=(0,)):
    yield 1, Win(after=after)
    yield 2, Lose()
    yield 3, Draw()
    yield 4, End()
"""


@pytest.mark.parametrize(
    ("keys", "wins", "loss"),
    [
        ({}, [0.1], 0.2),
        ({"players": 2, "teams": 1}, [0.1, 0.1], 0.2),
        ({"players": 3}, [0.1, 0.1, 0.1], 0),
        ({"players": 3, "after": (0, 2)}, [0.05, 0.1, 0.15], 0),
        ({"players": 3, "teams": 2, "after": (0, 1, 2)}, [0.05, 0.25, 0.05], 0),
        ({"players": 80, "teams": 2, "after": (0, 79)}, [0.05, 0.25] * 40, 0),
    ],
)
def test_each_ending_pays_what_the_docs_say(keys, wins, loss):
    found = ludochain.analyse(written(ENDINGS, **keys))
    assert list(found["win_probability"]) == pytest.approx(wins)
    assert (found["loss_probability"], found["draw_probability"]) == pytest.approx((loss, 0.3))
    assert found["absorption"].droplevel("state")["End()"] == pytest.approx(0.4)
    assert "rules" not in set(found.notes.topic)


def test_a_win_that_far_seats_share_is_left_to_python():
    game = written(ENDINGS, players=20, after=(0, 19))
    with pytest.raises(InputError, match="a shared win names a seat that is 14 or more after"):
        ludochain.analyse(game, engine="compiled")


def test_a_loss_alone_makes_the_win_the_objective():
    misere = ludochain.analyse(written(PIG.replace("Win()", "Lose()"), goal=6))
    same = ludochain.analyse(written(PIG.replace("Win()", "Win(after=1)"), goal=6))
    assert misere["value"] == pytest.approx(same["value"])


def test_teams_by_seat_are_one_value_of_a_sweep():
    game = written(ENDINGS, players=4)
    assert len(ludochain.sweep(game, teams=[[1, 2], [3, 4]], after=[(0,), (1,)]).variants) == 2
    assert len(ludochain.sweep(game, teams=[1, 2, [[1, 2], [3, 4]]]).variants) == 3


def test_a_parameter_named_teams_is_the_rules_own():
    game = written(ENDINGS.replace("after=(0,)", "after=(0,), teams=7"), players=2, teams=1)
    assert list(ludochain.analyse(game)["win_probability"]) == pytest.approx([0.1, 0.2])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"teams": 5}, "teams: 5 is not between 1 and 4"),
        ({"teams": [1, 2, 1, 2]}, "is not a list of teams"),
        ({"teams": [[1, 2], [3]]}, "seat 4 is in no team"),
        ({"teams": [[1, 2], [2, 3, 4]]}, "seat 2 is given twice"),
        ({"teams": [[0, 1], [2, 3]]}, "there is no seat 0. The seats are 1 to 4"),
        ({"teams": [[1, 2, 3, 4], []]}, "a team has no seats"),
        ({"teams": 2, "policy": "best_response"}, "best_response is for one team"),
    ],
)
def test_teams_that_cannot_be_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        ludochain.analyse(written(PIG, players=4, **keys))


@pytest.mark.parametrize(
    ("after", "message"), [("()", "names no seat"), ("'me'", "number of seats")]
)
def test_a_win_for_no_seat_is_refused(after, message):
    with pytest.raises(InputError, match=message):
        ludochain.analyse(written(ENDINGS.replace("after=after", f"after={after}")))
