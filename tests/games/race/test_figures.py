"""A race's figures and report say what the tables say, on ordinary and on awkward boards."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from drawing import draw, experiment_of, prose
from ludochain.figures.figure import Figure, NothingToDraw
from ludochain.games.kinds import presentation_of
from ludochain.games.loading import load
from ludochain.games.race.figures.serpentine import Serpentine
from ludochain.games.race.report import describe
from ludochain.report.blocks import Table, Widget
from ludochain.tables.outcomes import edges

CLASSIC = "chutes-and-ladders"
FIGURES = {figure.name for figure in presentation_of(load(CLASSIC, {"players": 2})).figures([])}


@pytest.fixture(scope="module")
def classic(tmp_path_factory):
    return experiment_of(tmp_path_factory.mktemp("classic"), CLASSIC, seeds=2, games=5_000)


# VanderPlas (2017), Althoen, King and Schilling (1993), and `naive/race_solver.py`.
@pytest.mark.parametrize(
    ("figure", "answer"),
    [
        ("board", "100 squares, 9 ladders and 10 chutes"),
        ("length", "39.23 turns on average for one player; half end within 32"),
        ("length-cumulative", "90% of games end within 72 turns"),
        ("seats", "the first wins 50.8%"),
        ("landings", "Square 99 is landed on most: 1.55 times"),
        ("turns-to-finish", "39.23 at the start"),
        ("first-roll", "1 saves 4.28 turns; a roll of 2 costs 0.47"),
        ("board-by-turn", "within 50 turns"),
        ("entropy", "after turn 11"),
        ("transition-matrix", "82 states"),
        ("eigenvalues", "0.95975"),
        ("jump-effects", "ladder from 80 to 100 matters most: it saves 19.8"),
        ("added-jumps", "from 39.23 turns"),
    ],
)
def test_the_classic_boards_titles_give_the_known_answers(classic, figure, answer):
    assert answer in draw(figure, classic).title


def test_the_animation_runs_to_turn_100_slowly_at_first_in_a_small_file(classic):
    (first, *rest), pauses = zip(*draw("board-animation", classic).frames(), strict=True)
    first.save(file := io.BytesIO(), "GIF", save_all=True, append_images=rest, duration=pauses)
    assert Image.open(file).n_frames == 101
    assert pauses[1] > 5 * pauses[50]
    assert len(file.getvalue()) < 1_000_000


def test_the_classic_report_gives_the_known_answers_and_places_every_figure(classic):
    text, blocks = prose(classic), list(describe(classic))
    for known in "from 22 to 50", "from 11 to 106", "1 in 661.8", "79 to 81 would make it 41.95":
        assert known in text
    placed = [block.figure if isinstance(block, Widget) else block for block in blocks]
    # A lone token has one way to end.
    assert {block.name for block in placed if isinstance(block, Figure)} == FIGURES - {"outcomes"}
    rows = [row for block in blocks if isinstance(block, Table) for row in block.rows]
    assert ["Ladder 28 → 84", "0.576", "49.6", "−10.4"] in rows
    assert {("1", "never"), ("38", "1"), ("100", "7")} <= {tuple(row[:2]) for row in rows}


@pytest.mark.parametrize("squares", [1, 2, 7, 23, 97, 100, 1_000, 10_007])
def test_each_square_lies_beside_the_one_before_it(squares):
    centres = Serpentine(squares).centre(np.arange(squares + 1))
    assert (np.abs(np.diff(centres, axis=0)).sum(axis=1) == 1).all()
    assert len(np.unique(centres, axis=0)) == squares + 1


AWKWARD = {
    "one certain roll": (
        {"squares": 1, "dice": "d1"},
        {"entropy", "added_jumps", "length", "length_cumulative", "outcomes"},
        "Every game takes 1 turn",
    ),
    "no game finishes": (
        {"squares": 5, "dice": {2: 1}, "jumps": {1: 3}},
        {
            "outcomes",
            "length",
            "length_cumulative",
            "seats",
            "first_roll",
            "entropy",
            "jump_effects",
        },
        "no game can finish",
    ),
    "may not end": (
        {
            "squares": 20,
            "dice": "2d3",
            "jumps": {5: 11, 17: 3},
            "players": 12,
            "miss_turns": {4: 2},
        },
        {"first_roll", "jump_effects"},
        "stuck on 19",
    ),
    "simulated only": (
        {"squares": 12, "jumps": {3: 9}, "players": 3, "collision": "bump", "max_states": 5},
        {"visits", "win_chances", "favourite"},
        " ± ",
    ),
}


@pytest.mark.parametrize(("board", "left_out", "said"), AWKWARD.values(), ids=AWKWARD)
def test_an_awkward_board_gets_every_figure_that_means_something(tmp_path, board, left_out, said):
    experiment, missing = experiment_of(tmp_path, board, seeds=1, games=500), set()
    for figure in FIGURES & {figure.name for figure in presentation_of(load(board)).figures([])}:
        try:
            plot = draw(figure, experiment)
            assert not {"nan", "inf", "–"} & {*plot.title.split(), *plot.caption.split()}
        except NothingToDraw:
            missing.add(figure.replace("-", "_"))
    assert missing == left_out
    text = prose(experiment)
    assert said in text
    assert not {"nan", "inf", "–", "∞"} & set(text.replace(".", " ").split())


def test_a_large_board_is_drawn_and_a_missing_quantity_is_explained(tmp_path):
    jumps = {head: head + (37 if head % 20 else -31) for head in range(50, 2_400, 10)}
    experiment = experiment_of(tmp_path, {"squares": 2_500, "jumps": jumps})
    assert "dashed" in draw("board", experiment).caption
    assert "stretches" in draw("landings", experiment).caption
    with pytest.raises(NothingToDraw, match="up to 2,000 squares"):
        draw("added-jumps", experiment)


def test_games_that_were_cut_off_are_shown(tmp_path):
    experiment = experiment_of(tmp_path, CLASSIC, exact=False, seeds=1, games=2_000, cap=32)
    (legend,) = draw("length", experiment).figure.legends
    assert any("cut off" in text.get_text() for text in legend.texts)
    assert "still going at the cap" in prose(experiment)


def test_with_draws_a_seats_edge_and_its_error_are_those_of_the_single_games():
    scores = np.repeat([0.5, -0.5, 0], [400, 350, 250])
    shares = np.array([0.4, 0.35])
    wins = {"players": 2, "seat": [1, 2], "exact": np.nan, "estimate": shares}
    edge = edges(pd.DataFrame(wins | {"stderr": np.sqrt(shares * (1 - shares) / 1_000)})).iloc[0]
    assert edge["estimate"] == pytest.approx(100 * scores.mean())
    assert edge["stderr"] == pytest.approx(100 * scores.std() / np.sqrt(1_000))
