"""Searching any game's keys for a target."""

from pathlib import Path

import pytest

import ludochain
import ruin
from ludochain import InputError
from ludochain.cli import main

SOURCE = Path(ruin.__file__).read_text(encoding="utf-8")
RUIN = {"kind": "python", "source": SOURCE}


@pytest.mark.parametrize(
    ("target", "keys", "best", "value"),
    [
        ({"mean_length": 100}, {"goal": range(4, 200)}, {"goal": 36}, 99),
        ({"mean_length": "greatest"}, {"stake": range(1, 10)}, {"stake": 5}, 25),
        ({"mean_length": "least"}, {"stake": [2, 5], "goal": [6, 9]}, {"stake": 5, "goal": 6}, 5),
        ({"mean_length / 3": 7}, {"goal": [8, 12, 10]}, {"goal": 10}, 7),
    ],
)
def test_the_nearest_keys_are_found(target, keys, best, value):
    tuned = ludochain.tune(RUIN, target, **keys)
    assert (tuned.best, tuned.value, tuned.stderr) == (best, pytest.approx(value), 0)
    assert len(tuned.tried) < 25


def test_several_targets_get_the_least_sum_of_squared_relative_misses():
    stakes, goals = [1, 2, 3], [8, 10, 12]
    tuned = ludochain.tune(RUIN, {"mean_length": 19.9, "min_length": 3}, stake=stakes, goal=goals)
    misses = {
        (s, g): (s * (g - s) / 19.9 - 1) ** 2 + (s / 3 - 1) ** 2 for s in stakes for g in goals
    }
    tried = tuned.tried.set_index(["stake", "goal"])["sum of squared misses"]
    assert tried.to_dict() == pytest.approx(misses)
    # By absolute misses, a stake of 2 and a goal of 12 would win.
    assert (tuned.best, tuned.value) == ({"stake": 3, "goal": 10}, pytest.approx(21))


def test_a_target_of_zero_is_missed_absolutely_on_the_command_line(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    # With n sides, a round ends the game with the chance (2n - 1)/n², and the gap is 1/(2n - 1).
    (tmp_path / "coin.yaml").write_text("squares: 1\nplayers: 2\n")
    targets = ["--target", "mean_length=2", "--target", "4 * seat_gap=0"]
    main(["tune", "coin.yaml", *targets, "--vary", "dice=2..7"])
    assert "dice=4, where mean_length is 2.28571 and 4 * seat_gap is 0.571429" in (
        capsys.readouterr().out
    )


def test_a_game_too_large_to_list_is_tuned_by_simulation():
    tuned = ludochain.tune(RUIN, {"mean_length": 2}, stake=1, goal=[2, 3, 5], max_states=1)
    assert tuned.best == {"goal": 3}
    assert 0 < tuned.stderr < 0.1


@pytest.mark.parametrize(
    ("target", "keys", "cause"),
    [
        ({"mean_lenght": 9}, {"goal": [8, 9]}, 'Did you mean "mean_length"'),
        ({"mean_length": 9}, {"goal": 8}, "give a key several values"),
        ({"mean_length": 9}, {"goal": []}, "no values to try"),
        ({"mean_length": 9, "sd_length": "least"}, {"goal": [8, 9]}, "cannot be weighed"),
        ({"mean_length": 9, "seat_gap": 0}, {"goal": [8, 9]}, "seat_gap has no finite value"),
        ("mean_length", {"goal": [8, 9]}, "a target is like"),
        ({"by_turn.length_pmf": 0.1}, {"goal": [8, 9]}, "one"),
    ],
)
def test_a_bad_search_is_refused(target, keys, cause):
    with pytest.raises(InputError, match=cause):
        ludochain.tune(RUIN, target, **keys)


def test_the_command_writes_the_best_game(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ruin.py").write_text(SOURCE)
    (tmp_path / "ruin.yaml").write_text("kind: python\nfile: ruin.py\n")
    main(["tune", "ruin.yaml", "--target", "mean_length=30", "--vary", "goal=5..20"])
    assert "goal=13" in capsys.readouterr().out
    assert ludochain.analyse(tmp_path / "ruin-tuned.yaml")["mean_length"] == pytest.approx(30)


def test_the_command_refuses_to_vary_the_seed(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["tune", "pig", "--target", "mean_length=5", "--vary", "seed=1..3"])
    assert "Set it with --seed" in capsys.readouterr().err


def hop(square, faces=(1, 2), goal=4):
    if square < goal:
        for face in faces:
            yield 1, square + face


def test_a_flat_tuple_is_one_value_of_a_parameter_whose_default_is_one():
    # From 0 to 2 or more takes a second hop only after a 1.
    found = ludochain.sweep(hop, start=0, faces=(1, 2, 3), goal=[1, 2])["mean_length"]
    assert found.to_dict() == pytest.approx({1: 1, 2: 4 / 3})
    tuned = ludochain.tune(hop, {"mean_length": 1.3}, start=0, faces=(1, 2, 3), goal=(1, 2, 3))
    assert (tuned.best, tuned.value) == ({"goal": 2}, pytest.approx(4 / 3))


@pytest.mark.parametrize("several", [list, tuple])
def test_several_tuples_are_tried_in_turn(several):
    faces = several([(1,), (1, 2, 3)])
    assert list(ludochain.sweep(hop, start=0, faces=faces, goal=2)["mean_length"]) == [2, 4 / 3]


def test_a_policy_for_each_seat_is_one_lineup():
    keys = {"goal": 8, "policy": ["hold_at", "random"]}
    tuned = ludochain.tune("pig", {"value": "greatest"}, total=[2, 8], **keys)
    assert list(tuned.tried) == ["total", "value", "stderr"]
    assert tuned.value == pytest.approx(ludochain.analyse("pig", **tuned.best, **keys)["value"])
    with pytest.raises(InputError, match="To try several, give a list of lists"):
        ludochain.tune("pig", {"value": "greatest"}, **keys)


def test_a_list_of_lineups_and_the_commands_policies_are_tried_in_turn(tmp_path, monkeypatch):
    lineups = [["random", "optimal"], ["optimal", "random"]]
    tuned = ludochain.tune("pig", {"value": "greatest"}, goal=8, policy=lineups)
    assert tuned.best == {"policy": ["optimal", "random"]}
    monkeypatch.chdir(tmp_path)
    varied = ["--vary", "policy=random,optimal", "--vary", "goal=8"]
    main(["tune", "pig", "--target", "mean_length=greatest", *varied])
    assert "policy: random" in (tmp_path / "pig-tuned.yaml").read_text()
