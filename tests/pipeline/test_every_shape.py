"""One study with a job of every shape: what each is given, and that each keeps its cache."""

import copy
import re

import pytest

from choosing import PIG, written
from ludochain.model.unlisted import Unlisted
from ludochain.pipeline.plan import Plan
from ludochain.pipeline.store import write_models
from ludochain.pipeline.study import read_study
from studies import ROOT, dry_run, given_to, jobs_in, ludochain, pending, times, write_study

COIN = {"kind": "python", "file": str(ROOT / "tests/formats/1/coin.py")}
TINY = {"squares": 4, "overshoot": "win"}
#: Its games are expected to be long, and are not.
SHORTCUT = {"squares": 3_000, "dice": 2, "jumps": {1: 3_000, 2: 3_000}}
FEW = {"seeds": 1, "games": 100}
EXPERIMENTS = {
    "quick": {"game": TINY, "simulate": FEW, "figures": ["length", "board-animation"]},
    "unsimulated": {"game": TINY, "simulate": False},
    "swept": {"game": TINY, "sweep": {"dice": [2, 3]}, "simulate": FEW},
    "seeds": {"game": TINY, "simulate": {"seeds": 4, "games": 250_000}},
    "pieces": {"game": SHORTCUT, "simulate": {"seeds": 1, "games": 4_100_000}},
    "unlisted": {"game": COIN | {"heads": 10**6, "max_states": 10_000}, "simulate": FEW},
}
STUDY = {
    "min_job_seconds": 1,
    "max_job_minutes": 4,
    "experiments": [{"name": name, "figures": []} | keys for name, keys in EXPERIMENTS.items()],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_study(folder := tmp_path_factory.mktemp("shapes"), STUDY)
    jobs = jobs_in(ludochain(folder, "run", "study.yaml", "--cores=2", "--keep-going").stdout)
    quick = {batch for rule, batch in jobs if rule == "run_batch"}
    assert quick == {"quick/base", "unsimulated/base", "swept/sweep-1"}
    assert jobs["simulate_seed", "seeds/base"] == 2
    assert jobs["simulate_piece", "pieces/base"] == 2
    assert jobs["draw_animation", "quick"] == jobs["write_report", ""] == 1
    return folder


def test_a_second_run_writes_deletes_and_warns_of_nothing(folder):
    write_study(folder, STUDY)
    before = times(folder)
    said = ludochain(folder, "run", "study.yaml").stdout
    assert "Nothing to be done" in said
    assert "warning" not in said.lower()
    assert times(folder) == before


@pytest.mark.parametrize("name", ["quick", "seeds"])
def test_an_edit_to_one_experiment_redoes_no_other(folder, name):
    study = copy.deepcopy(STUDY)
    study["experiments"][list(EXPERIMENTS).index(name)]["game"] = {"squares": 5}
    write_study(folder, study)
    assert {batch.partition("/")[0] for _, batch in pending(folder)} == {name, ""}


def test_a_job_that_is_given_one_thread_uses_one_core(folder):
    for log in "seeds/base/exact-*", "unlisted/base/chains-*", "unlisted/base/exact-*":
        assert given_to(folder, log)[0] == 1


def test_a_game_that_proves_large_is_solved_on_all_the_cores(tmp_path, monkeypatch):
    write_study(tmp_path, {"experiments": [{"name": "coin", "game": COIN}]})
    monkeypatch.chdir(tmp_path)
    (batch,) = Plan(read_study("study.yaml")).batches["coin"].values()
    write_models(tmp_path / batch.models, [Unlisted("it has many transitions.", few_states=True)])
    said = dry_run(tmp_path, "tables", "-c6", "-p")
    assert re.search(r" solve_exactly --.* --threads 6 ", said)


@pytest.mark.parametrize(("goals", "threads"), [([50], 6), ([50, 60], 3)])
def test_the_games_that_may_be_large_share_all_the_cores(tmp_path, goals, threads):
    variants = {f"to-{goal}": {"goal": goal} for goal in goals}
    experiments = [{"game": written(PIG), "variants": variants}, {"name": "coin", "game": COIN}]
    write_study(tmp_path, {"experiments": experiments})
    lines = dry_run(tmp_path, "tables", "-c6", "-p").splitlines()
    commands = [line for line in lines if " build_chain --" in line]
    assert len(commands) == len(goals) + 1
    for command in commands:
        assert f"--threads {1 if '/coin/' in command else threads} " in command
