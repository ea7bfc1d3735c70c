"""The default study, whole: its figures are drawn, and each published claim keeps its verdict."""

import json

import pytest
import yaml

from ludochain import read_results
from studies import BIN, ROOT, ludochain, shell, write_study

# The tests of each game hold these values to the programs in `naive/`, or to closed forms.
REFUTED = {
    "Uses of the chute at 47 in a game": 0.673389,
    "Turns that a first roll of 1 saves": 4.27,
    "Mean turns that one player takes": 39.2251,
    "Chance of going from Go to Reading Railroad in one roll, in decimals": 0.121528,
    "Dollars a turn that a Get Out of Jail card saves in fines": 1.253,
    "Visits to each square during a turn, by the rulebook": 0.1094254,
    "Likeliest length of a game, in turns": 154,
    "Share of dealt hands with no run, and with one": 0.576902,
    "Mean number of groups in a dealt hand": 0.591894,
    "Mean turn of the second win, which leaves two players": 168,
    "There are enough tiles when 8 players take 13 each": 0,
}
#: No claim is about these. If one were, it would be "not computed".
UNCLAIMED_EXPERIMENTS = "bumping", "goose", "pig"
UNCLAIMED_VARIANTS = {
    "house-rules": ["overshoot-wins", "bounce", "six-rolls-again", "loaded-die", "two-dice"],
    "monopoly": ["real-decks"],
    "rummikub": ["greedy", "one-greedy", "jokers"],
}


def cut_to_the_claims(experiment):
    for name in UNCLAIMED_VARIANTS.get(experiment["name"], ()):
        del experiment["variants"][name]
    if experiment["name"] == "spinner":
        # All those near the best, and some of the rest. The whole study, below, has every one.
        experiment["sweep"]["dice"] = [*range(2, 21), 30, 65, 100]
    if experiment["name"] == "ur":
        experiment["variants"]["two-pieces"]["value_only"] = True
    # The claims about every other game have exact answers.
    return experiment if experiment["name"] == "rummikub" else experiment | {"simulate": False}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("default")
    shell(folder, BIN / "snakemake", "--snakefile", ROOT / "Snakefile")
    return folder / "results"


def test_every_claim_holds_but_those_known_to_be_wrong(tmp_path):
    study = yaml.safe_load((ROOT / "config/config.yaml").read_bytes())
    study["experiments"] = [
        cut_to_the_claims(experiment)
        for experiment in study["experiments"]
        if experiment["name"] not in UNCLAIMED_EXPERIMENTS
    ]
    write_study(tmp_path, study)
    ludochain(tmp_path, "run", "study.yaml", "tables")
    assert_the_known_verdicts(tmp_path / "results")


def assert_the_known_verdicts(results):
    claims = read_results(results).claims
    doubted = claims[claims.verdict != "holds"].set_index("claim")
    assert doubted.verdict.to_dict() == dict.fromkeys(REFUTED, "does not hold")
    assert len(doubted) == len(REFUTED) < len(claims) / 5
    for claim, row in doubted.fillna({"stderr": 0}).iterrows():
        # These values are rounded, to as few as three digits.
        assert row.recomputed == pytest.approx(REFUTED[claim], rel=3e-3, abs=4 * row.stderr)
        assert row.note


@pytest.mark.slow
def test_the_whole_study_gives_the_same_verdicts(results):
    assert_the_known_verdicts(results)


@pytest.mark.slow
def test_every_figure_is_drawn_with_its_data(results):
    captions = sorted(results.glob("figures/*/*.json"))
    study = yaml.safe_load((ROOT / "config/config.yaml").read_bytes())
    illustrated = {each["name"] for each in study["experiments"] if each.get("figures") != []}
    assert {path.parent.name for path in captions} == illustrated
    for path in captions:
        if path.match("chutes-and-ladders/outcomes.json"):
            continue  # A lone token has one way to end.
        assert json.loads(path.read_bytes())["drawn"], path
        assert len(path.with_suffix(".csv").read_bytes().splitlines()) > 1, path
        assert path.with_suffix(".pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.slow
def test_the_report_opens_with_each_game_and_its_findings(results):
    page = (results / "report.html").read_text(encoding="utf-8")
    overview = page[page.index('id="overview"') : page.index('class="game"')]
    cards = overview.split('class="card"')[1:]
    assert [card.count('class="finding"') for card in cards] == [0, 0, 0, 0, 2, 0, 1, 0, 0, 0]
    assert "39.23 turns on average for one player" in cards[0]
    assert "26.33 rounds" in cards[0]
    assert all(name in cards[0] for name in ("House rules", "The best spinner", "Tokens that bump"))
