"""Run the real workflow in a folder, as a user would."""

import hashlib
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import yaml

import forked
from naive.race_solver import Solved

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(sys.executable).parent
BOARD = "squares: 30\njumps: {3: 22, 5: 8, 11: 26, 20: 29, 17: 4, 19: 7, 21: 9, 27: 1}\n"
BOARD_MEAN = Solved(yaml.safe_load(BOARD)).turns_left(0)

JUMPS = "from,to\n3,22\n5,8\n11,26\n20,29\n17,4\n19,7\n21,9\n27,1\n"
STUDY = {
    "seed": 7,
    # As in a study of larger games, each stage of each variant is a job.
    "min_job_seconds": 0,
    "experiments": [
        {
            "name": "board",
            "game": "board.yaml",
            "variants": {"plain": {}, "bounce": {"overshoot": "bounce"}},
            "simulate": {"seeds": 1, "games": 2000},
            "figures": ["length"],
        },
        {
            "name": "spinner",
            "game": {"squares": 12, "jumps": {7: 2}},
            "sweep": {"dice": [2, 3, 4], "overshoot": ["stay", "win"]},
            "simulate": {"seeds": 2, "games": 500},
        },
    ],
}


def shell(folder, *command, env=None, ok=True, **options):
    """The finished process, with both its outputs in `stdout`."""
    done = subprocess.run(
        [str(part) for part in command],
        cwd=folder,
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
        **options,
    )
    return _checked(done, ok)


def _checked(done, ok):
    assert (done.returncode == 0) == ok, done.stdout
    assert "Traceback" not in done.stdout or not ok, done.stdout
    return done


def ludochain(folder, *words, ok=True, path=None, **options):
    """`shell` for the command, with `path` first on Python's path. Without options it is forked."""
    if options:
        return shell(folder, BIN / "ludochain", *words, ok=ok, **options)
    return _checked(forked.run(folder, "ludochain.cli:main", words, path), ok)


def snakemake(folder, *words, ok=True):
    """Snakemake's own command, forked."""
    return _checked(forked.run(folder, "snakemake.cli:main", words), ok)


def write_study(folder, study):
    text = yaml.safe_dump(study, sort_keys=False, allow_unicode=True)
    (folder / "study.yaml").write_text(text, encoding="utf-8")


def set_up(folder):
    """A small study, whose board's jumps are in a file of their own."""
    (folder / "board.yaml").write_text("squares: 30\njumps: jumps.csv\n")
    (folder / "jumps.csv").write_text(JUMPS)
    write_study(folder, STUDY)


def dry_run(folder, *words, path=None):
    return ludochain(folder, "run", "study.yaml", *words, "--dry-run", path=path).stdout


def pending(folder, *words, **options):
    """What a run would do: how many jobs of each rule, for each `experiment/batch`."""
    return jobs_in(dry_run(folder, *words, **options))


def jobs_in(said):
    jobs = Counter()
    for rule, details in re.findall(r"^(?:local)?rule (\w+):\n((?: .*\n)+)", said, re.MULTILINE):
        wildcards = dict(re.findall(r"\b(experiment|batch)=([^,\s]+)", details))
        jobs[rule, "/".join(wildcards.values())] += 1
    assert jobs or "Nothing to be done" in said, said
    return jobs


def times(folder):
    """When each file and folder of the results last changed, which a rewrite cannot hide."""
    return {path: path.lstat().st_ctime_ns for path in (folder / "results").rglob("*")}


def given_to(folder, log):
    """The threads and the free megabytes that a job's log says it had."""
    (path,) = (folder / "results/logs").glob(log)
    threads, free = re.search(r"threads: (\d+), free: (\d+) MB", path.read_text()).groups()
    return int(threads), int(free)


def digests(folder, pattern):
    found = {
        str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in (folder / "results").glob(pattern)
    }
    assert found
    return found
