"""Rules with choices: best play, policies and advice, against published and derived values."""

import math
import re
from fractions import Fraction

import pytest

import ludochain
from agreeing import assert_mean_of, assert_simulation_agrees
from choosing import GAMBLER, PIG, PIG_TURN, UR, written
from lookup import estimate, exact, notes, rows
from ludochain import InputError
from ludochain.games.kinds import computation_of, restore
from ludochain.games.loading import load
from ludochain.model.moves import flattened
from ludochain.pipeline.model_arrays import as_arrays, from_arrays

POINTS, SHORTEST = {"maximise": "points"}, {"minimise": "length"}


def analysed(source, **keys):
    return ludochain.analyse(written(source, **keys))


def choices(results, quantity, name, **keys):
    found = rows(results, "by_choice", quantity, name=name, **keys)
    return dict(zip(found.choice, found.exact, strict=True))


def best(results, name):
    return [label for label, regret in choices(results, "regret", name).items() if regret == 0]


def fraction(results):
    return Fraction(rows(results, "summary", "value").fraction.item())


# Known values


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        ({"goal": 10}, 0.7094243226),
        ({"goal": 20}, 0.6155585498),
        ({"goal": 30, "policy": ["best_response", {"name": "hold_at", "total": 10}]}, 0.7624473334),
    ],
)
def test_pig_for_two(keys, value):
    results = analysed(PIG, **keys)
    assert results["value"] == pytest.approx(value, abs=1e-10)
    assert exact(results, "win_probability", "by_seat", seat=1) == pytest.approx(value, abs=1e-9)
    assert results["error_bound"] < 1e-9


@pytest.mark.parametrize(
    ("policy", "turns"), [("optimal", 12.5452323520), ("hold_at", 12.6367694905)]
)
def test_pig_alone_in_the_fewest_turns(policy, turns):
    results = analysed(PIG, players=1, goal=100, objective=SHORTEST, policy=policy)
    assert [results["value"], results["mean_length"]] == pytest.approx([turns] * 2, abs=1e-9)
    assert results["loss"].item() == pytest.approx(turns - 12.5452323520, abs=1e-9)


def test_a_turn_of_pig_ties_at_twenty():
    results = analysed(PIG_TURN, objective="maximize points")
    assert float(fraction(results)) == pytest.approx(8.1417948937, abs=1e-10)
    assert [best(results, at) for at in ("19", "20", "21")] == [
        ["roll"],
        ["roll", "hold"],
        ["hold"],
    ]
    assert choices(results, "value", "21") == {"roll": 125 / 6, "hold": 21}
    assert rows(results, "by_choice", "value", name="21", choice="roll").fraction.item() == "125/6"


def test_the_gambler_never_stakes_nothing_though_it_ties():
    results = analysed(GAMBLER)
    assert results["value"] == pytest.approx(0.1086587436, abs=1e-10)
    assert results["finish_probability"] == 1
    assert (best(results, "51"), best(results, "64")) == (["0", "1", "49"], ["0", "11", "14", "36"])
    assert choices(results, "probability", "64")["36"] == 1
    assert fraction(analysed(GAMBLER, purse=1, goal=4)) == Fraction(4, 25)


def test_a_written_policy_loses_the_sum_of_its_regrets():
    results = analysed(GAMBLER, purse=5, goal=20, policy="timid")
    ruin = (Fraction(3, 2) ** 5 - 1) / (Fraction(3, 2) ** 20 - 1)
    assert fraction(results) == ruin
    costs = results["by_choice", "regret"] * results["by_choice", "visits"]
    assert [results["loss"].item(), costs.sum()] == pytest.approx([0.16 - ruin] * 2)


def test_ur_with_two_pieces():
    results = analysed(UR)
    assert results["value"] == pytest.approx(0.5185729075, abs=1e-10)
    assert results["states"] == 12_870
    matchups = results["by_matchup", "value"]
    assert matchups[1, "best_response", "random"] == pytest.approx(0.7617353900, abs=1e-10)
    assert matchups[2, "best_response", "random"] == pytest.approx(1 - 0.2713297501, abs=1e-10)
    assert matchups[1, "random", "random"] == pytest.approx(0.5242568799, abs=1e-10)
    opening = rows(results, "by_choice", "value", state=0)
    assert list(opening.call) == [f"moves(pips={pips})" for pips in (1, 2, 3, 4)]


# Seats


def test_unlike_seats_have_states_of_their_own_but_are_counted_once():
    alike, unlike = analysed(PIG), analysed(PIG, policy=["optimal", "random"])
    assert unlike["states"] == alike["states"]
    assert choices(unlike, "probability", "(0, 0, 2)") == {"roll": 1, "hold": 0}
    assert choices(unlike, "probability", "(0, 0, 2) for seat 2") == {"roll": 0.5, "hold": 0.5}
    assert unlike["value"] == pytest.approx(alike["by_matchup", "value"][1, "optimal", "random"])
    assert list(unlike["by_player", "value"]) == pytest.approx(list(unlike["win_probability"]))


def test_a_best_response_among_three_beats_every_other_policy():
    results = analysed(
        PIG, players=3, goal=7, total=3, policy=["hold_at", "best_response", "hold_at"]
    )
    second = results["by_matchup", "value"][2, :, "hold_at"]
    assert second["best_response"] == pytest.approx(results["win_probability"][3, 2])
    assert second["best_response"] > max(second["hold_at"], second["random"]) + 0.01


def test_three_optimal_seats_get_a_checked_equilibrium():
    results = analysed(PIG, players=3, goal=7)
    assert "There may be others" in notes(results)
    matchups = results["by_matchup", "value"]
    for seat in 1, 2, 3:
        wins = results["win_probability"][3, seat]
        assert matchups[seat, "best_response", "optimal"] == pytest.approx(wins)


def test_three_seats_with_no_pure_equilibrium_are_refused():
    # Each would rather that the next seat quit than quit, and rather quit than let the last do so.
    source = """
    def start(players=3):
        return 0
    def step(state):
        if state == 0:
            yield Choice("quit"), shares()
            yield Choice("pass"), go_on()
    def shares():
        yield 1, Win()
        yield 3, Win(after=2)
    def go_on():
        yield 99, 0
        yield 1, Draw()
    """
    with pytest.raises(InputError, match=r"no equilibrium.*\[best_response, random, random\]"):
        analysed(source)


def test_opponents_play_for_the_difference_in_a_total():
    # Take a coin from either end of the row. Taking the 2 would uncover the 9.
    source = """
    def start(players=2):
        return 2, 9, -1, 1
    def step(row):
        if row:
            yield Choice("left"), row[1:], {"points": row[0]}
            yield Choice("right"), row[:-1], {"points": row[-1]}
    """
    results = analysed(source, objective=POINTS)
    assert fraction(results) == (1 + 9) - (2 - 1)
    assert choices(results, "regret", "(2, 9, -1, 1)") == {"left": 9 - (2 + 1 - 9 + 1), "right": 0}


def test_a_player_who_is_behind_stalls_for_a_half():
    source = """
    def start(players=2):
        return 0
    def step(state):
        yield Choice("duel"), duel()
        yield Choice("wait"), state
    def duel():
        yield 1, Win()
        yield 2, Win(after=1)
    """
    results = analysed(source)
    assert (fraction(results), results["finish_probability"]) == (Fraction(1, 2), 0)


def test_the_player_who_is_ahead_does_not_count_on_the_other_to_end_the_game():
    # Handing over ties with walking, and would be quicker if the other were to resign.
    source = """
    def start(players=2):
        return "ahead"
    def step(state):
        if state == "ahead":
            yield Choice("hand over"), "behind"
            yield Choice("walk"), Again(3)
        elif state == "behind":
            yield Choice("hand back"), "ahead"
            yield Choice("resign"), Win(after=1)
        else:
            yield 1, Again(state - 1) if state else Win()
    """
    results = analysed(source)
    assert best(results, "ahead") == ["hand over", "walk"]
    assert choices(results, "probability", "ahead")["walk"] == 1


# Games that need not end

LOOP = """
def start():
    return "here"
def step(state, out=1, back=1):
    if state == "here":
        yield Choice("round"), Again("there"), {"points": out}
        yield Choice("stop"), "end", {"points": -3}
    elif state == "there":
        yield 1, Again("here"), {"points": back}
"""


@pytest.mark.parametrize(
    ("keys", "value", "finishes"),
    [
        ({"out": 1, "back": -2}, -3, 1),
        ({"out": 0, "back": 0}, 0, 0),
        ({"objective": SHORTEST}, 1, 1),
    ],
)
def test_loops_that_lose_or_gain_nothing_have_an_answer(keys, value, finishes):
    results = analysed(LOOP, **{"objective": POINTS} | keys)
    assert (results["value"], results["finish_probability"]) == (value, finishes)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({}, "more points each time, so the total has no limit"),
        ({"back": -1}, "both signs"),
        ({"objective": {"maximise": "length"}}, "its length has no limit"),
    ],
)
def test_totals_without_a_limit_are_refused_with_the_cause(keys, cause):
    with pytest.raises(InputError, match=f"come back to state t?here for ever.*{cause}"):
        analysed(LOOP, **{"objective": POINTS} | keys)


@pytest.mark.parametrize(("back", "value"), [(1, math.inf), (-1, math.nan)])
def test_a_written_policy_that_loops_has_no_finite_value(back, value):
    policy = 'def circle(state, choices):\n    return "round"'
    results = analysed(LOOP + policy, objective=POINTS, policy="circle", back=back)
    assert exact(results, "value") == pytest.approx(value, nan_ok=True)
    assert "The choices are not valued" in notes(results)


def test_a_trap_is_avoided_if_it_can_be_and_else_the_length_is_infinite():
    source = """
    def start():
        return 0
    def step(at, detour=True):
        if at == 0:
            yield Choice("leap"), leap()
        if at == "pit":
            yield 1, at
        elif detour and at < 3:
            yield Choice("walk"), at + 1
    def leap():
        yield 99, 3
        yield 1, "pit"
    """
    results = analysed(source, objective=SHORTEST)
    assert choices(results, "regret", "0") == {"leap": math.inf, "walk": 0}
    assert results["value"] == 3
    results = analysed(source, objective=SHORTEST, detour=False)
    assert results["value"] == math.inf
    assert "Whatever is chosen, the game may go on for ever" in notes(results)


# Nested calls and written policies

TWO_DICE = """
def start():
    return "start"
def step(state):
    if state == "start":
        yield from dice(2, 0)
def dice(left, total):
    for pips in range(1, 4 + left):
        after = dice(left - 1, total + pips) if left > 1 else total + pips
        yield 1, after, {"pips": pips}
"""


def test_nested_calls_add_no_state_and_no_length_and_their_amounts_add_up():
    results = analysed(TWO_DICE)
    assert (results["states"], results["mean_length"]) == (1 + 8, 1)
    assert results["absorption"][:, "5"].item() == pytest.approx(4 / 20)
    assert results["mean_count"].item() == pytest.approx(3 + 2.5)
    assert results["sd_count"].item() == pytest.approx((24 / 12 + 15 / 12) ** 0.5)


def test_weights_that_overflow_in_a_nested_call_are_rounded():
    source = """
    def start():
        return 0
    def step(state):
        for total in [] if state else [2**40 - 87, 2**40 - 167]:
            yield 1, third(total)
    def third(total):
        yield total // 3, 1
        yield total - total // 3, 2
    """
    chain = flattened(computation_of(load(written(source))).build())
    assert chain.rounded
    assert chain.weight / chain.weight.sum() == pytest.approx([1 / 6, 1 / 3] * 2, abs=1e-11)


def test_a_call_that_nests_without_end_is_played_though_it_cannot_be_listed():
    source = """
    def start():
        return 0
    def step(state):
        if not state:
            yield from flip()
    def flip():
        yield 1, flip(), "heads"
        yield 1, 1
    """
    results = ludochain.simulate(written(source), games=2000)
    assert_mean_of([1], *estimate(results, "mean_count", "by_event"))
    assert "nests them more than" in notes(analysed(source))


KEEP = """
def start():
    return "start"
def step(state):
    if state == "start":
        yield Choice("play"), throw(True)
        yield Choice("fold"), "end"
def throw(first):
    for pips in range(1, 7):
        yield (1, decide(pips)) if first else (1, "end", {"points": pips})
def decide(pips):
    yield Choice("keep"), "end", {"points": pips}
    yield Choice("again"), throw(False)
def fussy(state, choices, pips, least=5):
    return "play" if pips is None else "keep" if pips >= least else "again"
def curious(state, choices):
    return {label: 1 if after == "end" else len(list(after)) for label, after in choices.items()}
"""


@pytest.mark.parametrize(
    ("policy", "value"),
    [
        ("optimal", Fraction(17, 4)),
        ("Fussy", Fraction(25, 6)),
        ({"name": "fussy", "least": "6"}, Fraction(47, 12)),
        ("random", Fraction(7, 4)),
        ("curious", Fraction(6, 7) * Fraction(7, 2)),
    ],
)
def test_a_policy_sees_the_call_and_its_choices_and_may_mix_them(policy, value):
    game = written(KEEP, objective=POINTS, policy=policy)
    assert fraction(ludochain.analyse(game)) == value
    assert restore(load(game).canonical()) == load(game)


def test_choices_within_a_move_are_listed_by_their_call():
    results = analysed(KEEP, objective=POINTS)
    assert choices(results, "regret", "start", call="decide(pips=2)") == {"keep": 1.5, "again": 0}
    visits = choices(results, "visits", "start", call="decide(pips=4)")
    assert visits == pytest.approx({"keep": 1 / 6, "again": 0})


@pytest.mark.parametrize(
    "game",
    [
        written(PIG, policy=["optimal", {"name": "hold_at", "total": 4}]),
        written(KEEP, objective=POINTS),
    ],
)
def test_the_policies_are_simulated_and_agree(game):
    assert_simulation_agrees(game, least=5, games=4000)
    value, error = estimate(ludochain.simulate(game, games=4000), "value")
    assert_mean_of([ludochain.analyse(game)["value"]], value, error)


def test_a_game_too_large_to_list_is_played_under_written_policies_but_not_best():
    game = written(PIG, total=4, policy=["random", "hold_at"])
    played = ludochain.simulate(game, games=2000, max_states=10)
    assert_mean_of([ludochain.analyse(game)["value"]], *estimate(played, "value"))
    with pytest.raises(InputError, match=r"optimal play needs every state.*max_states.*random"):
        analysed(PIG, max_states=10, policy="optimal")


def test_a_chain_is_stored_with_what_it_came_from():
    game = load(written(PIG, goal=5, policy=["best_response", "hold_at"]))
    chain = computation_of(game).chain()
    stored = from_arrays(as_arrays(chain), computation_of(game).as_rules)
    assert (stored.objective, list(stored.solution.lineup)) == (chain.objective, list(game.lineup))
    assert as_arrays(stored).keys() == as_arrays(chain).keys()


@pytest.mark.parametrize(
    ("header", "use", "chooses"),
    [
        ("import ludochain as lc", "lc.Choice", True),
        ("from ludochain import Choice as Pick", "Pick", True),
        ("from ludochain import *", "Choice", True),
        ("from ludochain import Choice", "abs", False),
        ("from ludochain import Win\nChoice = abs", "Choice", False),
    ],
)
def test_rules_have_choices_only_if_they_use_ours(header, use, chooses):
    source = f"{header}\ndef start():\n    return 0\ndef step(state):\n    yield {use}(1), 0"
    assert load({"kind": "python", "source": source}).chooses == chooses


def test_rules_keep_parameters_named_like_the_keys_of_choices():
    source = """
    def start(policy="cautious", objective=2):
        return policy * objective
    def step(state):
        yield from ()
    """
    game = load(
        {"kind": "python", "source": written(source)["source"].split("\n", 1)[1]}, {"policy": "ab"}
    )
    assert computation_of(game).as_rules().start() == "abab"
    assert computation_of(restore(game.canonical())).as_rules().start() == "abab"


# Mistakes


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("yield Choice(1), 1; yield 1, 2", 5, "choices are mixed with chances"),
        ("yield 1, 1; yield Choice(1), 2", 5, "choices are mixed with chances"),
        ("yield Choice('a'), 1; yield Choice('a'), 2", 5, "the label 'a' is offered twice"),
        ("yield Choice([1]), 1", 5, "[1] cannot be a label"),
        ("yield 1, Choice(1)", 5, "a Choice goes in place of the weight"),
        ("yield Choice(1), Again(nothing())", 5, "Again takes a state"),
        ("yield Choice(1), nothing()", 6, "this call of nothing yields nothing"),
        ("yield Choice(1), broken()", 9, "ZeroDivisionError"),
        ("yield Choice(1), Draw()", 5, "there is nothing to choose for"),
    ],
)
def test_a_mistake_names_the_state_and_the_line(body, line, message):
    source = f"""
    def start():
        return "here"
    def step(state):
        {body}
    def nothing():
        yield from ()
    def broken():
        yield 1 / 0, 1
    """
    with pytest.raises(InputError, match=f"line {line}, at state 'here': .*{re.escape(message)}"):
        analysed(source)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("'stick'", "returned 'stick', which is not offered. Choose from: 'roll', 'hold'"),
        ("None", "returned None, which is not offered"),
        ("{'roll': 0}", "gave no choice a weight above 0"),
        ("{'roll': -1}", "gave the weight -1"),
        ("next(answers)", "a policy gave different answers when asked twice"),
    ],
)
def test_a_bad_answer_from_a_policy_matters_only_if_it_is_used(answer, message):
    source = PIG + f"def odd(state, choices):\n    return {answer}\n"
    source += "import itertools; answers = itertools.cycle(['roll', 'hold'])"
    with pytest.raises(
        InputError, match=r"line \d+, at state \(0, 0, 2\): .*" + re.escape(message)
    ):
        analysed(source, goal=4, policy="odd")
    assert "odd" not in set(analysed(source, goal=4).by_matchup.policy)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"objective": {"minimise": "busts"}},
            r'line 7, at state \(0, 0, 0\).*Did you mean "bust"',
        ),
        ({"objective": "points"}, "is not an objective"),
        ({"objective": {"maximal": "bust"}}, "unknown objective"),
        ({"policy": "holdat"}, 'Did you mean "hold_at"'),
        ({"policy": {"name": "hold_at", "totl": 3}}, 'Did you mean "total"'),
        ({"policy": {"name": "hold_at", "total": "few"}}, "policy: .*few"),
        ({"policy": {"total": 3}}, "name the policy"),
        ({"policy": ["random"] * 3}, "one for each of 2 seats, not 3"),
        ({"policy": "best_response"}, "is for one seat"),
    ],
)
def test_bad_keys_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        analysed(PIG, goal=4, **keys)


def test_a_game_without_choices_takes_no_policy():
    source = "def start():\n    return 0\ndef step(state):\n    yield from ()"
    with pytest.raises(InputError, match="policy: this game has no choices"):
        ludochain.analyse({"kind": "python", "source": source, "policy": "random"})
