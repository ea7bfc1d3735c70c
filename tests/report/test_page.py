"""The report in a real browser, on a phone and on a desktop, with awkward names throughout."""

import shutil
from itertools import count
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from playwright.sync_api import expect, sync_playwright

from ludochain import read_results
from programs import require
from studies import ludochain, write_study

TITLE = "</title><script>document.title='run'</script> $x_1$ 100% {{ 1 }}"
NAME = "<b>$(touch made) & `touch made`; 5%_é"
FRACTION = "39" + "0" * 50 + "/1" + "0" * 50
WEATHER = {
    "kind": "chain",
    "states": ["Sunny and dry", "Cloudy all day", "Rain or snow"],
    "matrix": [[0.517, 0, 0.483], [0.251, 0.749, 0], [0.25, 0.75, 0]],
}
VISITS = count()
SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 800}, "has_touch": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
ANY_SCREEN = pytest.mark.parametrize("tab", ["phone"], indirect=True)

# Every number that is split over two lines, or that any edge cuts.
SPOILT_NUMBERS = r"""() => {
  const spoilt = [], texts = document.createTreeWalker(document.querySelector("main"), 4);
  // A matrix may scroll sideways.
  const frameOf = (part) => part.closest(".matrix, .table") ?? document.body;
  let seen = 0;
  for (let node; (node = texts.nextNode()); ) {
    if (!node.parentElement.checkVisibility()) continue;
    for (const found of node.data.matchAll(/−?\d[\d,.\/]*\d(e[−+]\d+)?(\s±\s[\d.,]*\d)?%?/g)) {
      const range = new Range();
      range.setStart(node, found.index);
      range.setEnd(node, found.index + found[0].length);
      const boxes = [...range.getClientRects()], { left, right } = range.getBoundingClientRect();
      const edge = frameOf(node.parentElement).getBoundingClientRect();
      const split = boxes.some((box) => Math.abs(box.top - boxes[0].top) > 4);
      if (split || left < edge.left - 1 || right > edge.right + 1) spoilt.push(found[0]);
      seen += 1;
    }
  }
  return [seen, spoilt];
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    claims = [
        {"claim": NAME, "published": 32, "result": "mean_length", "note": "<b>No.</b>"},
        {"claim": "Long", "published": FRACTION, "tolerance": 1, "result": "mean_length"},
        {"claim": "Tiny", "published": "4.18554e-14", "tolerance": 1e-9, "result": "error_bound"},
        {"claim": "It always ends", "published": True, "result": "finish_probability == 1"},
    ]
    room = {"claim": "Room", "experiment": "bank-queue", "published": 8, "result": "states"}
    study = {
        "title": TITLE,
        "experiments": [
            {
                "name": NAME,
                "game": "chutes-and-ladders",
                "variants": {"a_b$^": {}, NAME: {"dice": "2d6"}},
                "simulate": {"games": 20_000},
                "figures": ["variants", "board-animation"],
            },
            {"game": "bank-queue", "simulate": False, "figures": []},
            {
                "name": "spinner",
                "game": "chutes-and-ladders",
                "sweep": {"dice": [6, 15]},
                "simulate": False,
                "figures": [],
            },
            {"name": "weather", "game": WEATHER, "simulate": False, "figures": []},
        ],
        "claims": [
            {"article": "<b>Mine", "url": "https://example.org/?a&b", "claims": claims},
            {"article": "Theirs", "claims": [room, claims[-1], claims[1]]},
        ],
    }
    write_study(folder, study)
    ludochain(folder, "run", "study.yaml", "report")
    return folder


@pytest.fixture(scope="module")
def browser():
    require("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )


@pytest.fixture(scope="module", params=SCREENS)
def tab(request, browser):
    with browser.new_context(**SCREENS[request.param]) as context:
        context.set_default_timeout(20_000)
        yield context.new_page()


@pytest.fixture
def page(tab, folder):
    """The report, freshly opened. It may raise no error, and fetch nothing."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "request": lambda asked: asked.is_navigation_request() or faults.append(asked.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    # A new query makes it a new page, without the new process that a visit to about:blank costs.
    tab.goto(f"{(folder / 'results/report.html').as_uri()}?{next(VISITS)}")
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


def use_contents(page, text):
    if page.locator(".bar").is_visible():
        page.get_by_role("button", name="Contents").click()
    page.locator("nav").get_by_text(text).click()


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")


@ANY_SCREEN
def test_it_opens_with_each_games_answers_and_groups_experiments_under_their_game(page):
    first, second, _ = page.locator("#overview .card").all_inner_texts()
    assert first.startswith("Chutes & Ladders")
    assert "39.23 turns on average for one player" in first
    assert "26.33 rounds. A round is one turn for each player." in first
    assert second.startswith("The bank queue")
    spinner = page.locator(".game").first.locator("#experiment-spinner")
    expect(spinner).to_contain_text("least with a 15-sided spinner: 25.81 turns")


@ANY_SCREEN
def test_a_users_text_stays_text(page, folder):
    unfold(page)
    assert page.title() == TITLE
    assert page.locator("b").count() == 0
    assert NAME in page.locator("main").inner_text()
    assert NAME in set(read_results(folder / "results").summary.variant)
    assert not list(folder.rglob("made"))


@ANY_SCREEN
def test_every_link_leads_to_a_place_on_the_page_or_to_a_file(page):
    links = page.eval_on_selector_all("a", "links => links.map((a) => a.href)")
    places = page.eval_on_selector_all("[id]", "all => all.map((each) => each.id)")
    assert len(places) == len(set(places))
    assert [link for link in links if not link.startswith("file:")] == ["https://example.org/?a&b"]
    files = set()
    for link in map(urlparse, links):
        if link.scheme == "file":
            files.add(path := Path(unquote(link.path)))
            assert path.is_file()
            assert not link.fragment or unquote(link.fragment) in places
    wanted = {"variants.pdf", "variants.csv", "summary.parquet", "numbers.tex", "provenance.json"}
    assert wanted <= {path.name for path in files}


@pytest.mark.parametrize("media", ["screen", "print"])
def test_no_number_is_cut_or_split_and_nothing_runs_off_the_side(page, media):
    unfold(page)
    page.emulate_media(media=media)
    seen, spoilt = page.evaluate(SPOILT_NUMBERS)
    overflow = page.evaluate("document.documentElement.scrollWidth - innerWidth")
    page.emulate_media(media="screen")
    assert (spoilt, overflow) == ([], 0)
    assert seen > 500


def test_the_contents_are_at_hand_at_the_foot_of_the_page(page):
    page.locator("#files").scroll_into_view_if_needed()
    use_contents(page, "The bank queue")
    expect(page.locator("#game-bank-queue h2")).to_be_in_viewport()
    assert page.locator("nav").is_visible() != page.locator(".bar").is_visible()


def test_a_game_leads_to_its_claims_which_can_be_narrowed_to_those_that_fail(page):
    page.locator(".game").get_by_role("link", name="<b>Mine").click()
    shown = page.locator("#article-1 .claim:visible")
    expect(shown).to_have_count(4)
    assert shown.last.locator("td").all_inner_texts() == ["yes", "yes", "✓ holds"]
    page.get_by_label("Show only the claims that do not hold").check()
    expect(shown).to_have_count(1)
    expect(shown).to_contain_text("39.2251")


@ANY_SCREEN
def test_a_game_counts_only_its_own_claims_and_the_filter_hides_none_from_a_link_or_print(page):
    queue, theirs = page.locator("#game-bank-queue"), page.locator("#article-2")
    expect(queue).to_contain_text("Theirs, 1 of 1 claim holds")
    page.get_by_label("Show only the claims that do not hold").check()
    expect(theirs).to_be_hidden()
    page.emulate_media(media="print")
    printed = page.locator(".claim:visible").count()
    page.emulate_media(media="screen")
    assert printed == 7
    queue.get_by_role("link", name="Theirs").click()
    expect(theirs.locator(".claim").first).to_be_in_viewport()


def test_a_matrix_keeps_its_shape_and_a_stacked_table_its_first_heading(page):
    unfold(page)
    for game, states in ("weather", 3), ("bank-queue", 8):
        matrix = page.locator(f"#game-{game} .matrix").first
        cells = matrix.locator("tbody tr:first-child > *")
        tops = cells.evaluate_all("all => all.map((cell) => cell.getBoundingClientRect().top)")
        assert tops == tops[:1] * (1 + states)
    is_phone = page.locator(".bar").is_visible()
    expect(page.locator("#game-bank-queue .overflows")).to_have_count(2 if is_phone else 0)
    table = page.locator("details.look-up", has_text="Every square, for").locator("table").first
    first_cell = table.locator("tbody th").first
    label = first_cell.evaluate("cell => getComputedStyle(cell, ':before').content")
    assert "Square" in (table.locator("thead").inner_text() if label == "none" else label)
    assert table.locator("thead").is_visible() == (label == "none")


@ANY_SCREEN
def test_back_and_reload_find_the_folds_as_they_were_left(page):
    def unfolded():
        return page.locator(".topic[open] > summary").all_inner_texts()

    page.get_by_text("The shortest game", exact=True).first.click()
    before = unfolded()
    assert "The shortest game" in before
    page.reload()
    assert unfolded() == before
    page.get_by_text("The rules", exact=True).first.click()
    before = unfolded()
    page.goto(page.url.replace("report.html", "provenance.json"))
    page.go_back()
    assert unfolded() == before


def test_a_figure_enlarges(page):
    unfold(page)
    page.locator(".enlarge").click()
    large, small = page.locator("dialog img"), page.locator(".enlarge img")
    assert large.evaluate("image => image.decode().then(() => image.naturalWidth)") == 1_300
    assert large.bounding_box()["width"] > 1.5 * small.bounding_box()["width"]
    page.get_by_role("button", name="Close").click()
    expect(large).to_be_hidden()
    page.wait_for_function("history.state === null")
    address = page.url
    page.locator(".enlarge").click()
    expect(large).to_be_visible()
    page.go_back()
    expect(large).to_be_hidden()
    assert page.url == address


def test_the_board_gives_a_squares_chance_to_a_finger_and_to_the_keyboard(page):
    unfold(page)
    square, readout = page.locator("rect.square").nth(38), page.locator("output.square")
    square.tap() if page.locator(".bar").is_visible() else square.click()
    expect(readout).to_have_text("Square 38: 16.7%")  # A first roll of 1.
    page.locator(".slider svg").press("ArrowDown")
    expect(readout).to_have_text("Square 23: 0%")


def test_the_slider_and_the_board_agree_after_back(page):
    page.get_by_text("Turn by turn").first.click()
    slider, caption = page.get_by_label("Turn", exact=True), page.locator("output.turn")
    expect(page.locator(".slider label")).to_be_visible()
    expect(caption).to_have_text("After turn 1: 0% have finished.")
    slider.fill("7")
    page.get_by_role("link", name="provenance.json").click()
    page.wait_for_url("**/provenance.json")
    page.go_back()
    expect(slider).to_be_visible()
    expect(slider).to_have_value("7")
    expect(caption).to_have_text("After turn 7: 0.151% have finished.")  # 423 in 6^7


@ANY_SCREEN
def test_printing_unfolds_every_topic_and_then_folds_it_again(page):
    folded = page.locator(".topic:not([open])")
    before = folded.count()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert folded.count() == 0 < before
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert folded.count() == before
