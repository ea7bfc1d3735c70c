"""A game includes the other files that it uses, so an edit to one of them changes the game."""

import pytest

import ludochain
from ludochain import InputError
from ludochain.games.loading import load
from studies import ludochain as command
from studies import write_study

READING = """
import csv
from pathlib import Path
with open("cards.csv") as file:
    CARDS = [int(row["moves"]) for row in csv.DictReader(file)]
def start(): return 0
def step(square):
    if square < int((Path(__file__).parent / "board" / "size.txt").read_text()):
        yield from ((1, square + moves) for moves in CARDS)
"""
IMPORTING = """
import track
def start(): return 0
def step(square):
    if square < track.last(): yield 1, square + 1
"""
#: The cheaper of two ways to the goal costs `n`.
DRN = """@type: MDP
@reward_models
cost
@nr_states
2
@model
state 0 init
    action cheap [{n}]
        1 : 1
    action dear [9]
        1 : 1
state 1
    action stay
        1 : 1
"""
READS = {"kind": "python", "file": "reads.py", "data_files": ["cards.csv", "board/size.txt"]}
MODEL = {"kind": "model", "file": "m.drn", "objective": {"minimise": "cost"}}


@pytest.fixture(autouse=True)
def _files_that_stay_the_same(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "board").mkdir()
    (tmp_path / "board/size.txt").write_text("12")
    (tmp_path / "reads.py").write_text(READING)
    (tmp_path / "imports.py").write_text(IMPORTING)
    (tmp_path / "track.py").write_text("def last():\n    from size import N\n    return N\n")


def edit(folder, n):
    (folder / "cards.csv").write_bytes(f"\ufeffmoves\r\n{n}\r\n".encode())
    (folder / "size.py").write_text(f"N = {n}\n")
    (folder / "m.drn").write_text(DRN.format(n=n))


def test_the_pipeline_notices_an_edit_to_a_data_file_an_imported_file_or_a_model(tmp_path):
    (tmp_path / "imports.yaml").write_text("kind: python\nfile: imports.py\n")
    experiments = [
        {"game": READS, "name": "reads", "simulate": False},
        {"game": "imports.yaml", "simulate": False},
        {"game": MODEL, "name": "model", "simulate": {"seeds": 1, "games": 100}},
    ]
    write_study(tmp_path, {"experiments": experiments})
    for n in 3, 4:
        edit(tmp_path, n)
        command(tmp_path, "run", "study.yaml", "tables", "-c1")
        stored = ludochain.read_results("results")
        assert stored["mean_length"]["reads", "base"] == 12 / n
        assert stored["mean_length"]["imports", "base"] == n
        assert stored["value"]["model", "base"] == pytest.approx(n)


def test_listed_data_files_are_part_of_the_game(tmp_path, monkeypatch):
    edit(tmp_path, 4)
    monkeypatch.chdir("board")
    game = READS | {"file": str(tmp_path / "reads.py")}
    kept = load(game).canonical()
    (tmp_path / "cards.csv").unlink()
    assert ludochain.simulate(kept, 5, max_states=1)["mean_length"] == 3
    with pytest.raises(InputError, match=r"data_files: there is no file .*cards\.csv"):
        ludochain.analyse(game)
    with pytest.raises(InputError, match="must be beside the rules"):
        ludochain.analyse(kept | {"data_files": {"../cards.csv": ""}})
