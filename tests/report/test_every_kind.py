"""What is drawn and reported follows from a game's tables, and not from its kind."""

from contextlib import suppress
from typing import Literal

import pytest

from choosing import written
from drawing import experiment_of, prose
from ludochain.figures import canvas
from ludochain.figures.catalogue import GENERAL
from ludochain.figures.figure import Figure, NothingToDraw
from ludochain.games.computation import Computation
from ludochain.games.game import Game
from ludochain.games.kinds import KINDS, Kind
from ludochain.model.endings import Win
from ludochain.model.rules import Rules
from ludochain.report.blocks import Table
from ludochain.report.sections import section_of
from ludochain.tables.outcomes import endings
from naive.teams import RULES

# A coin moves a token 1 or 2 along a track of 3, and passing the finish wins.
COIN = """
def start():
    return 0
def step(square):
    if square < 3:
        yield 1, square + 1
        yield 1, min(3, square + 2)
"""
ROWS = {0: {1: 0.5, 2: 0.5}, 1: {2: 0.5, 3: 0.5}, 2: {3: 1}, 3: {3: 1}}
SAME_GAME = {
    "race": {"squares": 3, "dice": 2, "overshoot": "win"},
    "matrix": {"kind": "chain", "matrix": ROWS},
    "python": {"kind": "python", "file": "coin.py", "source": COIN},
}
# By hand: it takes 2 turns, or 3 after two rolls of 1.
TITLES = {
    "length": "2.25",
    "length-cumulative": "end within 3",
    "visits": "is 0: 1 time a ",
    "turns-to-finish": "2.25",
    "entropy": "is least certain after",
    "transition-matrix": "1.5 of the 4 states",
    "eigenvalues": "has modulus 0",
}


class SixesRules(Rules):
    """The first of two players to roll a six wins."""

    players = 2

    def start(self):
        return "rolling"

    def step(self, state):
        yield 1, Win(), (), True
        yield 5, state, [("miss", 1)], True


class Sixes(Game):
    kind: Literal["sixes"] = "sixes"
    players: int = 2

    def unit(self):
        return "rounds"


class SixesComputation(Computation):
    def as_rules(self):
        return SixesRules()


def titles(experiment):
    """Of the general figures, or a kind's own of the same name, that the section places."""
    planned = {figure.name: figure for figure in experiment.first.presentation.figures([])}
    blocks = list(experiment.first.presentation.describe(experiment))
    found = {}
    for name in planned.keys() & {figure.name for figure in GENERAL}:
        with suppress(NothingToDraw):
            found[name] = canvas.draw(planned[name], experiment).title
    assert found.keys() <= {block.name for block in blocks if isinstance(block, Figure)}
    return found


@pytest.mark.parametrize("kind", SAME_GAME)
def test_one_game_gets_the_same_figures_and_answers_however_it_is_written(tmp_path, kind):
    experiment = experiment_of(tmp_path, SAME_GAME[kind])
    found = titles(experiment)
    assert {name: part for name, part in TITLES.items() if part in found[name]} == TITLES
    said = prose(experiment)
    for words in "The mean is 2.25", "The likeliest length is 2.", "has 4 states":
        assert words in said


def test_a_kind_with_no_figure_or_report_of_its_own_gets_a_full_section(tmp_path, monkeypatch):
    monkeypatch.setitem(KINDS, "sixes", Kind(Sixes, f"{__name__}:SixesComputation"))
    experiment = experiment_of(tmp_path, {"kind": "sixes"}, seeds=1, games=200)
    found = titles(experiment)
    more = {"outcomes", "seats", "events", "totals", "transition-graph", "win-chances", "favourite"}
    assert found.keys() == TITLES.keys() | more
    assert "the first wins 54.5% of games" in found["seats"]  # 6 in 11
    section = section_of(experiment, {"title": None, "folder": "", "figures": {}}, tmp_path, [])
    assert section.answers["How long does a game take?"].startswith("3.273 rounds")  # 36/11
    shown = [block for topic in section.topics.values() for block in topic]
    rows = {tuple(row[:2]) for block in shown if isinstance(block, Table) for row in block.rows}
    assert {("miss", "5"), ("Seat 2 wins", "45.4545%"), ("rolling", "6")} <= rows


@pytest.mark.parametrize(
    ("teams", "parts"),
    [
        (1, {"match-ups": "with the best play"}),
        ([[1, 2], [3]], {"outcomes": "Seat", "seats": "Of the 2 teams", "match-ups": "team's"}),
    ],
)
def test_teams_are_drawn_and_reported_as_teams(tmp_path, teams, parts):
    game = written(RULES, players=3, salt=7, size=5, teams=teams)
    found = titles(experiment := experiment_of(tmp_path, game))
    assert {name: part for name, part in parts.items() if part in found[name]} == parts
    assert ({"seats", "win-chances"} & found.keys() == set()) == (teams == 1)
    assert endings(experiment.first)["exact"].sum() == pytest.approx(1)
