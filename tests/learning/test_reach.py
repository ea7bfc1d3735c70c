"""The estimate of a game's states, which decides whether best play is tried."""

import pytest

import ludochain
from choosing import written
from ludochain.engine.choice import Engine
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load
from ludochain.learning import reach
from ludochain.model.unlisted import TooLarge
from ludochain.solve.large import reached

pytestmark = pytest.mark.xdist_group("learning")

# Each move redraws one of the dials, so every setting is equally likely.
DIALS = """
def start(dials=2):
    return (0,) * dials
def step(state):
    yield Choice("turn"), turn(state)
    yield Choice("turn too"), turn(state)
def turn(state):
    yield 1, Win()
    for number in sorted({*range(10)}):
        yield 10, (*state[1:], number)
"""


def with_program(use, game, **keys):
    computation = computation_of(load(game, keys))
    with computation.running():
        return Engine(computation.as_rules(), "estimated").insist(use, True)


def least_states(game, **keys):
    return with_program(lambda rules: reach.least_states(rules, reach.WITHIN_REACH), game, **keys)


@pytest.mark.parametrize("dials", [3, 6])
def test_the_estimate_is_near_a_number_of_equally_likely_states(dials):
    assert 0.7 < least_states(written(DIALS), dials=dials) / 10**dials < 1.4


def test_a_game_that_is_out_of_reach_is_learned_unless_optimal_is_asked_for(monkeypatch):
    monkeypatch.setattr(reached, "MANY_STATES", 100)
    monkeypatch.setattr(reached, "FEW_STATES", 100)
    monkeypatch.setattr(reach, "WITHIN_REACH", 2_000)
    game = written(DIALS, dials=4, value_only=True, learning={"moves": 1})
    assert "over 2,000 states, by an estimate" in " ".join(ludochain.analyse(game).notes["note"])
    assert ludochain.analyse(game, policy="optimal")["value"] == pytest.approx(1)
    assert ludochain.analyse(game, dials=3)["value"] == pytest.approx(1)


def forbid_the_estimate(monkeypatch):
    monkeypatch.setattr(reach, "least_states", lambda *_: pytest.fail("it was estimated"))


def test_many_transitions_among_few_states_call_for_no_estimate(monkeypatch):
    monkeypatch.setattr(reached, "MANY_TRANSITIONS", 0)
    forbid_the_estimate(monkeypatch)
    assert ludochain.analyse(written(DIALS, dials=4, value_only=True))["states"] == 10**4 + 1


def test_no_estimate_is_made_if_too_few_moves_can_be_afforded_for_it_to_tell(monkeypatch):
    monkeypatch.setattr(reached, "MANY_TRANSITIONS", 0)
    monkeypatch.setattr(reached, "FEW_STATES", 0)
    monkeypatch.setattr(reach, "MOST_SECONDS", 0.001)
    forbid_the_estimate(monkeypatch)
    assert ludochain.analyse(written(DIALS, dials=4, value_only=True))["states"] == 10**4 + 1


# Each move adds a digit, so the game is in stages. The rolls make its moves wide.
DIGITS = """
def start():
    return 1
def step(number):
    if number < 10**9:
        yield Choice("go on"), roll(number)
        yield Choice("go on too"), roll(number)
def roll(number):
    for roll in range(100):
        yield 1, 10 * number + roll % 10, "rolls"
"""


def test_a_game_in_stages_is_found_to_be_out_of_reach_during_backward_induction(monkeypatch):
    monkeypatch.setattr(reached, "MANY_TRANSITIONS", 0)
    monkeypatch.setattr(reach, "WITHIN_REACH", 100_000)
    keys = {"objective": "maximise rolls", "learning": {"moves": 1}}
    notes = ludochain.analyse(written(DIGITS, value_only=True, **keys)).notes["note"]
    assert "over 100,000 states, by an estimate" in " ".join(notes)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "keys", "states"),
    [
        ("ur", {"pieces": 7}, 137_870_098),
        ("yahtzee", {}, 536_448),
        ("ludo", {"players": 2}, None),
        ("cant-stop", {"sides": 6, "shortest": 3}, None),
        ("monopoly-with-money", {}, None),
    ],
)
def test_real_games_fall_on_the_right_side(game, keys, states):
    if states:
        assert least_states(game, **keys) < states
    else:
        with pytest.raises(TooLarge, match="by an estimate"):
            with_program(reach.refuse_if_out_of_reach, game, **keys)


# Two players take one or two from a pile, and whoever takes the last wins. Compiled code needs
# Python for the texts, so often that it gives way.
NIM = """
def start(players=2):
    return 100
def step(pile):
    for take in 1, 2:
        left = int(str(pile)) - int(str(-pile)[:0] or take)
        if left >= 0:
            yield Choice(take), left or Win()
"""


@pytest.mark.parametrize("value_only", [False, True])
def test_a_small_game_whose_compiled_rules_give_way_is_solved_in_python(value_only, monkeypatch):
    monkeypatch.setattr("ludochain.games.python.computation.WORTH_SKIPPING_THE_MODEL", 10)
    monkeypatch.setattr("ludochain.engine.answering.TRIAL_ANSWERS", 100)
    game = written(NIM, value_only=value_only, learning={"moves": 1})
    summary = ludochain.analyse(game).summary.set_index("quantity")
    assert summary.exact["value"] == 1  # The pile is not a multiple of three.
