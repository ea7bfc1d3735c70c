"""A stage's key covers all the code that the stage runs, and little else."""

import json
import sys
from contextlib import contextmanager

import pytest

from choosing import PIG, written
from ludochain.fingerprint import code_behind, scan, source_of
from ludochain.games.kinds import KINDS
from ludochain.home import PACKAGE
from ludochain.pipeline import jobs
from ludochain.pipeline.batches import run_by
from ludochain.pipeline.plan import Plan
from ludochain.pipeline.study import read_study
from studies import ROOT, write_study

#: What an edit may not make each stage redo.
APART = {
    "build": ["solve", "sampling.games", "analysis", "tables", "figures", "report"],
    "solve": ["sampling.games", "sampling.walks", "figures", "report"],
    "play": ["solve", "analysis", "tables", "figures", "report"],
    "estimate": ["figures", "report"],
}

COIN = {"kind": "python", "file": str(ROOT / "tests/formats/1/coin.py")}
EXPERIMENTS = {
    "race": {"game": {"squares": 12, "jumps": {7: 2}, "players": 2}},
    "monopoly": {"game": "monopoly-loop"},
    "queue": {"game": "bank-queue", "variants": {"short": {"horizon": 10}}},
    "chain": {"game": {"kind": "chain", "matrix": [[0.5, 0.5], [0, 1]]}},
    "python": {"game": COIN},
    "choices": {"game": written(PIG, goal=4, policy=["optimal", "hold_at"])},
    "too large to list": {"game": COIN | {"max_states": 1}},
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("stage", APART)
def test_a_key_leaves_out_the_other_stages_code(stage, kind):
    covered = code_behind(*run_by(stage, KINDS[kind]))
    others = tuple(f"ludochain.{name}" for name in APART[stage])
    assert not [name for name in covered if name.startswith(others) or "catalogue" in name]


@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {"race", "python"}))
def test_the_compiler_is_in_no_key_of_a_kind_that_is_never_compiled(kind):
    roots = [root for stage in (*APART, "choose") for root in run_by(stage, KINDS[kind])]
    assert not [name for name in code_behind(*roots) if ".compiler." in name or ".engine." in name]


@contextmanager
def tracing():
    """The package's functions that are called, as `module:function`."""
    called = set()

    def trace(frame, event, argument):
        if frame.f_code.co_filename.startswith(str(PACKAGE)):
            called.add(f"{frame.f_globals['__name__']}:{frame.f_code.co_name}")

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        yield called
    finally:
        sys.settrace(earlier)


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_files_name_covers_every_function_that_made_it(name, tmp_path):
    write_study(tmp_path, {"experiments": [{"name": "x"} | EXPERIMENTS[name]]})
    (batch,) = Plan(read_study(str(tmp_path / "study.yaml"))).batches["x"].values()
    game, effort = batch.variants[0].game, batch.variants[0].effort
    efforts = json.dumps([effort | {key: 200 for key in ("games", "steps") if key in effort}])
    files = "rules", "models", "exact", "tallies", "tables"
    rules, models, exact, tallies, tables = (tmp_path / file for file in files)
    rules.write_text(json.dumps(batch.resolved))
    # Each job, the stages whose keys are in its output's name, and its arguments.
    steps = [
        (jobs.build_chain, ["build"], (rules, models)),
        (jobs.solve_exactly, ["build", "solve"], (rules, models, exact)),
        (jobs.simulate_seed, ["build", "play"], (rules, models, 1, "1", efforts, [], 1, tallies)),
        (jobs.tabulate, APART, (rules, models, exact, [tallies], 1, ["1"], efforts, "", tables)),
        (jobs.run_batch, APART, (rules, 1, ["1"], efforts, "", tables)),
    ]
    for job, stages, arguments in steps:
        job(*arguments)  # Once to import and compile, which tracing would slow.
        with tracing() as called:
            job(*arguments)
        keyed = [*stages, "choose"] if game.chooses else stages
        covered = code_behind(*(root for stage in keyed for root in run_by(stage, game)))
        assert f"ludochain.pipeline.jobs:{job.__name__}" in called
        for call in called - {"ludochain.games.kinds:restore"}:
            module, _, function = call.partition(":")
            if path := source_of(module):
                assert (call if function in scan(path) else module) in covered, job
