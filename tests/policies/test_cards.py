"""Strategy cards: they find a rule that is there, and their source loses what they say."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

import ludochain
from choosing import PIG, written
from drawing import experiment_of, prose
from ludochain import InputError
from ludochain.games.kinds import stored_presentation
from ludochain.report.page import page as report
from naive.teams import RULES
from programs import require
from studies import ROOT

# One player banks a pot, or rolls for more, and loses it to a one. A roll adds 4 on average, 5
# times in 6, so it pays up to a pot of 20. The limit is far beyond that.
ONE_TURN = """
def start():
    return 0

def step(pot):
    yield Choice("bank"), End(), {"points": pot}
    if pot < 60:
        yield Choice("roll"), roll(pot)

def roll(pot):
    yield 1, End()
    for pips in range(2, 7):
        yield 1, Again(pot + pips)
"""
POINTS = {"objective": {"maximise": "points"}}


def test_a_game_with_a_threshold_gets_that_and_no_more():
    results = ludochain.analyse(written(ONE_TURN, **POINTS))
    card = results.rule_of_thumb()
    # At exactly 20 the two tie, and either is right.
    right = [[f"If pot ≥ {n}: bank", "Otherwise: roll"] for n in (20, 21)]
    right += [[f"If pot ≤ {n}: roll", "Otherwise: bank"] for n in (19, 20)]
    assert card.lines in right
    assert card.loss == 0
    assert f"1. {card.lines[0]}\n2. Otherwise" in str(card)
    assert len((short := results.rule_of_thumb(lines=1)).lines) == 1
    assert short.loss > 3  # Best play makes 8.14, and rolling to the limit under 5.


# The best guess is the die that was thrown, which only the call knows. In the first round it is
# thrown by a call without `die`; and `sides` is left out of a call's name where it is the game's.
GUESS = """
def start():
    return 0, "first"

def step(state, sides=3):
    if state[0] == 0:
        yield Choice(1), (1, "last")
        yield Choice("1 point"), (1, "last"), "points"
    else:
        for die in range(1, 3):
            for own in 2, sides:
                yield 1, guess(die, own)

def guess(die, sides):
    yield Choice(1), End(), {"points": 2 * (die == 1 and sides == 3)}
    yield Choice(2), End(), "points"
"""
# A dataclass with an enum, a set, a flag and a hand of any length.
MIXED = """
from dataclasses import dataclass
from enum import Enum

class Sky(Enum):
    CLEAR = 1
    STORM = 2

@dataclass(frozen=True)
class Trip:
    sky: Sky
    keys: frozenset
    hand: tuple
    tired: bool

def start():
    return Trip(Sky.CLEAR, frozenset(), (), False)

def step(trip):
    worth = sum(trip.hand) + 3 * ("gold" in trip.keys) - 4 * (trip.sky is Sky.STORM) - trip.tired
    yield Choice(("go", "home")), End(), {"points": worth}
    if len(trip.hand) < 3:
        yield Choice(Sky.CLEAR), wander(trip)

def wander(trip):
    yield 9, End()
    for sky in Sky:
        for card in 1, 2, 5:
            for key in "gold", "iron":
                hand = tuple(sorted((*trip.hand, card)))
                yield 1, Trip(sky, trip.keys | {key}, hand, key == "iron")
"""
# The roll is in a changed copy of the state, under the state's own name.
ROLLED = """
from typing import NamedTuple

class Table(NamedTuple):
    mine: int
    theirs: int
    die: int

def start(players=2):
    return Table(0, 0, 0)

def step(state):
    for die in 1, 2, 3, 4:
        yield 1, use(state._replace(die=die))

def use(state):
    mine, theirs, die = state
    yield Choice("run"), Win() if mine + die >= 7 else Table(theirs, mine + die, 0)
    yield Choice("swap"), Table(mine, min(6, theirs + 1), 0)
"""
LOOKED_AT = {
    "arguments": (written(GUESS, **POINTS), 4, ["die", "sides"]),
    "fields": (written(MIXED, **POINTS), 8, ["sky.name", "sum(state.hand)"]),
    "state": (written(ROLLED), 4, ["state_before, choices, state", "state.die"]),
}


def loss_in_play(game, card):
    """By the rules with the card appended, played as any written policy is."""
    rules = game | {"source": game["source"] + card.source}
    best = ludochain.analyse(game)
    seats, teams = best.by_player["seat"].nunique(), game.get("teams")
    own = teams[0] if teams else [1]
    lineup = ["rule_of_thumb" if seat in own else "best_response" for seat in range(1, seats + 1)]
    sign = -1 if "minimise" in game.get("objective", ()) else 1
    return sign * (best["value"] - ludochain.analyse(rules, policy=lineup)["value"])


@pytest.mark.parametrize(("game", "lines", "looks_at"), LOOKED_AT.values(), ids=LOOKED_AT)
def test_the_source_reads_what_the_card_was_fitted_to(game, lines, looks_at):
    card = ludochain.analyse(game).rule_of_thumb(lines)
    assert len(card.lines) <= lines
    assert [each for each in looks_at if each not in card.source] == []
    assert card.loss == pytest.approx(loss_in_play(game, card), abs=1e-9)


@pytest.mark.parametrize(
    "keys",
    [
        {"players": 2},
        {"players": 3, "teams": [[1, 2], [3]]},
        {"players": 1, "objective": {"minimise": "points"}, "discount": 0.9},
    ],
    ids=str,
)
def test_a_generated_games_card_loses_what_it_says(keys):
    game = written(RULES, salt=7, size=12, actions=3, **keys)
    card = ludochain.analyse(game).rule_of_thumb(lines=2)
    assert card.loss > 1e-4
    assert card.loss == pytest.approx(loss_in_play(game, card), abs=1e-9)


DAWDLE = """
def start():
    return 0

def step(square):
    yield Choice("wait"), square
    yield Choice("go"), square + 1 if square < 3 else Win()
"""


def test_a_card_does_not_wait_for_ever_where_waiting_once_costs_nothing():
    card = ludochain.analyse(written(DAWDLE)).rule_of_thumb()
    assert (card.lines, card.loss) == (["Always: go"], 0)


def test_a_race_has_a_card_in_words_and_no_source():
    race = {"squares": 12, "choose_dice": [1, 6]}
    card = ludochain.analyse(race).rule_of_thumb()
    assert card.loss == pytest.approx(0, abs=1e-9)
    with pytest.raises(InputError, match="needs rules in Python"):
        _ = card.source


def test_too_many_labels_give_no_card_and_say_so(tmp_path):
    game = written(RULES, actions=21, size=1, players=1)
    with pytest.raises(InputError, match="21 different labels, which are too many to name"):
        ludochain.analyse(game).rule_of_thumb()
    assert "there is no strategy card" in prose(experiment_of(tmp_path, game))


@pytest.mark.parametrize("lines", [0, 2.5, True, "8", 41])
def test_a_bad_number_of_lines_is_refused(lines):
    with pytest.raises(InputError, match="not a whole number from 1 to 40"):
        ludochain.analyse(written(DAWDLE)).rule_of_thumb(lines)


@pytest.mark.slow
def test_stored_results_have_the_usual_card_only(tmp_path):
    variants = {"short": {"goal": 4}, "long": {"goal": 5}}
    experiment_of(tmp_path / "tables", written(PIG), variants)
    stored = ludochain.read_results(tmp_path)
    assert stored.rule_of_thumb(variant="long").lines == ["Always: roll"]
    with pytest.raises(InputError, match="name one with variant="):
        stored.rule_of_thumb()
    with pytest.raises(InputError, match="For another, call analyse"):
        stored.rule_of_thumb(3, variant="long")


@pytest.mark.slow
def test_the_card_prints_alone_and_its_labels_stay_text(tmp_path):
    require("chromium")
    game = written(ONE_TURN.replace('"bank"', '"<b>bank</b> it"'), **POINTS)
    assert "&lt;b&gt;bank" in ludochain.analyse(game).rule_of_thumb().page
    experiment_of(tmp_path / "tables", game)
    (tmp_path / "provenance.json").write_text('{"seed": 1, "format": 1, "versions": {}}')
    section = {"experiment": "test", "parts": [tmp_path / "tables"], "folder": "test"}
    study = {"sections": [section | {"title": None, "figures": {}}], "title": None, "claims": []}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.set_content(report(study, tmp_path, stored_presentation))
        page.evaluate("window.print = () => {}; null")
        page.get_by_text("A strategy card", exact=True).last.click()
        page.get_by_role("button", name="Print this card alone").click()
        page.emulate_media(media="print")
        printed = page.inner_text("body")
        page.evaluate("dispatchEvent(new Event('afterprint'))")
        afterwards = page.inner_text("body")
    assert printed.startswith("test: a strategy card")
    assert "<b>bank</b> it" in printed
    assert printed.strip().endswith("the same as with the best play.")
    assert "How long" not in printed
    assert "How long" in afterwards


@pytest.mark.slow
def test_eight_lines_play_pig_within_a_point_and_a_half():
    card = ludochain.analyse("pig").rule_of_thumb()
    rules = (ROOT / "config/games/pig.py").read_text(encoding="utf-8") + card.source
    lineup = ["rule_of_thumb", "best_response"]
    value = ludochain.analyse({"kind": "python", "source": rules}, policy=lineup)["value"]
    assert len(card.lines) <= 8
    assert card.loss < 0.015
    assert value == pytest.approx(0.5306 - card.loss, abs=5e-5)  # Neller and Presser's 53.06%
