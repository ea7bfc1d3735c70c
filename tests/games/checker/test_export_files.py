"""A command replaces only the files that it wrote itself."""

from pathlib import Path

import pytest

import ludochain
from ludochain.cli import main

RULES = """kind: python
source: |
  def start(): return 0
  def step(state):
      if state < {moves}:
          yield 1, state + 1, {events}
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def export(name, moves=2, events=("step",)):
    Path("game.yaml").write_text(RULES.format(moves=moves, events=list(events)))
    main(["export", "game.yaml", name])


def contents():
    files = (path for path in Path().rglob("*") if path.is_file() and path.name != "game.yaml")
    return {path: path.read_bytes() for path in files}


def assert_refused(capsys, named, command, *arguments, **keys):
    before = contents()
    with pytest.raises(SystemExit, match="2"):
        command(*arguments, **keys)
    assert named in capsys.readouterr().err
    assert contents() == before


@pytest.mark.parametrize("own", ["m.drn", "m.umb", "m.tra", "m.lab", "m.sta", "m.srew", "m1.trew"])
def test_a_users_own_file_is_refused_before_the_states_are_listed(own, capsys):
    Path(own).write_text("mine")
    name = own if own in ("m.drn", "m.umb") else "m.tra"
    # These rules fail as soon as they are run.
    assert_refused(capsys, own, export, name, moves="1 / 0")


@pytest.mark.parametrize("name", ["m.drn", "m.umb", "m.tra"])
def test_an_export_replaces_an_earlier_one(name):
    export(name, moves=2)
    export(name, moves=5)
    assert ludochain.analyse({"kind": "model", "file": name})["mean_length"] == 5


@pytest.mark.parametrize("edited", ["m.tra", "m.lab", "m2.trew"])
def test_a_file_put_in_place_of_an_exported_one_is_kept(edited, capsys):
    export("m.tra")
    Path(edited).write_text("mine")
    assert_refused(capsys, edited, export, "m.tra")


def test_side_files_are_kept_when_their_main_file_is_gone(capsys):
    export("m.tra")
    Path("m.tra").unlink()
    assert_refused(capsys, "m.lab", export, "m.tra")


def test_numbered_rewards_do_not_replace_those_of_a_model_with_a_numbered_name(capsys):
    export("m1.tra", events=())
    assert_refused(capsys, "m1.trew", export, "m.tra")


def test_init_writes_nothing_if_a_file_is_where_it_needs_a_folder(capsys):
    Path("profiles").write_text("mine")
    assert_refused(capsys, "profiles", main, ["init", "."])


def test_init_does_not_write_through_a_link(capsys):
    Path("study.yaml").symlink_to("elsewhere.yaml")
    assert_refused(capsys, "study.yaml", main, ["init", "."])
