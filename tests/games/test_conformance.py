"""What every bundled game must satisfy. A new file in config/games is covered without more ado."""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest

import agreeing
from ludochain.errors import DisagreementError
from ludochain.games.kinds import computation_of, presentation_of, restore
from ludochain.games.loading import bundled_games, load
from ludochain.model.model import Model
from ludochain.pipeline.model_arrays import as_arrays, from_arrays
from ludochain.tables.agreement import checks_of, require_agreement
from ludochain.tables.frames import side_by_side

pytestmark = pytest.mark.parametrize("name", bundled_games())

MOST = {"games": 20_000, "steps": 2_000_000}
SMALLER = {
    "cant-stop": {"sides": 2, "slope": 1},
    "farkle": {"dice": 3, "limit": 400},
    "ludo": {"players": 2, "tokens": 1, "lap": 4},
    "monopoly-with-money": {
        "policy": "keep_reserve",
        "max_states": 10,
        "rich": 501,
        "starting_cash": 500,
    },
    "pig": {"goal": 15},
    "ur": {"pieces": 1},
    "shut-the-box": {"tiles": 7},
    "yahtzee": {"boxes": 1},
}


def small(name):
    return load(name, SMALLER.get(name, {}))


@cache
def built(name):
    game = small(name)
    return game, computation_of(game).chain()


@cache
def solved(name):
    game, model = built(name)
    return agreeing.solved(game, model=model)


@cache
def played(name, seed=1, threads=1):
    game, model = built(name)
    effort = {key: min(n, MOST.get(key, n)) for key, n in game.default_effort().items()}
    if not isinstance(model, Model) and "games" in effort:
        effort["games"] = min(effort["games"], 2_000)
    return agreeing.played(game, seed, model, threads=threads, **effort)


def test_canonical_rules_are_json_and_a_game_file_of_the_same_game(name):
    game, _ = built(name)
    rules = json.loads(json.dumps(game.canonical()))
    assert restore(rules) == game
    assert load(rules).canonical() == game.canonical()


def test_weights_are_whole_positive_and_in_proportion_to_the_probabilities(name):
    _, model = built(name)
    assert isinstance(model, Model) == (name not in ("rummikub", "monopoly-with-money"))
    if not isinstance(model, Model):
        return
    assert model.indptr.dtype == np.int64
    assert model.weight.dtype.kind == "i"
    assert (model.weight > 0).all()
    assert ((model.target >= 0) & (model.target < model.size)).all()
    totals = np.bincount(model.origin, model.weight, model.size)
    assert model.probability == pytest.approx(model.weight / totals[model.origin], rel=1e-12)
    assert model.matrix.sum(axis=1) == pytest.approx(1.0 - model.terminal, abs=1e-12)


def test_the_model_is_the_same_every_time_and_after_it_is_stored(name):
    game, model = built(name)
    stored = as_arrays(model)
    assert all(array.dtype != object for array in stored.values())
    np.testing.assert_equal(as_arrays(computation_of(small(name)).chain()), stored)
    restored = from_arrays(stored, computation_of(game).as_rules)
    np.testing.assert_equal(as_arrays(restored), stored)
    if isinstance(model, Model):
        every = np.arange(model.size)
        assert restored.names(every) == model.names(every)
        assert len(set(model.names(every))) == model.size


def test_a_simulation_depends_on_its_seed_and_not_on_the_threads(name):
    once, threaded = played(name), played(name, threads=2)
    assert once.keys() == threaded.keys()
    for table, frame in once.items():
        pd.testing.assert_frame_equal(frame, threaded[table], check_exact=True)
    assert not once["summary"].equals(played(name, seed=2)["summary"])


def test_simulation_agrees_with_the_exact_answers_and_would_not_with_wrong_ones(name):
    if name == "monopoly-with-money":
        pytest.skip("No form of it is small enough to solve.")
    frames = side_by_side(solved(name), played(name))
    checks = checks_of(frames)
    assert checks.comparisons.sum() > 0
    require_agreement(checks)
    wrong = {t: f.assign(exact=0.8 * f.exact) if "exact" in f else f for t, f in frames.items()}
    with pytest.raises(DisagreementError):
        require_agreement(checks_of(wrong))


def test_all_that_the_game_names_exists(name):
    game, _ = built(name)
    assert game.explain()
    assert not game.cautions()
    assert all(callable(figure.load()) for figure in presentation_of(game).figures([]))
    summaries = (
        tables["summary"] for tables in (solved(name), played(name)) if "summary" in tables
    )
    found = {quantity for summary in summaries for quantity in summary.quantity}
    assert game.headline()[0] in found
