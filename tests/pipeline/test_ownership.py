"""A run never deletes or replaces a file that it did not write."""

import os
import shutil

import pytest

from ludochain.pipeline.receipts import END_BYTES
from studies import (
    ROOT,
    STUDY,
    dry_run,
    ludochain,
    set_up,
    snakemake,
    times,
    write_study,
)

pytestmark = pytest.mark.xdist_group("small study")

#: A file of a user's own, under each kind of name that a run writes to.
MINE = {
    "report.html": '<!DOCTYPE html>\n<html lang="en">\n<p>Mine',
    "numbers.tex": "\\newcommand{\\mine}{1}\n",
    "headlines.txt": "Mine\n",
    "provenance.json": '{"mine": 1}\n',
    "tables/by_turn.parquet": "PAR1 mine PAR1",
    "figures/board/length.csv": "turn,mine\n",
    "figures/board/length.json": '{"title": "Mine"}\n',
    "stamps/claims.json": "[1]\n",
    "logs/report.log": "Mine\n",
    "logs/board/length.log": "Mine\n",
}


def add(folder, files):
    for name, text in files.items():
        (folder / "results" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "results" / name).write_text(text)


def refused(folder, *words):
    """The files that a refusal names. It must change nothing."""
    before = times(folder)
    said = ludochain(folder, "run", "study.yaml", *words, ok=False).stdout
    assert times(folder) == before
    return named_in(said)


def named_in(said):
    assert "Traceback" not in said
    names = said.partition("Move or delete them:")[2].split()
    return {name.removeprefix("results/") for name in names if name.startswith("results/")}


def test_a_first_run_of_plain_snakemake_names_a_users_files_and_does_nothing(tmp_path):
    set_up(tmp_path)
    add(tmp_path, MINE | {"notes.txt": "Not in the way"})
    (tmp_path / "results/figures/board/length.pdf").mkdir()
    (tmp_path / "results/figures/board/length.png").symlink_to("nowhere")
    before = times(tmp_path)
    options = "--snakefile", ROOT / "Snakefile", "--configfile", "study.yaml"
    said = snakemake(tmp_path, *options, ok=False).stdout
    assert named_in(said) == {*MINE, "figures/board/length.pdf", "figures/board/length.png"}
    assert times(tmp_path) == before


@pytest.mark.parametrize("receipts", ["kept", "lost"])
def test_a_file_that_takes_the_place_of_ours_is_kept(folder, receipts):
    if receipts == "lost":
        shutil.rmtree(folder / "results/receipts", ignore_errors=True)
    add(folder, MINE)
    # Without receipts, a figure's files are known by its caption, which is gone too.
    pictures = {"figures/board/length.png", "figures/board/length.pdf"}
    assert refused(folder) == MINE.keys() | (pictures if receipts == "lost" else set())


def test_edits_and_files_added_after_a_run_are_kept(folder):
    macros, data = folder / "results/numbers.tex", folder / "results/figures/board/length.csv"
    macros.write_text(macros.read_text() + MINE["numbers.tex"])
    lines = data.read_text().splitlines(keepends=True)
    data.write_text("".join(lines[:20] + lines[21:]))
    (cached,) = folder.glob("results/variants/board/plain/tables-*")
    added = str((cached / "mine.parquet").relative_to(folder / "results"))
    add(folder, {"figures/new/length.csv": "Mine\n", added: "Mine"})
    new = STUDY["experiments"][0] | {"name": "new"}
    write_study(folder, STUDY | {"experiments": [*STUDY["experiments"], new]})
    edited = {"numbers.tex", "figures/board/length.csv"}
    assert refused(folder, "--forceall") == {*edited, added, "figures/new/length.csv"}


def test_one_letter_changed_in_the_middle_of_a_long_result_is_kept(folder):
    report = folder / "results/report.html"
    text = bytearray(report.read_bytes())
    assert len(text) > 2 * END_BYTES
    text[len(text) // 2] ^= 1
    report.write_bytes(text)
    assert refused(folder, "--forceall") == {"report.html"}


def test_a_figure_that_only_a_target_names_does_not_replace_a_users_file(folder):
    add(folder, {"figures/board/variants.csv": "Mine\n"})
    assert refused(folder, "results/figures/board/variants.png") == {"figures/board/variants.csv"}


def test_results_without_receipts_or_snakemakes_records_are_still_ours(folder):
    shutil.rmtree(folder / "results/receipts")
    shutil.rmtree(folder / ".snakemake")
    cut = ["tables/by_turn.parquet", "report.html", "figures/board/length.json"]
    for path in (folder / "results" / name for name in cut):
        os.truncate(path, path.stat().st_size // 2)
    # This run deletes the caption by which a figure's other files were known, and draws nothing.
    said = ludochain(folder, "run", "study.yaml", "--until", "resolve_rules").stdout
    assert said.count("is damaged") == len(cut)
    assert "write_report" in dry_run(folder)


def test_tables_of_the_first_format_are_ours(tmp_path):
    shutil.copytree(ROOT / "tests/formats/1", tmp_path, dirs_exist_ok=True)
    (tmp_path / "results").mkdir()
    (tmp_path / "tables").rename(tmp_path / "results/tables")
    assert "merge_tables" in dry_run(tmp_path)
