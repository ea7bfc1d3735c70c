"""The workflow under Snakemake's options, inside another workflow, and in any locale."""

import os
import re

import pytest

from studies import BIN, BOARD, ROOT, jobs_in, ludochain, shell, snakemake, write_study

PARENT = """
from ludochain.home import SNAKEFILE

configfile: "parent.yaml"

module pipeline:
    snakefile: str(SNAKEFILE)
    config: {"study": "study.yaml"}

use rule * from pipeline as ludo_*

rule mine:
    input: rules.ludo_tables.input
    output: f"{config['sample']}.txt"
    shell: "touch {output}"
"""
MANY_GAMES = {"games": 10**7}
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_a_parent_workflow_keeps_its_own_configuration(tmp_path):
    ours = {"name": "ours", "game": "chutes-and-ladders"}
    write_study(tmp_path, {"experiments": [ours, ours | {"name": "slow", "simulate": MANY_GAMES}]})
    (tmp_path / "Snakefile").write_text(PARENT)
    (tmp_path / "parent.yaml").write_text("sample: a\n")
    (tmp_path / "more.yaml").write_text("depth: 3\n")
    options = "--configfile", "more.yaml", "--config", "sample=b", "seed=5", "scal=2"
    said = snakemake(tmp_path, "b.txt", "-np", *options).stdout
    assert jobs_in(said)["ludo_run_batch", "ours/base"] == 1
    assert jobs_in(said)["ludo_simulate_seed", "slow/base"] == 4
    assert "--study-seed 5 " in said
    assert 'leaves "scal" to the parent workflow. Did you mean "scale"?' in said


@pytest.mark.parametrize(
    ("words", "cores"), [([], len(os.sched_getaffinity(0))), (["-j", "1"], 1), (["-c", "3"], 3)]
)
def test_a_run_takes_the_cores_that_it_is_given_or_else_all(tmp_path, words, cores):
    (tmp_path / "board.yaml").write_text(BOARD)
    options = "--snakefile", ROOT / "Snakefile", "--configfile", "board.yaml"
    said = snakemake(tmp_path, "results/stamps/macros.json", *words, *options).stdout
    assert re.search(r"Provided cores: (\d+)", said)[1] == str(cores)


@pytest.mark.slow
def test_every_command_works_in_an_ascii_locale(tmp_path):
    (tmp_path / "board.yaml").write_text(BOARD + "title: Échelles\n", encoding="utf-8")
    experiment = {"game": "board.yaml", "simulate": {"seeds": 1, "games": 100}, "figures": []}
    write_study(tmp_path, {"experiments": [experiment | {"variants": {"été": {}}}]})

    def said(*words, **options):
        return ludochain(tmp_path, *words, env=ASCII, **options).stdout

    assert "17->4" in said("check", "board.yaml")
    assert "->" in said("tune", "board.yaml", "--mean", "15", "-o", "tuned.yaml")
    assert "+/-" in said("run", "study.yaml")
    assert "Deleted" in said("clean")
    assert "Traceback" not in said("check", "échelles.yaml", ok=False)


def test_planning_imports_no_numpy():
    program = (
        "import sys; from ludochain.pipeline.launch import DEFAULT_STUDY, planned\n"
        "assert planned(str(DEFAULT_STUDY)).stamps and 'numpy' not in sys.modules"
    )
    shell(ROOT, BIN / "python", "-c", program)
