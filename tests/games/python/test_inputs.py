"""Rules that depend on something outside their text are rerun when it changes, or are refused."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pyarrow
import pyarrow.parquet
import pytest

import ludochain
from choosing import written
from ludochain import InputError, LudochainError
from ludochain.games.loading import load
from ludochain.games.python import loaded
from ludochain.pipeline.jobs.models import build_chain
from ludochain.pipeline.plan import Plan
from ludochain.pipeline.study import read_study
from studies import ludochain as command
from studies import write_study

WALK = """
import functools, glob, os, sqlite3
from pathlib import Path
import pyarrow.parquet
{top}
def start(): return 0
def step(n):
    if n < 2 or n < {goal}: yield 1, n + 1
"""
FROM_DATABASE = "sqlite3.connect('goal.db').execute('select n from goal').fetchone()[0]"
FROM_PARQUET = "pyarrow.parquet.read_table('goal.parquet')['n'][0].as_py()"


def walk(top="", goal="GOAL", **keys):
    return written(WALK.format(top=top, goal=goal), **keys)


@pytest.fixture
def set_goal(tmp_path, monkeypatch):
    """Put a number everywhere that the rules might look."""
    monkeypatch.chdir(tmp_path)

    def change(n):
        monkeypatch.setenv("GOAL", str(n))
        (tmp_path / "goal.txt").write_text(str(n))
        pyarrow.parquet.write_table(pyarrow.table({"n": [n]}), "goal.parquet")
        with closing(sqlite3.connect("goal.db")) as database:
            database.executescript(f"drop table if exists goal; create table goal as select {n} n")

    change(3)
    return change


@pytest.mark.parametrize(
    ("top", "goal"),
    [
        ("GOAL = int(os.environ['GOAL'])", "GOAL"),
        (f"GOAL = {FROM_DATABASE}", "GOAL"),
        (f"import numpy\nTABLE = dict(row=numpy.array([{FROM_PARQUET}]))", "TABLE['row'][0]"),
        ("class Board:\n    last = int(os.getenv('GOAL'))", "Board.last"),
        ("def goal(n=int(os.environ['GOAL'])): return n", "goal()"),
        ("goal = functools.partial(int, os.environ['GOAL'])", "goal()"),
        ("if os.environ['GOAL'] == '3': goal = lambda: 3\nelse: goal = lambda: 4", "goal()"),
        ("import re\nGOAL = re.compile(os.environ['GOAL'])", "int(GOAL.pattern)"),
        ("GOAL = int(os.environ['GOAL'])", "globals()['GO' + 'AL']"),
        ("@functools.cache\ndef goal(): return int(os.environ['GOAL'])\ngoal()", "goal()"),
    ],
)
def test_what_is_read_as_the_rules_load_is_part_of_the_game(set_goal, top, goal):
    keys = []
    for n in 3, 4, 3:
        set_goal(n)
        assert ludochain.analyse(walk(top, goal))["mean_length"] == n
        keys.append(load(walk(top, goal)).inputs())
    assert keys[0] == keys[2] != keys[1]


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("'goal.parquet'", {}),
        ("Path('goal.parquet')", {}),
        ("file", {"file_name": "goal.parquet"}),
        ("'goal.' + file", {}),
    ],
)
def test_so_is_a_file_that_a_library_reads_as_the_game_is_played(set_goal, name, keys):
    # A name that is only put together in play is noticed if the first move reads the file.
    early = 0 if "+" in name else 2
    rules = f"""
import pyarrow.parquet
from pathlib import Path
def start(): return 0
def step(n, file_name="parquet"):
    file = file_name
    print(n, file=open("trace.log", "a"))
    if n < {early} or (goal := pyarrow.parquet.read_table({name})["n"][0].as_py()) > n:
        yield 1, n + 1, {{"goal": 0 if n < {early} else goal}}
"""
    digests = []
    for n in 3, 4, 3:
        set_goal(n)
        assert ludochain.analyse(written(rules, **keys))["mean_length"] == n
        digests.append(load(written(rules, **keys)).inputs())
    assert digests[0] == digests[2] != digests[1]


def test_a_default_that_is_read_from_outside_is_read_again(set_goal):
    rules = "\nimport os\ndef start(n=int(os.environ['GOAL'])): return n\ndef step(n): pass"
    for n in 3, 4:
        set_goal(n)
        assert load(written(rules)).parameters == {"n": n}


def test_the_pipeline_reruns_when_the_environment_or_a_database_changes(set_goal, tmp_path):
    top = f"GOAL = 10 * int(os.environ['GOAL']) + {FROM_DATABASE}"
    (tmp_path / "walk.yaml").write_text(load(walk(top)).as_file())
    write_study(tmp_path, {"experiments": [{"game": "walk.yaml", "simulate": False}]})
    for n in 3, 4:
        set_goal(n)
        command(tmp_path, "run", "study.yaml", "tables", "-c1", env={"GOAL": str(n)})
        assert ludochain.read_results("results")["mean_length"] == 11 * n


def test_a_job_caches_nothing_if_an_input_has_changed_since_it_was_planned(set_goal, tmp_path):
    (tmp_path / "walk.yaml").write_text(load(walk("GOAL = int(os.environ['GOAL'])")).as_file())
    [batch] = Plan(read_study("walk.yaml")).batches["walk"].values()
    (rules := tmp_path / "rules.json").write_text(json.dumps(batch.resolved))
    set_goal(4)
    loaded.load_rules.cache_clear()  # A job is a new process.
    with pytest.raises(LudochainError, match="the rules hold other values than when the run began"):
        build_chain(rules, tmp_path / "models.npz")
    assert not (tmp_path / "models.npz").exists()


@pytest.mark.parametrize("data_files", [None, {"other.txt": ""}])
@pytest.mark.parametrize(
    ("top", "goal", "cause"),
    [
        ("GOAL = 7 if Path('goal.txt').exists() else 3", "GOAL", "if goal.txt came or went"),
        ("", "3 + os.path.isfile('absent.txt')", "if absent.txt came or went"),
        ("GOAL = len(glob.glob('*.txt'))", "GOAL", "a new file in this folder"),
        ("", "len(list(Path().iterdir()))", "a new file in this folder"),
        ("", "int(os.environ.get('GOAL', 3))", "a change in the environment"),
        ("", FROM_DATABASE, "a change in a database"),
        ("try: GOAL = int(open('goal.txt').read())\nexcept: GOAL = 3", "GOAL", "edit to goal.txt"),
        (
            "def goal():\n    try: return int(open('goal.txt').read())\n    except: return 3",
            "goal()",
            "edit to goal.txt",
        ),
    ],
)
def test_any_other_input_is_refused_even_if_the_rules_catch_that(
    set_goal, top, goal, cause, data_files
):
    with pytest.raises(InputError, match=rf"source, line \d+.*{cause}"):
        ludochain.analyse(walk(top, goal, data_files=data_files))
    assert os.stat in os.supports_fd, "it is Python's own again"


def test_a_study_refuses_rules_that_keep_a_database_open(set_goal):
    game = walk("DATA = sqlite3.connect('goal.db')", "DATA.execute('select 1').fetchone()[0]")
    with pytest.raises(InputError, match="the rules use an open Connection"):
        load(game).inputs()


def test_rules_may_find_their_own_folder_and_ask_about_listed_files(set_goal):
    top = "HERE = Path(__file__).resolve().parent"
    goal = "(HERE / 'goal.txt').exists() * int((HERE / 'goal.txt').read_text())"
    game = walk(top, goal, data_files="goal.txt")
    assert ludochain.analyse(game)["mean_length"] == 3
    assert load(game).inputs() == load(game).inputs()


def test_rules_may_write_to_a_file_and_read_a_listed_one_with_pandas(set_goal):
    top = (
        "import pandas\nLOG = open('log', 'w')\nGOAL = int(pandas.read_csv('goal.txt').columns[0])"
    )
    game = walk(top, "GOAL + LOG.write('')", data_files="goal.txt")
    assert ludochain.analyse(game)["mean_length"] == 3
    assert load(game).inputs()


@pytest.mark.parametrize(
    ("top", "depends"),
    [
        ("", False),
        ("from ludochain.games.dice import *", True),
        ("def late():\n    import ludochain.config.values", True),
        ("from ludochain import analyse", True),
    ],
)
def test_rules_that_import_our_code_depend_on_it(monkeypatch, top, depends):
    before = load(walk(top, "3")).inputs()
    monkeypatch.setattr(loaded, "package_digest", lambda: "edited")
    assert (load(walk(top, "3")).inputs() != before) == depends


def test_what_the_rules_hold_has_one_digest_in_every_process():
    top = """
import dataclasses, enum, logging, re, sys, typing, collections, abc
import numpy, pandas, scipy.stats
class Suit(enum.Flag):
    RED, BLACK = 1, 2
class Base(abc.ABC):
    @property
    def size(self): return 1
@dataclasses.dataclass(frozen=True)
class Card(Base):
    suits: frozenset = frozenset("abc")
    rank: typing.Callable = lambda: 1
class Plain:
    def __init__(self, name): self.name = name
HELD = [
    Suit.RED, Card(), {Plain("a"), Plain("b")}, set("abcdef"), {"a": 1}.keys(), Fraction(1, 3),
    scipy.stats.binom(5, 0.5), pandas.DataFrame({"a": ["x"]}), numpy.vectorize(abs), sys.stderr,
    re.compile("a"), logging.getLogger("rules"), collections.Counter("aab"), 10**5000, os.environ,
    collections.namedtuple("Pair", "a b")(1, 2), functools.lru_cache(lambda: 1), object(),
]"""
    program = f"""from ludochain.games.loading import load
print(load({walk(top, "len(HELD)")!r}).inputs())"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", extra + program], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed, extra in [("1", ""), ("2", "import scipy.sparse, pandas\n")]
    )
    assert first == second
