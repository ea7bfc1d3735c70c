"""Games that are solved without a model. The smaller ones have one too, to compare with."""

from functools import cache
from itertools import product

import pandas as pd
import pytest

import ludochain
from choosing import GAMBLER, PIG, written
from ludochain import LudochainError
from ludochain.engine import choice
from ludochain.engine.threads import Threads
from ludochain.games.python import computation, spec
from ludochain.model import budget, capacity
from ludochain.solve.large import bounds, reached, values


def pig(**keys):
    return written(PIG, value_only=True) | keys


@pytest.mark.parametrize(
    ("keys", "value", "states"),
    [
        ({"goal": 100}, 0.5305927253, 480_448),
        ({"goal": 100, "players": 1, "objective": {"minimise": "length"}}, 12.5452323520, 4_854),
    ],
)
def test_pig_has_its_known_values(keys, value, states):
    found = ludochain.analyse(pig(**keys))
    assert found["error_bound"] < 1e-9
    assert found["value"] == pytest.approx(value, abs=5e-11 + value * found["error_bound"])
    assert found["states"] == states


@pytest.mark.parametrize("objective", ["win", {"minimise": "bust"}, {"maximise": "length"}])
def test_the_bound_covers_the_exact_fraction(objective):
    exact = ludochain.analyse(written(PIG, goal=6, objective=objective))
    found = ludochain.analyse(pig(goal=6, objective=objective))
    assert abs(found["value"] - exact["value"]) <= found["error_bound"] < 1e-9


def test_the_digits_depend_on_neither_threads_nor_memory(monkeypatch):
    monkeypatch.setattr(bounds, "TASK", 2**12)  # so that components are swept in waves
    found = []
    for threads, share in (1, 0.8), (3, 0.8), (2, 0):
        monkeypatch.setattr(values, "cores", lambda threads=threads: threads)
        monkeypatch.setattr(bounds, "KEPT_SHARE", share)
        found.append(ludochain.analyse("ur", value_only=True)["value"])
    assert found == [found[0]] * 3
    assert found[0] == pytest.approx(0.5185729075, abs=1e-10)


def test_a_move_that_needs_more_room_is_not_taken_for_the_one_before(monkeypatch):
    source = """
def start():
    return 0
def step(state):
    if state < 3:
        for face in range(4 ** (4 - state)):
            yield 1, scored(state, face)
def scored(state, face):
    yield 1, onward(state), {"points": face}
def onward(state):
    yield Choice("plain"), state + 1
    yield Choice("bonus"), state + 1, {"points": 1}
"""

    def on_a_new_thread(threads, *rest):
        """One that took no part in the listing has yet to make room for the wider moves."""
        return bounds.bounds(Threads(threads.program, 1), *rest)

    monkeypatch.setattr(values, "bounds", on_a_new_thread)
    found = ludochain.analyse(written(source, objective="maximise points", value_only=True))
    assert "Best play is solved" in " ".join(found.notes.note)
    assert found["value"] == pytest.approx((255 + 63 + 15) / 2 + 3)


def test_calls_that_are_kept_from_move_to_move_change_no_digit(monkeypatch):
    source = """
def start():
    return 0
def step(n):
    yield 1, n // 2
    yield 2, relay(n, 3)
def relay(n, left):
    yield Choice("stop"), land(n, left)
    if left:
        yield Choice("go"), relay(n, left - 1)
def land(n, left):
    yield 1, Win() if n > 30 else n + 1 + left
    yield left, relay(n, 0) if n % 7 == 3 else max(0, n - left)
"""
    game, found = written(source, objective={"minimise": "length"}), set()
    monkeypatch.setattr(reached, "TASK", 50)
    for threads in 1, 2, 3:
        monkeypatch.setattr(values, "cores", lambda threads=threads: threads)
        found.add(ludochain.analyse(game, value_only=True)["value"])
    assert list(found) == [pytest.approx(ludochain.analyse(game)["value"], rel=1e-9)]


def test_best_play_is_solved_past_the_default_limit_but_not_past_one_that_is_set(monkeypatch):
    monkeypatch.setattr(spec, "STATES_WITH_CHOICES", 100)
    found = ludochain.analyse(written(PIG, goal=20))
    assert found["value"] == pytest.approx(0.6155585498, abs=1e-10)
    assert "Best play is solved" in " ".join(found.notes.note)
    with pytest.raises(LudochainError, match="more than 100 states"):
        ludochain.analyse(written(PIG, goal=20, max_states=100, policy="optimal"))
    with pytest.raises(LudochainError, match="only if they are compiled"):
        ludochain.analyse(written(PIG, goal=20, engine="python"))


@pytest.mark.parametrize("policy", ["optimal", ["optimal", "random"]])
def test_simulation_follows_the_solved_policy(policy):
    exact = ludochain.analyse(written(PIG, goal=20, policy=policy))["value"]
    found = ludochain.simulate(pig(goal=20, policy=policy), games=40_000, threads=2)
    row = found.summary.set_index("quantity").loc["value"]
    assert abs(row.estimate - exact) < 4 * row.stderr


@pytest.mark.parametrize(("game", "state"), [("pig", ((3, 9), 6)), ("ur", ((0,), (6,)))])
def test_advice_is_that_of_the_model(game, state):
    keys = {"goal": 20} if game == "pig" else {"pieces": 1}
    expected = ludochain.analyse(game, **keys).advise(state)
    results = ludochain.analyse(game, value_only=True, **keys)
    columns = ["call", "choice", "value", "regret"]
    found, expected = (
        each[columns].sort_values(columns[:2], ignore_index=True)
        for each in (results.advise(state), expected)
    )
    pd.testing.assert_frame_equal(found, expected, rtol=0, atol=1e-9)
    with pytest.raises(LudochainError, match="not a state that the game reaches"):
        results.advise("nowhere")


def test_one_game_is_shown_with_the_choices_of_the_model():
    expected = ludochain.play("pig", goal=40, seed=3)
    assert {"roll", "hold"} == set(expected.choice)
    pd.testing.assert_frame_equal(ludochain.play("pig", goal=40, seed=3, value_only=True), expected)


def test_against_another_policy_a_large_games_value_is_only_estimated(monkeypatch):
    monkeypatch.setattr(spec, "STATES_WITH_CHOICES", 10)
    summary = ludochain.analyse(pig(policy=["optimal", "random"])).summary
    assert "value" not in set(summary.quantity)


@pytest.mark.parametrize(
    "game",
    [pig(policy=["optimal", "random"]), written(GAMBLER, goal=30, value_only=True)],
    ids=["against another policy", "with a stake of nothing"],
)
def test_value_only_never_changes_whether_there_is_a_value(game):
    assert ludochain.analyse(game)["value"] == ludochain.analyse(game, value_only=False)["value"]


def test_a_value_is_solved_before_the_model_is_listed_and_keeps_its_digits(monkeypatch):
    expected = ludochain.analyse(pig(value_only=False, engine="python"))
    monkeypatch.setattr(computation, "WORTH_SKIPPING_THE_MODEL", 0)
    with monkeypatch.context() as unlistable:
        unlistable.setattr(computation, "model_of", None)
        found = ludochain.analyse(pig(value_only=False))
        early = found["value"], found["error_bound"], found["states"]
    assert early[0] == pytest.approx(expected["value"], abs=early[1])
    assert found["mean_length"] == pytest.approx(expected["mean_length"])
    assert (found["value"], found["error_bound"], found["states"]) == early
    pd.testing.assert_frame_equal(found.by_choice, expected.by_choice)
    pd.testing.assert_frame_equal(found.advise((0, 0, 4)), expected.advise((0, 0, 4)))


@pytest.mark.parametrize("game", [PIG, GAMBLER], ids=["bounded", "with a stake of nothing"])
def test_a_listing_that_turns_out_long_gives_the_same_answers(game, monkeypatch):
    keys = {"goal": 30} if game is GAMBLER else {}
    expected = ludochain.analyse(written(game, **keys))
    monkeypatch.setattr(choice, "WORTH_COMPILING", 50)
    found = ludochain.analyse(written(game, **keys))
    for quantity in "value", "mean_length":
        assert found[quantity] == pytest.approx(expected[quantity])


def test_a_large_games_best_play_is_solved_once(monkeypatch):
    monkeypatch.setattr(spec, "STATES_WITH_CHOICES", 10)
    monkeypatch.setattr(computation, "WORTH_SKIPPING_THE_MODEL", 0)
    found = ludochain.analyse(pig(value_only=False))
    monkeypatch.setattr(values, "Search", None)
    assert "because the game has more than 10 states" in " ".join(found.notes.note)
    assert found.advise((0, 0, 4)).regret[0] == 0


def test_value_only_gives_way_where_the_rules_are_not_compiled():
    assert ludochain.analyse(pig(engine="python"))["value"] == pytest.approx(
        0.7094243226, abs=1e-10
    )


def test_a_large_game_that_can_stall_for_ever_is_refused(monkeypatch):
    monkeypatch.setattr(spec, "STATES_WITH_CHOICES", 10)
    with pytest.raises(LudochainError, match="can go on for ever"):
        ludochain.analyse(written(GAMBLER, goal=30))


def test_an_objective_that_never_happens_is_refused():
    with pytest.raises(LudochainError, match='Did you mean "bust"'):
        ludochain.analyse(pig(objective={"minimise": "busts"}))


def test_so_is_one_that_happens_only_with_no_weight():
    rules = PIG.replace("    *banked, risked", '    yield 0, Win(), "prize"\n    *banked, risked')
    with pytest.raises(LudochainError, match='unknown event "prize"'):
        ludochain.analyse(written(rules, value_only=True, objective={"maximise": "prize"}))


def test_a_game_that_cannot_fit_stops_with_the_size_reached(monkeypatch):
    monkeypatch.setattr(capacity, "free_memory", lambda: 10**6)
    monkeypatch.setattr(capacity, "_held", lambda: 1)
    with pytest.raises(LudochainError, match=r"does not fit in memory: [\d,]+ states"):
        ludochain.analyse(pig(goal=100))


DICE_RACE = """
def start(players=3):
    return (0,) * players

def step(places):
    yield 1, (*places[1:], 0)
    yield 2, Again((places[0] + 1, *places[1:])) if places[0] < 4 else Win(after=1)
    yield 3, (*places[1:], places[0] + 2) if places[0] < 3 else Win() if places[1] else Draw()
"""
BUMPING = {"kind": "race", "squares": 12, "jumps": {3: 9, 11: 2}, "players": 3, "collision": "bump"}


@pytest.mark.parametrize("game", [BUMPING, written(DICE_RACE)], ids=["bump", "draws"])
def test_a_chain_with_too_many_transitions_gets_its_length_and_winners(monkeypatch, game):
    listed = ludochain.analyse(game)
    monkeypatch.setattr(budget, "MOST_TRANSITIONS", 150)
    found = ludochain.analyse(game)
    assert "simulated_only" in set(found.notes.topic)
    assert found["mean_length"] == pytest.approx(listed["mean_length"], rel=1e-9)
    assert found["states"] == listed["states"]
    assert found.by_seat.exact.tolist() == pytest.approx(listed.by_seat.exact.tolist(), abs=1e-9)


def test_yahtzees_last_two_boxes_are_worth_what_a_naive_player_makes_of_them():
    """The yahtzee box and chance, with the bonus for a second yahtzee."""

    @cache
    def thrown(card, kept, rerolls):
        throws = [tuple(sorted((*kept, face))) for face in range(1, 7)]
        return sum((thrown if len(dice) < 5 else held)(card, dice, rerolls) for dice in throws) / 6

    @cache
    def held(card, dice, rerolls):
        boxes, has_fifty = card
        five = len(set(dice)) == 1
        options = [
            (50 * five if box == "yahtzee" else sum(dice) + 100 * (five and has_fifty))
            + (thrown((boxes - {box}, box == "yahtzee" and five), (), 2) if boxes - {box} else 0)
            for box in boxes
        ]
        masks = product([0, 1], repeat=5) if rerolls else ()
        keeps = {tuple(die for die, keep in zip(dice, mask, strict=True) if keep) for mask in masks}
        return max(options + [thrown(card, kept, rerolls - 1) for kept in keeps - {dice}])

    expected = thrown((frozenset({"yahtzee", "chance"}), False), (), 2)
    for value_only in True, False:
        found = ludochain.analyse("yahtzee", boxes=2, value_only=value_only)
        assert found["value"] == pytest.approx(expected, rel=1e-12)
