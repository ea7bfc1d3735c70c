"""Generated games give the same states and values in Python, compiled, and as a large game.

For other games than the usual few, name their seeds: `GAME_SEEDS=100-200 pytest` and this file.
"""

import os
import warnings

import numpy as np
import pandas as pd
import pytest

import ludochain
from generated_games import Generated
from ludochain import InputError
from ludochain.engine import listing
from ludochain.engine import states as packing
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load
from ludochain.games.python.listing import Listing
from ludochain.games.python.rulebook import Rulebook
from ludochain.model import budget, merging
from ludochain.pipeline.model_arrays import as_arrays
from ludochain.sampling import direct
from ludochain.solve.large import bounds, components, reached, values

FIRST, LAST = map(int, os.environ.get("GAME_SEEDS", "0-5").split("-"))
SETTINGS = 4
#: Typed code takes seconds to compile, so later seeds are left to `make bench`.
QUICK_TYPED_SEEDS = 3


def turn_down(patch, random):
    """Make small games take the branches of large ones."""
    threads, task = random.randint(1, 3), random.choice([8, 64, 2**10, 2**19])
    patch.setattr(values, "cores", lambda: threads)
    patch.setattr(reached, "TASK", task)
    patch.setattr(bounds, "TASK", task)
    patch.setattr(components, "LARGE_COMPONENT", random.choice([3, 10**5]))
    patch.setattr(bounds, "FEW_BLOCKS", random.choice([1, 4]))
    patch.setattr(bounds, "KEPT_SHARE", random.choice([0, 0.8]))
    patch.setattr(listing, "BATCH", random.choice([1, 50, 2**18]))
    patch.setattr(packing, "MOST_SPARE_BITS", random.choice([0, 1, 64]))
    patch.setattr(packing, "FEWEST_SLOTS", random.choice([4, 2**12]))
    patch.setattr(packing.States, "BATCH", random.choice([7, 2**18]))
    patch.setattr(merging, "FEW_OUTCOMES", random.choice([1, 1, 32]))
    patch.setattr(direct, "PART_GAMES", 16)
    return threads


def cases():
    for seed in range(FIRST, LAST + 1):
        marks = [pytest.mark.slow] if seed >= QUICK_TYPED_SEEDS else []
        yield pytest.param(seed, False, id=f"{seed}-typed", marks=marks)
        yield pytest.param(seed, True, id=f"{seed}-dynamic")


@pytest.mark.parametrize(("seed", "ordinary"), list(cases()))
def test_every_way_gives_the_same_states_and_values(seed, ordinary):
    generated = Generated(seed, ordinary)
    for setting in range(1 if ordinary else SETTINGS):
        game = generated.game()
        with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)
            threads = turn_down(patch, generated.random)
            size = assert_the_same_model(game)
            if generated.calls and not setting and not ordinary:
                assert_sharing_changes_no_answer(game)
            assert_the_same_games(game, threads)
            if not generated.chooses:
                assert_the_same_length_and_winners(game, patch)
            elif game["players"] <= 2:
                early = [generated.state(game, place) for place in range(4)]
                assert_the_same_best_play(game | {"policy": "optimal"}, size, early)


def assert_the_same_model(game):
    def arrays(engine):
        found = as_arrays(computation_of(load(game, {"engine": engine})).build())
        del found["engine"]
        return found

    expected = arrays("python")
    np.testing.assert_equal(arrays("compiled"), expected)
    return len(expected["states"])


def assert_sharing_changes_no_answer(game):
    """Without keys and merging, every move is opened as a tree."""

    def tables():
        try:
            found = ludochain.analyse(game, engine="python")
        except InputError as error:
            if "objective" not in str(error):
                raise
            return []  # It is never won, or has no points.
        summary = found.summary[found.summary.quantity.isin(["states", "value", "mean_length"])]
        each = summary, found.by_seat, found.by_event, found.by_choice
        return [table.drop(columns="fraction", errors="ignore") for table in each]

    shared = tables()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Listing, "_key_and_snapshot", Rulebook._key_and_snapshot)
        patch.setattr(Rulebook, "merges", False)
        for ours, trees in zip(shared, tables(), strict=True):
            pd.testing.assert_frame_equal(ours, trees, rtol=1e-9, atol=1e-9)


def assert_the_same_games(game, threads):
    ours, pythons = (
        ludochain.simulate(game, games=100, max_states=1, engine=engine, threads=threads)
        for engine in ("compiled", "python")
    )
    for table in "summary", "by_seat", "by_event":
        pd.testing.assert_frame_equal(getattr(ours, table), getattr(pythons, table))


def assert_the_same_length_and_winners(game, patch):
    expected = ludochain.analyse(game, engine="python")
    patch.setattr(budget, "MOST_TRANSITIONS", 0)
    found = ludochain.analyse(game, engine="compiled")
    assert "simulated_only" in set(found.notes.topic)
    assert found["states"] == expected["states"]
    bound = found["error_bound"] + expected["error_bound"]
    assert found["mean_length"] == pytest.approx(expected["mean_length"], rel=bound, abs=bound)
    assert list(found.by_seat.exact) == pytest.approx(list(expected.by_seat.exact), abs=bound)


def assert_the_same_best_play(game, size, states):
    try:
        expected = ludochain.analyse(game, engine="python")
    except InputError:  # It is never won, or has no points.
        with pytest.raises(InputError, match=r"objective"):
            ludochain.analyse(game, value_only=True)
        return
    found = ludochain.analyse(game, value_only=True)
    assert "Best play is solved" in " ".join(found.notes.note)
    assert found["states"] == size
    bound = found["error_bound"] + expected["error_bound"]
    assert found["value"] == pytest.approx(expected["value"], rel=bound, abs=bound)
    for state in states:
        assert advice(found, state) == pytest.approx(advice(expected, state), rel=1e-7, abs=1e-7)


def advice(results, state):
    try:
        return results.advise(state).set_index(["call", "choice"]).value.to_dict()
    except InputError:  # The state is out of reach, or has no choices.
        return {}
