"""How a study's experiments, variants and sweeps are understood and planned."""

import pytest

from ludochain import InputError
from ludochain.cli import main
from ludochain.pipeline.plan import Plan
from ludochain.pipeline.study import read_study
from studies import BOARD, write_study


@pytest.fixture
def read(tmp_path):
    def study_of(*experiments, **keys):
        write_study(
            tmp_path, {"experiments": [{"game": {"squares": 9}} | e for e in experiments]} | keys
        )
        return read_study(str(tmp_path / "study.yaml"))

    return study_of


def names(study):
    return [variant.name for variant in study.experiments[0].variants]


def test_variants_and_sweeps_are_named_as_documented(read):
    assert names(read({})) == ["base"]
    assert names(read({"sweep": {"overshoot": ["stay", "win"], "dice": ["d4"]}})) == [
        "dice=d4,overshoot=stay",
        "dice=d4,overshoot=win",
    ]
    both = read(
        {"variants": {"plain": None, "bounce": {"overshoot": "bounce"}}, "sweep": {"dice": ["d4"]}}
    )
    assert names(both) == ["plain,dice=d4", "bounce,dice=d4"]
    last = both.experiments[0].variants[-1].game
    assert (last.overshoot, list(last.dice)) == ("bounce", [1, 2, 3, 4])


def test_a_range_is_inclusive_and_exact(read):
    assert names(read({"sweep": {"dice": {"from": 6, "to": 2, "step": -2}}})) == [
        "dice=6",
        "dice=4",
        "dice=2",
    ]
    queue = {"game": "bank-queue", "sweep": {"arrival": {"from": 0.1, "to": 0.3, "step": 0.1}}}
    assert names(read(queue)) == ["arrival=0.1", "arrival=0.2", "arrival=0.3"]


def test_scale_multiplies_what_is_simulated(read):
    study = read({"simulate": {"games": 7, "cap": 50}}, scale=20)
    assert study.experiments[0].variants[0].effort == {
        "games": 140,
        "cap": 50,
        "lengths_only": False,
    }


def test_a_sweep_may_supply_a_required_key(read):
    study = read({"game": {"dice": 2}, "sweep": {"squares": [5, 6]}})
    assert [variant.game.squares for variant in study.experiments[0].variants] == [5, 6]


def test_a_thousand_points_make_few_jobs(read):
    sweep = {"squares": {"from": 101, "to": 200}, "dice": {"from": 2, "to": 11}}
    batches = Plan(read({"name": "big", "sweep": sweep, "simulate": {"seeds": 8}})).batches["big"]
    assert sum(len(batch.variants) for batch in batches.values()) == 1_000
    assert len(batches) * (4 + 8) < 80


@pytest.mark.parametrize(
    ("experiment", "words"),
    [
        ({"name": "../out"}, "unsafe in a path"),
        ({"variants": {"a/b": {}}}, "unsafe in a path"),
        ({"name": "FIRST"}, "given twice"),
        ({"variants": {"a b": {}, "a  b": {}}}, "given twice"),
        ({"sweep": {"dice": [4, 4]}}, "given twice"),
        ({"name": "x", "variants": {"b": {"overshot": "win"}}}, 'x/b: unknown key "overshot"'),
        ({"name": "x", "sweep": {"start": [0, 9]}}, "x/start=9: start: 9 is not before"),
        ({"sweep": {"dice": {"from": 5, "to": 2}}}, "never lead"),
        ({"sweep": {"squares": "1,200"}}, "is unclear"),
        ({"variants": {"a": {"dice": 4}}, "sweep": {"dice": [6]}}, "the sweep sets this too"),
        ({"compare": "mean_lenght"}, 'Did you mean "mean_length"'),
        ({"compare": "win_probability"}, r"Write by_seat.win_probability\(seat=…\)"),
        ({"compare": "sd_lenght / mean_length"}, 'Did you mean "sd_length"'),
        ({"compare": "by_holding.rent"}, "has nothing in by_holding"),
        ({"compare": "1 + 1"}, "names no quantity"),
        ({"compare": "open('x')"}, 'unknown function "open"'),
        ({"compare": "mean_length(experiment='first')"}, "within their own experiment"),
        ({"compare": "by_step.turn(step=1)", "sweep": {"dice": [4]}}, "do not fill by_step"),
        ({"compare": {"level": 3}}, "compare: by: this key is required"),
        ({"compare": {"by": "states", "level": "half"}}, 'level: "half" is not a number'),
        ({"compare": {"by": "states", "best": "most"}}, "not least, greatest or a number"),
        ({"sweep": {"dice": []}}, "no values"),
        ({"simulate": {"game": 5}}, 'Did you mean "games"'),
        ({"simulate": {"steps": 5}}, "steps does not apply"),
        ({"game": "chutes-and-laders"}, 'Did you mean "chutes-and-ladders"'),
        ({"figures": ["lenght"]}, 'Did you mean "length"'),
        ({"variant": {}}, 'Did you mean "variants"'),
    ],
)
def test_a_faulty_experiment_is_refused(read, experiment, words):
    with pytest.raises(InputError, match=words):
        read({"name": "first"}, experiment)


def test_no_name_reaches_a_path_as_more_than_a_word(read):
    odd = ["$(touch x); `y`", "{a}", "<b>&", "*", "-rf", "é ü", "Plain", "plain"]
    plan = Plan(read({"name": odd[0], "variants": dict.fromkeys(odd)}, min_job_seconds=0))
    assert len({path.casefold().rpartition("/")[0] for path in plan.parts}) >= len(odd) - 1
    assert len(set(plan.parts)) == len(odd)
    for path in plan.parts + plan.figures:
        assert path.count("/") in (3, 4)
        assert all(letter.isalnum() or letter in "/.-_" for letter in path)


def test_check_prints_the_rules_as_understood(tmp_path, capsys):
    (board := tmp_path / "b.yaml").write_text(BOARD.replace("{", "{22: 23, ") + "dice: 2D6\n")
    main(["check", str(board)])
    said = capsys.readouterr()
    assert "from 0 to 30, with 2d6" in said.out
    assert "Chutes (4): 17→4, 19→7, 21→9, 27→1" in said.out
    assert "on 22" in said.err
