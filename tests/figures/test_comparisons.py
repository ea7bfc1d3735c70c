"""Figures of variants, sweeps and seeds."""

import io
import re
from types import SimpleNamespace

import matplotlib
import numpy as np
import pytest

from choosing import written
from drawing import draw, experiment_of, points
from ludochain.figures.canvas import SETTINGS
from ludochain.figures.figure import NothingToDraw
from ludochain.figures.measures import fairness
from ludochain.figures.swept_keys import Key
from ludochain.report.comparison import findings, variants_table
from ludochain.report.headlines import headlines

CLASSIC = "chutes-and-ladders"
SMALL = {"squares": 12, "jumps": {3: 9, 10: 2}}


def swept(folder, game, **keys):
    return experiment_of(folder, game, points(**keys), swept=True)


def named(folder, game, variants, **effort):
    return experiment_of(folder, game, variants, detailed=False, **effort)


def test_a_users_names_stay_text_and_an_endless_variant_is_explained(tmp_path):
    odd = r"$x_1$ <b> 100% $\bad{$"
    variants = {"classic": {}, odd: {"overshoot": "bounce"}, "long " * 19: {"dice": "2d6"}}
    plot = draw("variants", named(tmp_path, CLASSIC, variants, seeds=1, games=200))
    assert f"39.23 (classic) to 43.32 turns ({odd})" in plot.title
    with matplotlib.rc_context(SETTINGS | {"svg.fonttype": "none"}):
        plot.figure.savefig(svg := io.StringIO(), format="svg")
    assert r">$x_1$ &lt;b&gt; 100% $\bad{$</text>" in svg.getvalue()
    assert "only 63.9% of games finish" in [text.get_text() for text in plot.figure.axes[0].texts]


def test_many_variants_are_ranked_instead_of_listed(tmp_path):
    variants = {f"v{n}": {"squares": n, "dice": 1} for n in range(45, 0, -1)}
    plot = draw("variants", named(tmp_path, {"squares": 1}, variants))
    assert "from 1 (v1) to 45 turns (v45)" in plot.title
    assert plot.figure.get_figheight() < 6


def test_the_best_spinner_is_cheteyans_and_dice_lie_in_order(tmp_path):
    plot = draw("sweep", swept(tmp_path, CLASSIC, dice=["d100", "d15", "d2", "d16", "d6"]))
    assert "least with a die of 15 sides: 25.81 turns" in plot.title
    assert list(plot.figure.axes[0].lines[0].get_xdata()) == [2, 6, 15, 16, 100]


@pytest.mark.parametrize("values", [["d6", "2d6"], [True, False], ["stay", "win"], [3, None]])
def test_values_that_are_not_on_one_number_line_keep_their_order(values):
    variants = [SimpleNamespace(point={"key": value}) for value in values]
    key = Key(SimpleNamespace(variants=variants), "key")
    assert not key.numeric
    assert list(key.level) == [0, 1]


@pytest.mark.parametrize(
    ("keys", "panels"),
    [
        ({"start": range(6)}, 2),  # a heat map and its scale
        ({"start": [0, 5], "overshoot": ["stay", "win"]}, 2),
        ({"start": [0, 5], "overshoot": ["stay", "win"], "enter_on": ["any", 1]}, 4),
    ],
)
def test_a_sweep_of_several_keys_marks_its_least_point(tmp_path, keys, panels):
    squares = range(8, 14 if len(keys) == 1 else 11)
    plot = draw("sweep", swept(tmp_path, {"squares": 8, "dice": 1}, squares=squares, **keys))
    assert re.search("least with 8 squares(,| and) a start on 5", plot.title)
    assert plot.title.endswith(": 3 turns")
    assert len(plot.figure.axes) == panels


def test_if_no_point_is_sure_to_end_the_chance_of_finishing_is_compared(tmp_path):
    plot = draw("sweep", swept(tmp_path, CLASSIC, dice=["2d6", "2d4"]))
    assert plot.data["exact"][0] == pytest.approx(0.639067, abs=1e-6)


def test_the_seat_gap_is_that_of_each_points_own_table_or_else_of_two_players(tmp_path):
    coin = {"squares": 1, "dice": 2}  # The first to throw a 1 wins: 2 to 1, or 4 to 2 to 1.
    experiment = experiment_of(
        tmp_path, coin, points(players=[1, 2, 3]), swept=True, seeds=1, games=10_000
    )
    data = fairness(experiment).values
    assert list(data["exact"]) == pytest.approx([100 / 3, 100 / 3, 300 / 7])
    # Each game for two is 1 or -1. A race for one seats its 10,000 tokens in pairs.
    errors = 100 * np.sqrt(8 / 9 / np.array([5_000, 10_000]))
    assert list(data["stderr"][:2]) == pytest.approx(errors, rel=0.03)


ONE_CHOICE = """
def start(players=1):
    return 0

def step(state, tickets=1):
    yield Choice("few"), lottery(1)
    yield Choice("many"), lottery(tickets)

def lottery(tickets):
    yield tickets, Win()
    yield 10 - tickets, Lose()
"""


@pytest.mark.parametrize(
    ("players", "title"),
    [
        (1, "The chance of winning is greatest with tickets 9: 90%"),
        (2, "The first seat's chance of winning runs from 20% to 90%"),
    ],
)
def test_a_swept_value_is_named_and_has_a_best_only_without_opponents(tmp_path, players, title):
    experiment = swept(tmp_path, written(ONE_CHOICE, players=players), tickets=[2, 5, 9])
    assert "chance of winning 90%" in headlines([experiment], experiment.table("checks"))
    plot = draw("sweep", experiment)
    assert plot.title == title
    assert ("star" in plot.caption) == (players == 1)


def test_the_error_across_seeds_follows_the_square_root_law(tmp_path):
    plot = draw("convergence", experiment_of(tmp_path, CLASSIC, seeds=64, games=100))
    assert plot.title.startswith("After 1,600 games")
    data = plot.data
    law = 25.22495711 / np.sqrt(data["samples"])
    assert list(data["samples"]) == [100, 200, 400, 800, 1_600]
    assert list(data["expected"]) == pytest.approx(list(law), rel=0.08)
    assert (abs(data["error"] / law - 1) < 4 / np.sqrt(2 * data["groups"])).all()


def test_a_game_without_an_end_converges_in_steps_and_not_in_games(tmp_path):
    queue = experiment_of(tmp_path, "bank-queue", detailed=False, seeds=2, games=10, steps=100_000)
    plot = draw("convergence", queue)
    assert plot.title.startswith("After 200,000 steps")
    assert plot.panels[0].get_xlabel() == "Steps so far"


def test_convergence_needs_more_than_one_seed(tmp_path):
    with pytest.raises(NothingToDraw, match="two or more seeds"):
        draw("convergence", experiment_of(tmp_path, SMALL, seeds=1, games=100))


def said(experiment):
    return " ".join(answer for _, answer in findings(experiment, seats=True).pairs)


def test_an_either_or_key_is_reported_by_what_it_changes(tmp_path):
    # A coin that moves 1 or 2: 2 and 3 turns on these tracks, or 1.5 and 2.25 if passing wins.
    track = {"squares": 2, "dice": 2}
    experiment = swept(tmp_path, track, overshoot=["stay", "win"], squares=[2, 3])
    finding = (
        "With a win for passing the finish, the mean length is always lower, by up to 0.75 turns"
    )
    assert draw("sweep", experiment).title == finding
    assert "1.5 against 2 with 2 squares; 2.25 against 3 with 3 squares" in said(experiment)


def test_noise_never_picks_the_least_point(tmp_path):
    sizes = {str(n): {"squares": n} for n in (100, 101, 300)}
    noisy = experiment_of(
        tmp_path, {"squares": 1}, sizes, swept=True, exact=False, seeds=1, games=30
    )
    plot = draw("sweep", noisy)
    assert "runs from" in plot.title
    assert "star" not in plot.caption
    assert "about the same with 10" in said(noisy)


def test_named_variants_are_set_against_the_first(tmp_path):
    variants = {"classic": {}, "bounce": {"overshoot": "bounce"}, "pair": {"dice": "2d6"}}
    text = said(named(tmp_path, CLASSIC, variants))
    assert "With “classic” it is 39.23 turns. It is higher with “bounce” (43.32)." in text
    assert "infinite with “pair”, where only 63.9% of games finish" in text


def test_rolls_are_shown_too_where_they_rank_the_variants_differently(tmp_path):
    # Rolling again changes what a turn is, and no roll.
    variants = {"classic": {}, "win": {"overshoot": "win"}, "again": {"roll_again_on": [6]}}
    experiment = named(tmp_path, CLASSIC, variants)
    assert "It is the same with “again” (39.23)." in said(experiment)
    assert draw("variants", experiment).title.endswith("the fewest rolls are with win")
    table = variants_table(experiment)
    assert table.header[1] == "Mean length (turns), exact"
    assert [(row[0], row[2]) for row in table.rows] == [
        ("again", "39.23"),
        ("win", "35.83"),
        ("classic", "39.23"),
    ]


def test_equal_variants_have_no_least_and_no_greatest(tmp_path):
    experiment = swept(tmp_path, {"squares": 1, "dice": 1}, max_states=range(1, 14))
    assert draw("sweep", experiment).title == "The mean length is the same throughout: 1 turn"
    terminal = headlines([experiment], experiment.table("checks"))
    assert "all 13 alike" in terminal
    assert not re.search("least|greatest", terminal + said(experiment))
