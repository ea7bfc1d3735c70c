"""Learned play, judged by the exact solver, and the same with a model and without."""

import io
import json
import re
import warnings

import numpy as np
import pytest

import ludochain
from choosing import PIG, written
from lookup import estimate, exact, notes
from ludochain.cli import main
from ludochain.errors import InputError, LudochainError
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load
from ludochain.games.python import learning
from ludochain.learning.fitting import Fitting
from ludochain.pipeline.model_arrays import as_arrays, from_arrays

# The kernels take half a minute to compile, so all the tests of learning share a process.
pytestmark = pytest.mark.xdist_group("learning")

# A walk to the end of a path, one safe step at a time or by a die. Each step earns a shell, and
# what is found on the way is text that is first made as the game runs.
SHORE = """
from dataclasses import dataclass

@dataclass(frozen=True)
class Shore:
    places: tuple
    found: frozenset

def start(players=1):
    return Shore((0,) * players, frozenset())

def step(shore, path=6, may_wait=True):
    if may_wait:
        yield Choice("wait"), Again(shore)
    yield Choice("walk"), arrive(shore, 1, path)
    yield Choice("run"), run(shore, path)

def run(shore, path):
    yield 2, Shore((*shore.places[1:], 0), shore.found), {"shells": -1}
    for steps in 2, 3, 4:
        yield 1, arrive(shore, steps, path)

def arrive(shore, steps, path):
    to = shore.places[0] + steps
    found = shore.found | {f"pool {to}"} if to in (3, 4) else shore.found
    after = Win() if to >= path else Shore((*shore.places[1:], to), found)
    yield 1, after, {"shells": 1 + len(found - shore.found)}

def walker(shore, choices):
    return "walk"
"""
BRIEF = {"learning": {"moves": 20_000}}


@pytest.fixture(scope="module")
def pig():
    return ludochain.analyse("pig", goal=30, policy="learned", learning={"moves": 60_000})


def test_pig_is_learned_to_within_a_tenth_of_a_point_and_the_loss_is_exact(pig):
    best = ludochain.analyse("pig", goal=30)["value"]
    against = pig.by_matchup.query("seat == 1 and against == 'optimal'").set_index("policy")[
        "exact"
    ]
    assert against["optimal"] == pytest.approx(best)
    assert best - 0.001 < against["learned"] <= best + 1e-9
    assert against["hold_at"] < best - 0.05
    assert 0 <= exact(pig, "loss", "by_player", seat=1) < 0.001


def test_the_learners_own_matches_agree_with_the_exact_match_ups(pig):
    solved = pig.by_matchup.query("policy == 'learned'").groupby("against")["exact"].mean()
    rows = pig.by_checkpoint.query("quantity == 'value'")
    assert rows["moves"].nunique() == 6
    assert rows["exact"].isna().all()
    last = rows[rows["moves"] == rows["moves"].max()].set_index("against")
    assert set(last.index) == {"random", "hold_at", "final self"}
    for name in "random", "hold_at":
        assert abs(last.loc[name, "estimate"] - solved[name]) < 4 * last.loc[name, "stderr"] < 0.06
    gain, stderr = estimate(pig, "challenger_gain")
    assert gain < 0.001 + 4 * stderr
    assert "weak_learning" not in set(pig.notes["topic"])


@pytest.mark.parametrize(
    "keys",
    [
        {"objective": {"minimise": "length"}},
        {"objective": {"maximise": "shells"}, "discount": 0.9},
        {"players": 3},
        {"players": 3, "teams": [[1], [2, 3]], "may_wait": False},
    ],
    ids=["length", "discount", "three seats", "uneven teams"],
)
def test_play_without_a_model_is_the_policy_that_a_model_solves_for(keys):
    game = written(SHORE, policy="learned", learning={"moves": 100_000}, **keys)
    solved = ludochain.analyse(game)
    assert 0 <= exact(solved, "loss", "by_player", seat=1) < 0.05
    played = ludochain.simulate(game, 4_000, max_states=3)
    assert played.summary["exact"].isna().all()
    for quantity in "value", "mean_length":
        found, stderr = estimate(played, quantity)
        assert abs(found - solved[quantity]) <= 4 * stderr + 1e-9


def test_the_same_seed_gives_the_same_weights_on_any_number_of_cores(monkeypatch):
    def weights(cores, seed):
        monkeypatch.setattr(learning, "cores", lambda: cores)
        monkeypatch.setattr(learning, "_remembered", {})
        options = {"moves": 5_000, "seed": seed}
        game = load(written(SHORE, players=2, policy="learned", max_states=3, learning=options))
        stored = as_arrays(computation_of(game).chain())
        return {name: each for name, each in stored.items() if "numbering" not in name}

    once = weights(cores=1, seed=1)
    np.testing.assert_equal(weights(cores=3, seed=1), once)
    assert not np.array_equal(
        weights(1, seed=2)["large/learned/output"], once["large/learned/output"]
    )


def test_a_game_past_the_users_limit_is_learned_and_says_so():
    results = ludochain.analyse(written(PIG), goal=20, max_states=50, **BRIEF)
    assert results.summary["exact"].isna().all()
    assert "best play is out of reach: the game has more than 50 states" in notes(results)
    assert "the policy is learned" in results.variants["explanation"].item()
    with pytest.raises(KeyError, match=r"need ludochain\.simulate"):
        results["value"]
    # With 12 banked and 6 at risk, any roll but a one wins.
    advice = results.advise((12, 15, 6))
    assert advice["choice"].tolist() == ["roll", "hold"]
    assert 5 / 6 < advice["value"][0] <= 1
    with pytest.raises(InputError, match="'home' is not a state of this game"):
        results.advise("home")
    moves = ludochain.play(written(PIG), goal=20, max_states=50, **BRIEF)
    assert moves["to"].iloc[-1].startswith("Win")


def test_tension_comes_from_the_learned_chances_and_is_close_to_the_exact():
    keys = {"goal": 40, "policy": "learned", "learning": {"moves": 60_000}}
    solved, played = (
        ludochain.analyse(written(PIG), **keys),
        ludochain.simulate(written(PIG), 100, max_states=50, **keys),
    )
    assert "learner's own estimates" in notes(played)
    # Comebacks are left out: many of this game's chances lie so near their threshold that the
    # network's own error, which no standard error has, decides them.
    assert 0 < estimate(played, "comeback_probability")[0] < 0.5
    for quantity in "lead_changes", "undecided_turns":
        found, stderr = estimate(played, quantity)
        assert 0 < stderr < 0.1
        assert found == pytest.approx(solved[quantity], abs=4 * stderr)


def test_a_person_plays_against_it_and_is_never_told_that_a_choice_is_best(
    tmp_path, monkeypatch, capsys
):
    (path := tmp_path / "game.yaml").write_text(
        json.dumps(written(PIG, goal=20, max_states=50, **BRIEF))
    )
    monkeypatch.setattr("sys.stdin", io.StringIO("roll\n?\n" + "roll\n" * 200))
    main(["play", str(path), "--seed", "1"])
    said = capsys.readouterr().out
    assert "the policy is learned" in said
    assert re.search(r"roll +about \d", said)
    assert re.search(r"Seat \d wins", said)
    assert not re.search(r"\bbest\b|optimal", said)


def test_a_stored_policy_advises_as_it_did():
    computation = computation_of(load(written(PIG, goal=20, max_states=50, **BRIEF)))
    built = computation.chain()
    with computation.running():
        restored = from_arrays(as_arrays(built), computation.as_rules)
        np.testing.assert_equal(*(each.solution.advice((3, 9, 8)) for each in (built, restored)))
    np.testing.assert_equal(restored.learning, built.learning)


def test_a_deal_too_large_to_open_is_played_one_way_and_the_choice_after_it_is_learned():
    source = """
    from ludochain import Bag, draws
    def start():
        return ()
    def step(hand):
        if not hand:
            yield from deal(Bag(range(40)), ())
        else:
            yield Choice("first"), End(), {"points": hand[0]}
            yield Choice("fixed"), End(), {"points": 20}
    def deal(deck, hand):
        for ways, cards, rest in draws(deck):
            dealt = hand + cards
            yield ways, Again(dealt) if len(dealt) == 6 else deal(rest, dealt)
    """
    keys = {"objective": {"maximise": "points"}, "learning": {"moves": 1}, "max_states": 10}
    found, stderr = estimate(ludochain.simulate(written(source), 1_000, **keys), "value")
    assert abs(found - np.maximum(np.arange(40), 20).mean()) < 4 * stderr


@pytest.mark.slow
def test_a_player_who_wants_few_turns_learns_to_stop_and_does_not_diverge():
    keys = {"sides": 6, "shortest": 3, "max_states": 100, "learning": {"moves": 100_000}}
    turns = ludochain.simulate("cant-stop", 300, **keys)["mean_length"]
    assert turns < 9.05  # Glenn and Aloi's tuned heuristic


def test_a_policy_that_is_worse_than_random_play_is_an_error(monkeypatch):
    monkeypatch.setattr(Fitting, "train", lambda *_: None)
    source = """
    def start():
        return None
    def step(picked):
        if picked is None:
            yield Choice("poor"), 0
            yield Choice("rich"), 10
        else:
            yield 1, End(), {"points": picked}
    """
    game = written(source, policy="learned", objective={"maximise": "points"})
    with pytest.raises(
        LudochainError, match=r"learning failed.* value 0, which is worse than random"
    ):
        ludochain.analyse(game, learning={"moves": 1})


def test_a_written_policy_named_learned_wins_over_ours():
    source = PIG.replace("hold_at", "learned")
    ours = ludochain.analyse(written(source), policy="learned", total=4)
    assert ours["value"] == ludochain.analyse(written(PIG), policy="hold_at", total=4)["value"]
    assert ours.by_checkpoint.empty


@pytest.mark.parametrize("fault", ["['walk'][max(shore.places) == 5]", "hash(1) and 'walk'"])
def test_a_written_policy_that_fails_is_left_out_of_the_matches_with_a_note(fault):
    source = SHORE + f"def broken(shore, choices):\n    return {fault}"
    results = ludochain.analyse(written(source, players=2, max_states=3), learning={"moves": 3_000})
    assert set(results.by_checkpoint["against"]) == {"random", "walker", "final self"}
    assert "not compared with “broken”" in notes(results)


ONCE = """
def start():
    return ("new", None)
def step(state, policy=1):
    if state[0] == "new":
        yield Choice("stay"), state, {"cost": 1}
        yield Choice("left"), Again(("done", float("inf"))), {"cost": 100, "points": 2 - policy}
        yield Choice("right"), Again(("done", None)), {"cost": 100, "points": policy - 1}
"""


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        ({"objective": "minimise length"}, 1),
        ({"objective": "minimise cost", "discount": 0.5}, 2),
        ({"objective": "maximise points", "policy": 1}, 1),
        ({"objective": "maximise points", "policy": 2}, 1),
    ],
    ids=["a finish ends the turn", "a cost is put off", "a parameter", "another parameter"],
)
def test_a_lone_players_matches_and_games_both_give_the_plain_answer(keys, value):
    game = written(ONCE, max_states=1, learning={"moves": 2_000}, **keys)
    results = ludochain.simulate(game, 400, cap=50)
    found, stderr = estimate(results, "value")
    assert abs(found - value) <= 4 * stderr
    assert results["by_checkpoint", "value"].iloc[-1] == pytest.approx(value, abs=1e-3)


IMPURE = PIG.replace("banked, risked = state", "banked, risked = state; hash(1)")
RACE = {"squares": 9, "choose_dice": ["d2", "d3"]}


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (
            written(PIG, policy="learned", engine="python"),
            "needs rules that run as compiled code. Leave out",
        ),
        (written(IMPURE, policy="learned"), "needs rules that run as compiled code. .*hash"),
        (written(IMPURE, max_states=5), "optimal play needs every state"),
        (written(PIG, policy="optimal", max_states=5), 'optimal play needs.*"policy: learned"'),
        (written(SHORE, objective="maximise shell", max_states=3), '(?s)"shells".*random moves'),
        (written(PIG, learning={"steps": 5}), 'learning: unknown key "steps"'),
        (written(PIG, learning={"moves": 0}), 'learning: moves: "0" is too small'),
        (RACE | {"policy": "learned"}, "only for rules in Python"),
    ],
)
def test_what_cannot_be_learned_is_refused_with_the_reason(game, message):
    with pytest.raises(InputError, match=message), warnings.catch_warnings(action="ignore"):
        ludochain.analyse(game)
