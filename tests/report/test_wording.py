"""The report's sentences suit the thing that they describe."""

import re

import pytest

from choosing import written
from drawing import draw, experiment_of, points, prose
from ludochain.figures.figure import NothingToDraw
from ludochain.report.blocks import Paragraph, Table
from ludochain.report.canonical import matrices
from ludochain.report.headlines import headlines
from ludochain.report.sections import section_of
from ludochain.tables.outcomes import endings

FOUR_TURNS = """
def start():
    return 0, 0

def step(state):
    turn, total = state
    for pips in 1, 2, 4:
        yield pips, (turn + 1, total + pips) if turn < 3 else Win()
"""


def section(experiment, folder):
    return section_of(experiment, {"title": None, "folder": "", "figures": {}}, folder, [])


def test_a_health_model_is_not_called_a_game_and_gives_its_totals(tmp_path):
    experiment = experiment_of(tmp_path, "hiv-cohort", seeds=1, games=200)
    found = section(experiment, tmp_path)
    said = [*found.answers, *found.answers.values(), *found.topics, *found.rules]
    for block in (block for topic in found.topics.values() for block in topic):
        if isinstance(block, Table):
            said += [block.caption, *block.header, *(row[0] for row in block.rows)]
        elif isinstance(block, Paragraph):
            said.append(block.text)
    for figure in "length", "visits", "events":
        drawing = draw(figure, experiment)
        said += [drawing.title, drawing.caption]
        said += [f"{axes.get_xlabel()} {axes.get_ylabel()}" for axes in drawing.figure.axes]
    assert not [text for text in said if re.search(r"(?i)\b(game|player|drag|score)", text)]
    # heemod gives 8.586 years, counting half of the last one.
    assert "“life years” totals 9.086 on average" in found.answers["What does it add up to?"]


@pytest.mark.parametrize(
    ("exact", "answer"),
    [(True, "Every game takes 4 turns."), (False, "All 50 simulated games took 4 turns.")],
)
def test_a_game_of_one_length_is_said_to_have_it(tmp_path, exact, answer):
    experiment = experiment_of(tmp_path, written(FOUR_TURNS), exact=exact, seeds=1, games=50)
    found = section(experiment, tmp_path)
    assert found.answers["How long does a game take?"] == answer
    assert "How often does it drag?" not in found.answers
    assert "about" not in prose(experiment)
    for figure in "length", "length-cumulative", "outcomes":
        with pytest.raises(NothingToDraw):
            draw(figure, experiment)


def test_an_ending_that_is_a_number_says_of_what(tmp_path):
    # A roll of 2 leaves the token one square short for good.
    board = {"squares": 4, "dice": [2, 3], "jumps": {3: 4, 2: 3}, "chained_jumps": False}
    found = endings(experiment_of(tmp_path, board).first).set_index("label")["exact"]
    assert found.to_dict() == pytest.approx({"Square 4": 0.5, "Unfinished": 0.5})


@pytest.mark.parametrize("cap", [110, 200])
def test_endings_add_up_though_a_game_is_cut_off_after_its_first_win(tmp_path, cap):
    keys = {"base": {"rules": "as_published"}}
    effort = {"games": 200, "cap": cap, "lengths_only": True}
    variant = experiment_of(tmp_path, "rummikub", keys, exact=False, seeds=1, **effort).first
    assert variant.value("cut_off").estimate > 0.3
    assert endings(variant)["estimate"].sum() == pytest.approx(1)


def test_a_sweep_says_what_a_bump_is_and_where_a_note_applies(tmp_path):
    board = {"squares": 6, "dice": 2, "max_states": 2}
    swept = points(collision=["share", "bump"], players=[2], squares=[6, 7])
    found = section(experiment_of(tmp_path, board, swept, swept=True), tmp_path)
    assert "goes back to the start" in " ".join(found.terms)
    six, seven = (f"with 2 players, tokens that bump and {n} squares" for n in (6, 7))
    assert [note for note in found.notes if note.endswith(f". This applies {six}; and {seven}.")]


def test_the_notes_on_a_chain_speak_of_runs(tmp_path):
    matrix = {"a": {"b": "1/2", "c": "1/2"}, "b": {"b": 1}, "c": {"d": 1}, "d": {"c": 1}}
    chain = {"kind": "chain", "matrix": matrix, "rewards": {"c": 1}}
    variant = experiment_of(tmp_path, chain, seeds=1, games=20, cap=9).first
    assert variant.notes("traps")[0].startswith("The run finishes with chance 0.5")
    assert not [note for note in variant.table("notes")["note"] if "game" in note]


LAMP = """
def start():
    return 0, 0

def step(state, trial=1):
    yield 1, (trial, 0)
    yield 1, End()

def show(state):
    return "lit" if state[0] else "dark"
"""


def test_matrices_and_endings_go_by_the_states_texts(tmp_path):
    experiment = experiment_of(tmp_path, written(LAMP, trial=2))
    labels = ["dark", "lit", "The end"]
    ticks = draw("transition-matrix", experiment).panels[0].get_yticklabels()
    assert sorted(tick.get_text() for tick in ticks) == sorted(labels)
    whole = next(block for block in matrices(experiment.first) if isinstance(block, Table))
    assert whole.header[1:] == [row[0] for row in whole.rows] == labels
    assert list(endings(experiment.first)["label"]) == ["The end"]
    assert experiment.first.labels(["Win(after=0)", "Win(after=1)"]) == ["A win", "A win (after=1)"]


@pytest.mark.parametrize(("ending", "is_told"), [("Draw()", True), ("Lose()", False)])
def test_the_terminal_gives_the_chance_of_a_draw_only_if_there_is_one(tmp_path, ending, is_told):
    source = (
        "from ludochain import Draw, Lose, Win\n"
        "def start(players=2): return 0\n"
        f"def step(state): yield 3, Win(); yield 1, {ending}\n"
    )
    experiment = experiment_of(tmp_path, {"kind": "python", "source": source}, detailed=False)
    said = headlines([experiment], experiment.table("checks"))
    assert re.findall(r"chance of a draw (\S+)", said) == (["25%"] if is_told else [])
