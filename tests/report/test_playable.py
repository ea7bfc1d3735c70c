"""Looking up a position and playing, in a real browser at the width of a phone."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from choosing import MATCHES, SECOND_ROLL, written
from drawing import experiment_of
from ludochain.analysis import move_table
from ludochain.games.kinds import stored_presentation
from ludochain.games.loading import load
from ludochain.policies.words import call_in_words
from ludochain.report.page import page as report
from ludochain.tables.decisions import side_by_side
from naive.teams import RULES
from programs import require

GAMES = {
    "roll": written(SECOND_ROLL, objective={"maximise": "points"}),
    "matches": written(MATCHES),
    "box": load("shut-the-box", {"tiles": 5, "objective": {"minimise": "penalty"}}).canonical(),
    "cut": written(MATCHES, matches=600),
}

# Every choice that the look-up gives, for all settings of its controls.
EVERY_CHOICE = """(finder) => {
  const found = [], one = (selector) => finder.querySelector(selector);
  const inputs = [...finder.querySelectorAll(".parts :is(input, select)")];
  const each = (input, then) => {
    for (let n = 0; n < (input.options?.length ?? 2); n++) {
      Object.assign(input, { selectedIndex: n, checked: n === 1 });
      input.dispatchEvent(new Event("input", { bubbles: true }));
      then();
    }
  };
  const read = () => {
    for (const row of one("tbody").rows) {
      const where = [one(".position"), one(".call select").selectedOptions[0]];
      const [label, ...numbers] = row.cells;
      found.push([...where, label.firstChild, ...numbers].map((each) => each.textContent));
    }
  };
  const set = ([input, ...rest]) => {
    if (input) each(input, () => set(rest));
    else if (!one(".choices").hidden) each(one(".call select"), read);
  };
  set(inputs);
  return found;
}"""


def write_page(folder, experiments):
    sections = [
        {"experiment": "test", "parts": [folder / name], "folder": name, "title": name}
        | {"figures": {}}
        for name in experiments
    ]
    (folder / "tables").mkdir()
    (folder / "provenance.json").write_text(json.dumps({"seed": 1, "format": 1, "versions": {}}))
    study = {"title": "Games", "sections": sections, "claims": []}
    (path := folder / "report.html").write_text(report(study, folder, stored_presentation), "utf-8")
    return path


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder, experiments = tmp_path_factory.mktemp("playable"), {}
    for name, game in GAMES.items():
        with pytest.MonkeyPatch.context() as patch:
            if name == "cut":
                patch.setattr(move_table, "MOST_TRANSITIONS", 6)
            experiments[name] = experiment_of(folder / name, game)
    return write_page(folder, experiments), experiments


@pytest.fixture(scope="module")
def tab():
    require("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        context = browser.new_context(viewport={"width": 390, "height": 800}, offline=True)
        context.set_default_timeout(20_000)
        yield context.new_page()


@pytest.fixture(scope="module")
def opened(made, tab):
    """What unfolds a game's part of the page. The page may raise no error, and fetch nothing."""
    faults = []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("request", lambda asked: asked.is_navigation_request() or faults.append(asked.url))
    tab.goto(made[0].as_uri())
    yield lambda name: unfolded(tab, name)
    assert not faults


def unfolded(tab, name):
    topic = tab.locator(f"#experiment-{name} .topic:has(.playable)")
    topic.evaluate("topic => (topic.open = true)")
    topic.locator(".finder").wait_for()
    return topic


def test_a_position_and_a_roll_give_each_choice_its_value_and_text_stays_text(opened, tab):
    finder = opened("roll").locator(".finder")
    finder.get_by_label("rounds").select_option("1")
    finder.locator(".call select").select_option(label="decide: pips 2")
    cells = finder.locator("tbody tr > *").all_text_contents()
    keep = "<b>keep</b>points 2; the game ends"
    assert cells == ["again", "3.5000", "best", keep, "2.0000", "1.5000"]
    expect(finder.locator(".position p")).to_have_text("</script><b>1</b> to go")
    assert tab.locator(".playable b").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth - innerWidth") == 0


def test_a_game_is_played_by_keyboard_and_each_mistake_is_priced(opened, tab):
    match = opened("roll").locator(".match")
    tab.evaluate("void (Math.random = () => 0.99)")  # Every roll is a six.
    match.get_by_role("button", name="New game").press("Enter")
    for key in "Enter", "Tab", "Enter":
        tab.keyboard.press(key)
    expect(match.locator(".message")).to_have_text("The game is over. Totals: points 12.")
    expect(match.locator(".judged")).to_have_text("“again” cost 2.5000: “<b>keep</b>” was best.")
    expect(match.locator(".score")).to_have_text("1 mistake in 2 decisions, costing 2.5000 in all.")
    expect(match.get_by_role("button", name="New game")).to_be_focused()
    assert tab.locator(".playable b").count() == 0


def test_the_policy_plays_the_other_seat(opened):
    topic = opened("matches")
    match = topic.locator(".match")
    match.get_by_role("button", name="2").click()
    expect(match.locator(".message")).to_have_text("Seat 2 wins.")
    expect(match.locator(".mistakes")).to_contain_text("“2” cost 100.00 points: “1” was best.")
    match.locator(".seat").select_option("seat 2")
    expect(match.locator(".position")).to_have_text("|||")
    topic.get_by_label("left").select_option("2")
    topic.get_by_role("button", name="Play from here").click()
    match.get_by_role("button", name="2").click()
    expect(match.locator(".message")).to_have_text("Seat 2 wins.")
    expect(match.locator(".score")).to_have_text("No mistakes in 1 decision.")


def test_the_page_has_every_choice_of_the_table_and_no_other(made, opened):
    compare_with_the_table(opened("box"), made[1]["box"].first)


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [
        written(RULES, players=3, salt=7, size=5, teams=[[1, 2], [3]]),
        written(RULES, players=2, salt=3, size=6, policy=["best_response", "random"]),
        {"squares": 7, "players": 2, "choose_dice": [2, 4], "policy": ["random", "optimal"]},
    ],
)
def test_so_it_has_where_the_seats_differ(tmp_path, tab, game):
    experiment, page = experiment_of(tmp_path / "game", game), tab.context.new_page()
    page.goto(write_page(tmp_path, ["game"]).as_uri())
    compare_with_the_table(unfolded(page, "game"), experiment.first)


def compare_with_the_table(topic, variant):
    rows = side_by_side(variant.table("by_choice"))
    texts = variant.table("state_texts").set_index("name")["text"]
    found = topic.locator(".finder").evaluate(EVERY_CHOICE)
    scale = 100 if found[0][3].endswith("%") else 1
    wanted = sorted(
        (
            texts.get(row.name, row.name.partition(" for seat")[0]),
            call_in_words(row.call) or "the start of the move",
            row.choice,
            row.value,
            row.regret == 0,
        )
        for row in rows.itertuples()
    )
    found = sorted((*keys, float(v.rstrip("%")) / scale, c == "best") for *keys, v, c in found)
    assert len(wanted) > 20
    assert found == [pytest.approx(row, abs=5.1e-5) for row in wanted]


def test_a_position_that_no_game_reaches_is_said_to_be_so(opened):
    finder = opened("box").locator(".finder")
    for tile in "12345":
        finder.get_by_label(f"standing {tile}").set_checked(tile != "1")
    expect(finder.locator(".message")).to_have_text("No game goes on from such a position.")
    finder.get_by_role("button", name="Go to the nearest position").click()
    expect(finder.locator(".choices")).to_be_visible()


def test_past_its_limit_the_page_holds_the_most_visited_and_says_so(opened):
    topic = opened("cut")
    expect(topic).to_contain_text("holds the 3 most visited of the game's 600 positions")
    # So many values are typed, and not picked.
    for typed, text in (" 600", "|" * 600), ("17", "too rare for this page"), ("?", "No game"):
        topic.get_by_role("textbox", name="left").fill(typed)
        expect(topic.locator(".finder")).to_contain_text(text)
    topic.locator(".match").get_by_role("button", name="2").click()
    for _ in range(2):
        if (buttons := topic.locator(".offered button")).count():
            buttons.first.click()
    expect(topic.locator(".match .message")).to_contain_text("“ludochain play” has them all")


def test_positions_are_dropped_until_the_rest_fit(tmp_path, monkeypatch):
    whole = experiment_of(tmp_path, GAMES["box"]).first.table("moves").iloc[0]
    monkeypatch.setattr(move_table, "MOST_BYTES", most := len(whole["data"]) - 100)
    cut = experiment_of(tmp_path, GAMES["box"]).first.table("moves").iloc[0]
    assert len(cut["data"]) <= most
    assert 0 < cut["positions"] < cut["all_positions"] == whole["positions"]


@pytest.mark.slow
def test_a_page_with_few_of_many_values_still_finds_its_positions(tmp_path, tab, monkeypatch):
    monkeypatch.setattr(move_table, "MOST_TRANSITIONS", 6)
    experiment_of(tmp_path / "game", written(MATCHES, matches=1_502))
    (page := tab.context.new_page()).goto(write_page(tmp_path, ["game"]).as_uri())
    (finder := unfolded(page, "game").locator(".finder")).get_by_label("left").select_option("1500")
    expect(finder.locator(".position")).to_have_text("|" * 1_500)


@pytest.mark.slow
def test_pig_to_100_fits_whole_and_has_its_published_value(tmp_path, tab):
    experiments = {"pig": experiment_of(tmp_path / "pig", "pig")}
    path = write_page(tmp_path, experiments)
    assert path.stat().st_size < 5_000_000
    page = tab.context.new_page()
    page.goto(path.as_uri())
    topic = unfolded(page, "pig")
    expect(topic).not_to_contain_text("most visited")
    expect(topic.locator(".choices td").first).to_have_text("53.06%")  # Neller and Presser, 2004
