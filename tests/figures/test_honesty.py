"""A figure or a sentence never suggests more, or other, than the tables hold."""

import math

import pytest

from drawing import draw, experiment_of, prose
from ludochain.report.chain import summary
from ludochain.report.comparison import findings
from ludochain.tables.wording import Value, amount, estimated

RUIN = """
from ludochain import Win
def start(money=3):
    return money
def step(money, goal=10, odds=49):
    if money > 0:
        yield odds, Win() if money + 1 == goal else money + 1
        yield 100 - odds, money - 1
"""
# The first seat wins at once with chance `luck` in 10, and otherwise the second does.
DUEL = """
from ludochain import Win
def start(players=2):
    return 0
def step(state, luck=5):
    yield luck, Win()
    yield 10 - luck, Win(after=1)
"""
ONE_ROLL = """
def start():
    return 0
def step(state, sides=20):
    if state == 0:
        for face in range(1, sides + 1):
            yield face, face
"""


def written(source, **keys):
    return {"kind": "python", "file": "rules.py", "source": source} | keys


def swept(folder, game, key, values, **options):
    return experiment_of(folder, game, {str(v): {key: v} for v in values}, swept=True, **options)


def legend(drawing):
    return [text.get_text() for text in drawing.figure.legends[0].texts]


def test_games_that_were_cut_off_are_not_said_never_to_finish(tmp_path):
    cut_off = experiment_of(tmp_path, written(RUIN), exact=False, seeds=1, games=500, cap=10)
    assert "of games finish within the cap," in draw("length", cut_off).title


def test_values_that_are_only_simulated_are_not_called_exact(tmp_path):
    variants = {"solved": {}, "too large": {"max_states": 1}}
    experiment = experiment_of(tmp_path, written(RUIN), variants, seeds=1, games=200)
    drawing = draw("outcomes", experiment)
    solved, simulated = ([bar.get_hatch() for bar in axes.patches] for axes in drawing.panels)
    assert (set(solved), set(simulated)) == ({None}, {"//////"})
    assert {"exact", "simulated only"} < set(legend(drawing))


@pytest.mark.parametrize(("sides", "bars"), [(20, 20), (50, 30)])
def test_no_ending_is_dropped(tmp_path, sides, bars):
    drawing = draw("outcomes", experiment_of(tmp_path, written(ONE_ROLL, sides=sides)))
    (axes,) = drawing.panels
    assert len(axes.patches) == bars
    assert sum(bar.get_width() for bar in axes.patches) == pytest.approx(1)
    assert (axes.get_yticklabels()[-1].get_text() == "21 other endings") == (sides == 50)


def test_the_star_is_on_the_fairest_rule_and_not_on_the_most_unfair(tmp_path):
    experiment = swept(tmp_path, written(DUEL), "luck", [1, 4, 8])
    drawing = draw("sweep-seats", experiment)
    (star,) = (line for line in drawing.panels[0].lines if line.get_marker() == "*")
    assert star.get_xydata().tolist() == [[4, pytest.approx(20)]]
    assert drawing.title.endswith("least with luck 4: 20 percentage points")
    said = dict(findings(experiment, seats=True).pairs)["How fair are the seats?"]
    assert "greatest with luck 1: 80 percentage points" in said


def test_one_player_has_a_chance_of_winning_and_no_seats(tmp_path):
    experiment = swept(tmp_path, written(RUIN, odds=50), "money", [2, 3, 7])
    assert draw("sweep-seats", experiment).title == "The chance of winning runs from 20% to 70%"
    alone = prose(experiment_of(tmp_path / "alone", written(RUIN, odds=50)))
    assert "Win: 30%" in alone
    assert "seat" not in alone.lower()


def test_each_length_has_its_own_bar_however_few_games_were_played(tmp_path):
    drawing = draw("length", experiment_of(tmp_path, written(RUIN), seeds=1, games=100))
    (curve,) = (line for line in drawing.panels[0].lines if line.get_label() == "exact")
    assert max(curve.get_ydata()) == pytest.approx(0.51**3)  # Three losses in a row.
    assert drawing.panels[0].get_ylabel() == "Chance of ending at that length"


def test_lengths_that_must_be_pooled_are_added_up_and_the_axis_says_so(tmp_path):
    coin = {"kind": "chain", "matrix": [[0.995, 0.005], [0, 1]]}
    drawing = draw("length", experiment_of(tmp_path, coin))
    first, last, chance = drawing.data[["turn", "last_turn", "exact"]].iloc[1]
    assert f"span of {last - first + 1:.0f} steps" in drawing.panels[0].get_ylabel()
    assert chance == pytest.approx(0.995 ** (first - 1) - 0.995**last)


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        (Value(1), "turns", "1 turn"),
        (Value(math.nan, 1, 0), "turns", "about 1 turn"),
        (Value(math.nan, 56, 0.5), "turns", "56 ± 0.5 turns"),
        (Value(math.nan, 39.2304, 0.02), "turns", "39.230 ± 0.020 turns"),
        (Value(0.09386), "%", "9.386%"),
        (Value(math.nan, 0.03, 0.0034), "%", "3.00 ± 0.34%"),
    ],
)
def test_a_number_reads_as_one_would_say_it(value, unit, text):
    assert amount(value, unit) == text


def test_a_count_of_games_has_no_error():
    assert estimated(Value(math.nan, 10_000, 0)) == "10,000"


def test_a_simulated_median_beside_another_exact_one_is_explained(tmp_path):
    variant = experiment_of(tmp_path, "chutes-and-ladders").first
    variant.experiment.values["base", "median_length"] = Value(32, 33, 0.5)
    _, explanation = summary(variant)
    assert "exactly 32 but simulates as 33: 50.0" in explanation.text


def test_a_plus_sign_means_longer_for_a_first_roll_as_for_a_jump(tmp_path):
    experiment = experiment_of(tmp_path, {"squares": 20, "jumps": {1: 18}})
    for name in "first-roll", "jump-effects":
        assert draw(name, experiment).panels[0].texts[0].get_text().startswith("−")


def test_the_numbers_on_the_seats_bars_are_on_the_scale_of_their_axis(tmp_path):
    (axes,) = draw("seats", experiment_of(tmp_path, written(DUEL, luck=7))).panels
    assert [bar.get_height() for bar in axes.patches] == pytest.approx([20, -20])
    assert [text.get_text() for text in axes.texts] == ["20.0", "−20.0"]
