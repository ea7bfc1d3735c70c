"""The map of the best choices, the match-ups, and what the report says of them."""

import pytest

from choosing import GAMBLER, written
from drawing import draw, experiment_of, prose
from ludochain.figures.marks import told_apart
from ludochain.policies.words import policy_in_words
from ludochain.report.blocks import Table
from studies import ROOT


def test_three_numeric_parts_give_a_map_in_panels(tmp_path):
    # With half of all rolls bust, it pays to hold even in a short game.
    risky = (ROOT / "config/games/pig.py").read_text().replace("yield 1, passed", "yield 5, passed")
    drawing = draw(
        "policy", experiment_of(tmp_path, {"kind": "python", "source": risky, "goal": 14})
    )
    assert len(drawing.panels) > 2
    assert {"mover", "opponent", "pot"} <= set(drawing.data)
    assert {"roll", "hold"} <= set(drawing.data["choice"])
    assert set(drawing.data.query("pot == 0")["choice"]) <= {"roll"}


def test_the_match_ups_and_the_report_give_the_known_value(tmp_path):
    variants = {"held": {"goal": 20, "policy": ["best_response", "hold_at"], "total": 10}}
    pig = experiment_of(tmp_path, "pig", variants)
    values = draw("match-ups", pig).data.set_index(["seat", "policy", "against"])["exact"]
    assert values[1, "optimal", "optimal"] == pytest.approx(0.6155585498, abs=1e-9)
    said = prose(pig)
    assert f"chance of winning is {values[1, 'best_response', 'hold_at']:.2%}" in said
    assert "“hold at 10” in seat 2 does" in said
    tables = [block for block in pig.first.presentation.describe(pig) if isinstance(block, Table)]
    assert "61.56%" in {cell for table in tables for row in table.rows for cell in row}
    rows = {row[0]: row[-1] for row in next(t for t in tables if t.header[0] == "Policy").rows}
    loss = 100 * (0.6155585498 - values[1, "hold_at", "optimal"])
    assert (rows["hold at 10"], rows["optimal"]) == (f"{loss:.3g} points", "none")
    assert f"is {values[1, 'optimal', 'random']:.1%} with the best play" in said
    assert values[1, "best_response", "random"] > values[1, "optimal", "random"] + 0.0005
    assert "under “best response” and “hold at 10”" in draw("win-chances", pig).caption
    assert any(table.caption.startswith("The costliest mistakes") for table in tables)


def test_every_tied_stake_of_the_gambler_is_drawn(tmp_path):
    data = draw("policy", experiment_of(tmp_path, written(GAMBLER))).data
    assert set(data.query("name == '64'")["choice"].astype(int)) - {0} == {11, 14, 36}


# Nine games in ten come to (1, 1), where "a" is best by far. At (2, 2), "b" is only just the best.
RARELY = """
def start():
    return 0, 0
def step(state):
    if state == (0, 0):
        yield from [(27, (1, 1)), (1, (1, 2)), (1, (2, 1)), (1, (2, 2))]
    else:
        a, b = {(1, 1): (10, 0), (2, 2): (5, 5.01)}.get(state, (0, 10))
        yield Choice("a"), End(), {"points": a}
        yield Choice("b"), End(), {"points": b}
"""


def test_the_map_counts_decisions_by_visits_and_is_pale_where_choices_nearly_tie(tmp_path):
    game = written(RARELY, objective={"maximise": "points"})
    drawing = draw("policy", experiment_of(tmp_path, game))
    assert "a at 90% and b at 10% of visits" in drawing.title
    assert drawing.data.query("nearly_tied")[["a", "b"]].to_numpy().tolist() == [[2, 2]]
    mesh = drawing.panels[0].collections[0]
    lightness = mesh.to_rgba(mesh.get_array()).sum(axis=2)
    assert lightness[1, 1] > lightness[0, 1] == lightness[1, 0]


VOYAGE = """
from dataclasses import dataclass, replace
@dataclass(frozen=True)
class Voyage:
    name_of_the_ship: str = "Marigold"
    harbour_of_registration: str = "Alexandria"
    weather_outside: str = "calm"
    days_at_sea: int = 0
def start():
    return Voyage()
def step(voyage):
    yield Choice("land"), End(), {"points": voyage.days_at_sea}
    if voyage.days_at_sea < 3:
        yield Choice("sail"), sail(voyage)
def sail(voyage):
    for weather in WEATHERS:
        yield 1, replace(voyage, days_at_sea=voyage.days_at_sea + 1, weather_outside=weather)
"""


def test_states_whose_names_are_cut_are_drawn_by_the_fields_that_differ(tmp_path):
    def drawn(weathers):
        game = written(f"{VOYAGE}WEATHERS = {weathers}", objective={"maximise": "points"})
        return draw("policy", experiment_of(tmp_path, game)).panels[0]

    labels = [label.get_text() for label in drawn(["calm", "wild"]).get_yticklabels()]
    assert labels[0] == "weather outside: calm, days at sea: 0"
    assert len(set(labels)) == len(labels) == 5
    assert drawn(["calm"]).get_xlabel() == "days at sea"


def test_labels_that_differ_are_never_cut_alike():
    labels = [f"{'x' * 30}{n}{'y' * 30}" for n in (1, 2, 2)]
    first, second, third = told_apart(labels, 20)
    assert first != second == third
    fields = [f"ship: Marigold, days left in the season: {n}, weather outside: {n}" for n in (1, 2)]
    assert told_apart(fields, 20) == ["days: 1, weather: 1", "days: 2, weather: 2"]
    assert told_apart(fields, 10) == ["1, 1", "2, 2"]


DUEL = """
from typing import NamedTuple
class Duel(NamedTuple):
    hit_points: tuple
def start():
    return Duel((0, 0))
def step(duel):
    mine, theirs = duel.hit_points
    if mine == 0:
        yield from [(1, Duel((a, b))) for a in (1, 2, 3) for b in (1, 2, 3)]
    else:
        yield Choice("fight"), End(), {"points": 2 * mine}
        yield Choice("flee"), End(), {"points": 2 * theirs + 1}
"""
SHOW = "def show(duel):\n    return 'Foe {1}, hero {0}'.format(*duel.hit_points)"


@pytest.mark.parametrize(
    ("show", "mine", "theirs"), [("", "hit points #1", "hit points #2"), (SHOW, "hero", "foe")]
)
def test_the_map_and_the_card_name_a_part_alike(tmp_path, show, mine, theirs):
    experiment = experiment_of(tmp_path, written(DUEL + show, objective={"maximise": "points"}))
    [panel] = draw("policy", experiment).panels
    assert (panel.get_xlabel(), panel.get_ylabel()) == (mine, theirs)
    [rules] = experiment.first.table("by_card")["rules"]
    assert rules.split("\n")[0] in (f"If {mine} > {theirs}: fight", f"If {mine} ≤ {theirs}: flee")


@pytest.mark.parametrize(
    ("name", "settings", "words"),
    [
        ("keep_reserve", {"reserve": 200}, "keep reserve 200"),
        ("with_cash_floor", {"cash_floor": 5}, "with cash floor 5"),
        ("preserve", {"reserve": 200}, "preserve (reserve 200)"),
        ("keep_reserve", {"reserve": 200, "bid": 1}, "keep reserve (reserve 200, bid 1)"),
    ],
)
def test_a_policy_does_not_name_its_only_setting_twice(name, settings, words):
    assert policy_in_words(name, settings) == words
