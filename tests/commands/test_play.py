"""`ludochain play`, driven as a player would."""

import io
import re

import pytest
import yaml

from choosing import MATCHES, SECOND_ROLL, written
from ludochain.cli import main
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load
from ludochain.games.python.computation import PythonComputation
from ludochain.model.objective import Objective
from ludochain.model.unlisted import Unlisted
from ludochain.policies.solution import Advice, Solution

POINTS = {"maximise": "points"}


@pytest.fixture
def play(tmp_path, monkeypatch, capsys):
    def played(game, typed, *options):
        (path := tmp_path / "game.yaml").write_text(yaml.safe_dump(game))
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        main(["play", str(path), *options])
        return capsys.readouterr().out

    return played


def test_a_mistake_is_priced_and_the_policy_punishes_it(play):
    said = play(written(MATCHES), ["?", "3", "2"])
    assert re.search(r"1 +100% +best\n +2 +0% +costs 100 percentage points", said)
    assert "That is not one of the choices." in said
    assert said.endswith(
        "That cost 100 percentage points: “1” was best.\n\n"
        "Seat 2 moves:\n  ||\nSeat 2 takes “2”.\n\nSeat 2 wins.\n"
        "You made 1 mistake in 1 decision, costing 100 percentage points in all.\n"
    )


def test_the_second_seat_is_valued_against_the_first_seats_own_policy(play):
    source = MATCHES + "def one(left, choices):\n    return 1"
    game = written(source, matches=7, policy=["one", "random"])
    said = play(game, ["?", "b", "b", ""], "--seat", "2")
    # Six matches lose against best play, but win against someone who always takes one.
    assert re.search(r"\|{6}\n  \[a\] 1\n  \[b\] 2\n> +1 +100% +best\n +2 +100% +best", said)
    assert "Seat 1 wins." in said


@pytest.mark.parametrize("keys", [{}, pytest.param({"value_only": True}, marks=pytest.mark.slow)])
def test_any_position_is_looked_up_and_a_seed_repeats_a_game(play, keys):
    game = written(SECOND_ROLL, objective=POINTS, **keys)
    typed = ["? 1, pips=2", "? 9", "AGAIN", "1"]
    said = play(game, typed, "--seed", "5")
    assert re.search(r"pips 2”:\n +again +3.5 +best\n +<b>keep</b> +2 +costs 1.5\n", said)
    assert re.search(r"no choice is listed at the state 9|9 is not a state", said)
    first, second = map(int, re.findall(r"pips (\d)”:\n  \[1\]", said))
    cost = max(0, first - 3.5) + max(0, 3.5 - second)
    assert f"costing {cost:g} in all" in said if cost else "no mistakes in 2" in said
    assert "The game is over." in said
    assert said == play(game, typed, "--seed", "5")


def test_a_position_is_typed_with_the_rules_own_classes_and_nothing_else_is_run(play, tmp_path):
    source = """
    from dataclasses import dataclass
    from ludochain import Bag
    @dataclass(frozen=True)
    class Cup:
        dice: Bag
    def start():
        return Cup(Bag("ab"))
    def step(cup):
        for die in cup.dice:
            yield Choice(die), Cup(cup.dice - (die,)), {"points": len(cup.dice) * (die == "a")}
    """
    typed = ["? Cup(dice=Bag('a'))", f"? open('{tmp_path}/made', 'w')", "quit"]
    said = play(written(source, objective=POINTS), typed)
    assert re.search(r"> +a +1 +best\n", said)
    assert not (tmp_path / "made").exists()


class Guess(Solution):
    """It has only what every solution must have, and takes two matches to be better than one."""

    error_bound = 0

    def __init__(self, game):
        self._rules = computation_of(game).as_rules()
        self.objective, self.teams, self.lineup = Objective(), game.seating, game.lineup

    @property
    def rules(self):
        return self._rules

    def advice(self, state, seat=None):
        return Advice(["", ""], ["2", "1"], [0.7, 0.4], [0, 0.3], [1, 0], [1, 0])

    def best_choice(self, decision):
        return len(decision.offer.labels) - 1

    value = response_value = as_arrays = None


def test_estimates_are_never_called_best(play, monkeypatch):
    game = written(MATCHES)
    built = Unlisted("it is large.", solution=Guess(load(game)))
    monkeypatch.setattr(PythonComputation, "chain_in_stages", lambda _: (built, None))
    said = play(game, ["?", "? 3", "1", ""]).partition("Your move")[2]
    assert re.search(r"2 +about 70% +rated highest\n +1 +about 40% +costs about 30", said)
    assert "Seat 1 wins.\nYou differed from the policy 1 time in 1 decision" in said
    assert not re.search("best|exact|mistake", said)


def test_a_game_that_is_only_simulated_is_played_with_its_policys_advice(play):
    source = MATCHES + "def one(left, choices):\n    return 1"
    said = play(written(source, policy="one", max_states=2), ["?", "2", ""])
    assert "The policy one would take “1”. The choices have no values" in said
    assert said.endswith("Seat 1 wins.\n")


def test_a_race_without_choices_goes_on_at_each_enter(play):
    said = play({"squares": 2, "dice": [1], "players": 2}, ["", ""])
    assert re.findall(r"(Your move|Seat 2 moves):\n  (\d)", said) == [
        *[("Your move", "0"), ("Seat 2 moves", "0"), ("Your move", "1")]
    ]
    assert said.endswith("Seat 1 wins.\n")


def test_a_game_without_an_end_stops_when_the_input_does(play):
    source = "\ndef start(players=2):\n    return 0\ndef step(n):\n    yield 1, Again(1 - n)"
    assert play(written(source), [], "--seat", "2").count("Seat 1 moves") == 201


def test_a_seat_that_the_game_lacks_is_refused(play, capsys):
    with pytest.raises(SystemExit, match="2"):
        play(written(MATCHES), [], "--seat", "3")
    assert "the game has 2 seats, so there is no seat 3" in capsys.readouterr().err
