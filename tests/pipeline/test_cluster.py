"""What jobs ask of a cluster, and the Slurm profile against a real one-node Slurm."""

import os
import re

import numpy as np
import pytest
import yaml

from ludochain.games.kinds import computation_of
from ludochain.games.loading import load
from ludochain.pipeline.pieces import Joined, Piece
from ludochain.sampling.replicate import Replicate
from programs import require
from studies import BIN, ROOT, digests, dry_run, given_to, ludochain, shell, write_study

PROFILE = ROOT / "profiles/slurm"

# What this cluster needs for lack of an accounting database.
TEST_CLUSTER = ["--slurm-status-command=squeue", "--slurm-no-account"]

# The executor waits ten seconds longer after each look at the queue, and has no option to stop it.
IMPATIENT_LUDOCHAIN = """
import asyncio
from snakemake_executor_plugin_slurm import Executor
from ludochain.cli import main

Executor.sleep = lambda self: asyncio.sleep(0.5)
main()
"""

# On the cluster, listing these rules takes more than the 800 MB of a first attempt.
GREEDY_COIN = """
import os
import resource
import sys
import time

from ludochain import Win


def start():
    return 0


def step(state):
    listed_on_cluster = sys.argv[1:2] == ["build_chain"] and os.getcwd().endswith("cluster")
    # Once is enough, though the listing asks for a state's outcomes several times.
    if listed_on_cluster and resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < 850_000:
        ballast = b"x" * 850_000_000
        time.sleep(3)
        del ballast
    yield 1, 0
    yield 9, Win()
"""


def test_a_cluster_with_limits_gives_the_same_tables_and_figures(tmp_path):
    require("slurmctld", "slurmd", "sbatch", "munged", "ip", "unshare", root=True)
    experiment = {
        "game": {"kind": "python", "file": "coin.py", "max_states": 10},
        "simulate": {"seeds": 1, "games": 41_000_000},
        "figures": ["length"],
    }
    for place in "laptop", "cluster":
        (tmp_path / place).mkdir()
        (tmp_path / place / "coin.py").write_text(GREEDY_COIN)
        # The cluster rejects a job that asks for longer.
        write_study(tmp_path / place, {"max_job_minutes": 4, "experiments": [experiment]})
    ludochain(tmp_path / "laptop", "run", "study.yaml")
    said = shell(
        tmp_path / "cluster",
        *("bash", ROOT / "tests/slurm/with_slurm.sh", BIN / "python", "-c", IMPATIENT_LUDOCHAIN),
        *("run", "study.yaml", "--profile", PROFILE, *TEST_CLUSTER),
        timeout=600,
    ).stdout
    # The model with its exact analysis twice, two pieces, their seed, and the figure.
    assert said.count("has been submitted with SLURM jobid") == 6
    assert "mem_mb=1600" in said
    assert "threads: 3" in said, "whatever the cores of the node that submits"
    assert 1000 < given_to(tmp_path / "cluster", "*/*/chains-*")[1] < 1600
    threads, free = given_to(tmp_path / "cluster", "*/*/piece-1-*")
    assert threads == min(3, len(os.sched_getaffinity(0)))
    assert 200 < free < 900
    logs = (tmp_path / "cluster/.snakemake/slurm_logs").glob("**/*.log")
    assert any("exceeded memory limit" in log.read_text().lower() for log in logs)
    assert not list(tmp_path.glob("cluster/results/**/.partial-*"))
    for pattern in "tables/*", "figures/*/*":
        assert digests(tmp_path / "cluster", pattern) == digests(tmp_path / "laptop", pattern)


@pytest.mark.slow
def test_a_game_that_turns_out_to_be_out_of_reach_is_learned_within_its_jobs_cores(tmp_path):
    require("slurmctld", "slurmd", "sbatch", "munged", "ip", "unshare", root=True)
    small = {"goal": 20, "max_states": 50, "learning": {"moves": 20_000}}
    experiment = {"game": "pig", "variants": {"base": small}, "simulate": False}
    write_study(tmp_path, {"max_job_minutes": 4, "experiments": [experiment]})
    shell(
        tmp_path,
        *("bash", ROOT / "tests/slurm/with_slurm.sh", BIN / "python", "-c", IMPATIENT_LUDOCHAIN),
        *("run", "study.yaml", "tables", "--profile", PROFILE, *TEST_CLUSTER),
        timeout=600,
    )
    assert given_to(tmp_path, "*/*/learned-*")[0] == 1


def test_a_long_simulation_is_split_under_the_ceiling(tmp_path):
    experiment = {"game": "chutes-and-ladders", "simulate": {"seeds": 1, "games": 2 * 10**10}}
    write_study(tmp_path, {"experiments": [experiment]})

    def minutes(*words):
        said = dry_run(tmp_path, "tables", *words)
        return [int(n) for n in re.findall(r"rule simulate_piece:(?s:.*?)runtime=(\d+)", said)]

    # One thread was measured at 75 to 126 minutes for all of these games.
    alone = minutes("-c1", "--config", "max_job_minutes=60")
    assert max(alone) <= 60
    assert 126 < sum(alone) < 5 * 126
    assert sum(minutes("-c8")) < 126


def test_the_profile_groups_every_rule_that_draws():
    groups = yaml.safe_load((PROFILE / "config.yaml").read_text())["groups"]
    rules = (ROOT / "workflow/rules/figures.smk").read_text()
    assert {groups[rule] for rule in re.findall(r"(draw_\w+)(?: with)?:", rules)} == {"figures"}


@pytest.mark.parametrize("parts", [1, 2, 3, 10])
def test_each_part_is_played_in_one_piece(parts):
    def sample(replicate):
        return replicate.gather(lambda part: {"plays": np.eye(parts)[part]}, range(parts))

    pieces = [Piece((1, "", "", 1), piece=piece, pieces=3) for piece in (1, 2, 3)]
    for piece in pieces:
        sample(piece)
    joined = sample(Joined((1, "", "", 1), pieces=[piece.sums for piece in pieces]))
    assert list(joined["plays"]) == [1] * parts


@pytest.mark.parametrize(
    ("name", "effort"),
    [
        ("chutes-and-ladders", {"games": 600_000, "cap": 1_000}),
        ("monopoly", {"steps": 20_000_000}),
        ("bank-queue", {"games": 5_000, "steps": 100_000}),
        ("goose", {"games": 100_000, "cap": 1_000}),
        ("rummikub", {"games": 600, "cap": 1_000}),
    ],
)
def test_pieces_join_to_the_tally_of_one_job(name, effort):
    game = load(name, {})
    model = computation_of(game).build()
    options = {"identity": (1, "experiment", "variant", 1), **effort}
    pieces = [Piece(piece=piece, pieces=3, **options) for piece in (1, 2, 3)]
    for piece in pieces:
        computation_of(game).play(model, piece)
    joined = computation_of(game).play(
        model, Joined(pieces=[piece.sums for piece in pieces], **options)
    )
    whole = computation_of(game).play(model, Replicate(**options))
    assert joined.keys() == whole.keys()
    for entry, counted in whole.items():
        if np.asarray(counted).dtype.kind == "f":  # Added up in another order.
            np.testing.assert_allclose(joined[entry], counted, rtol=1e-12, err_msg=entry)
        else:
            np.testing.assert_array_equal(joined[entry], counted, err_msg=entry)
