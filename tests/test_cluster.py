"""The Slurm profile, against a real one-node Slurm."""

import os
import shutil

import pytest

from studies import BIN, ROOT, digests, ludochain, shell, write_study

NEEDS = ["slurmctld", "slurmd", "sbatch", "munged", "ip", "unshare"]

# What this cluster needs for lack of an accounting database, and to answer quickly.
TEST_CLUSTER = [
    "--slurm-status-command=squeue",
    "--slurm-no-account",
    "--slurm-init-seconds-before-status-checks=1",
    "--seconds-between-status-checks=1",
    "--retries=0",
]


def test_a_cluster_gives_the_same_tables_and_figures(tmp_path):
    lacking = [tool for tool in NEEDS if not shutil.which(tool)] + ["root"] * bool(os.geteuid())
    if lacking:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Slurm needs {', '.join(lacking)}")
    experiment = {
        "game": "chutes-and-ladders",
        "simulate": {"seeds": 2, "games": 1000},
        "figures": ["entropy"],
    }
    for place in "laptop", "cluster":
        (tmp_path / place).mkdir()
        write_study(tmp_path / place, {"experiments": [experiment]})
    ludochain(tmp_path / "laptop", "run", "study.yaml")
    said = shell(
        tmp_path / "cluster",
        *("bash", ROOT / "tests/slurm/with_slurm.sh", BIN / "ludochain", "run", "study.yaml"),
        *("--profile", ROOT / "profiles/slurm", *TEST_CLUSTER),
        timeout=600,
    ).stdout
    # The chain with its exact analysis, each seed, and the figure.
    assert said.count("has been submitted with SLURM jobid") == 4
    for pattern in "tables/*", "figures/*/*":
        assert digests(tmp_path / "cluster", pattern) == digests(tmp_path / "laptop", pattern)
