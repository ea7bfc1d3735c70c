"""Rummikub's answers, against known values, closed forms and the naive player."""

import json
import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb, hypot, prod
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import ludochain
from lookup import estimate, exact, notes, rows
from ludochain.games.rummikub.melds import LARGEST_UNPRUNED
from ludochain.games.rummikub.sample import peak
from ludochain.games.rummikub.switches import Switches
from naive import rummikub as naive

KNOWN = json.loads((Path(__file__).parents[2] / "reference/rummikub.json").read_text())
ERRORS = 4


@cache
def simulated(games, **options):
    return ludochain.simulate("rummikub", games=games, **options)


def published():
    return simulated(40_000, rules="as_published")


def fractions(results, quantity, table="summary"):
    return [Fraction(text) for text in rows(results, table, quantity).fraction]


def assert_near(found, known):
    (value, error), (other, other_error) = found, known
    assert abs(value - other) <= ERRORS * hypot(error, other_error)


def pair(known):
    return known["value"], known["se"]


def test_the_dealt_hand_has_its_known_fractions():
    results = ludochain.analyse("rummikub")
    for quantity, known in KNOWN["exact"].items():
        table, known = ("by_count", known) if isinstance(known, list) else ("summary", [known])
        assert fractions(results, quantity, table) == [Fraction(each) for each in known]
    assert exact(results, "pool_after_deal") == 47


def test_the_programs_run_finder_gives_the_articles_split():
    results = ludochain.analyse("rummikub", rules="as_published")
    found = [exact(results, "runs_found", "by_count", count=count) for count in (0, 1)]
    assert found == pytest.approx([0.791, 0.200], abs=0.0005)
    assert_near(estimate(published(), "runs_laid", "by_count", count=0), (0.853, 0.0003))


@pytest.mark.parametrize("jokers", [0, 1, 2])
def test_hands_of_three_agree_with_listing_them_all(jokers):
    supply = Counter(naive.KINDS * 2 + [naive.JOKER] * jokers)
    deals = {
        hand: prod(comb(supply[kind], held) for kind, held in Counter(hand).items())
        for hand in combinations_with_replacement(supply, 3)
    }
    hands = [hand for hand, ways in deals.items() if ways]
    winning = [hand for hand in hands if naive.cover(hand, 3)]
    chance = Fraction(sum(deals[hand] for hand in winning), sum(deals.values()))
    results = ludochain.analyse("rummikub", hand_size=3, jokers=jokers)
    assert exact(results, "distinct_hands") == len(hands)
    assert exact(results, "distinct_winning_hands") == len(winning)
    assert fractions(results, "dealt_a_win") == [chance]
    assert fractions(results, "no_meld") == [1 - chance]


@pytest.mark.filterwarnings("ignore:.*five tiles win only")
@pytest.mark.parametrize(("size", "jokers"), [(4, 2), (5, 2), (6, 2), (7, 1), (8, 0)])
def test_winning_hands_agree_with_putting_melds_together(size, jokers):
    supply = Counter(naive.KINDS * 2 + [naive.JOKER] * jokers)
    melds = {
        (tile, *others) for tile in naive.KINDS for others, _ in naive.melds_led_by(tile, jokers)
    }

    @cache
    def unions(tiles):
        return {()} if not tiles else {
            tuple(sorted(meld + rest))
            for meld in melds
            if len(meld) <= tiles
            for rest in unions(tiles - len(meld))
        }  # fmt: skip

    ways = [prod(comb(supply[k], hand.count(k)) for k in set(hand)) for hand in unions(size)]
    results = ludochain.analyse("rummikub", hand_size=size, jokers=jokers)
    assert exact(results, "distinct_winning_hands") == np.count_nonzero(ways)
    assert fractions(results, "dealt_a_win") == [Fraction(sum(ways), comb(104 + jokers, size))]


def test_large_hands_have_the_means_that_inclusion_and_exclusion_give():
    size, tiles = 40, 106

    def chance(held, lacked):
        ways = sum(
            (-1) ** len(missing) * comb(tiles - 2 * (len(missing) + lacked), size)
            for n in range(held + 1)
            for missing in combinations(range(held), n)
        )
        return Fraction(ways, comb(tiles, size))

    results = ludochain.analyse("rummikub", players=2, hand_size=size, jokers=2)
    assert fractions(results, "mean_groups") == [13 * (4 * chance(3, 1) + chance(4, 0))]
    assert fractions(results, "mean_runs") == [4 * (chance(3, 0) + 10 * chance(3, 1))]
    assert sum(fractions(results, "runs_dealt", "by_count")) == 1
    assert rows(results, "summary", "dealt_a_win").empty
    assert "counted up to a hand of 20 tiles" in notes(results)


@pytest.mark.parametrize(
    "options",
    [
        {"jokers": 2, "hand_size": 6},
        {"jokers": 1, "hand_size": LARGEST_UNPRUNED + 1},
        {"rules": "as_published", "hand_size": 22},
        {"rules": "as_published", "switches": {"top_stretch_ignored": False}},
        {"rules": "as_published", "switches": {"duplicate_splits_run": False}},
        {"rules": "as_published", "switches": {"ones_never_in_runs": False}},
    ],
    ids=str,
)
def test_dealing_agrees_with_counting(options):
    hands = 20_000
    counted = ludochain.analyse("rummikub", **options)
    dealt = ludochain.simulate("rummikub", games=hands, cap=1, **options)
    shares = pd.concat(
        [
            counted.by_count.merge(dealt.by_count, on=["count", "quantity"]),
            counted.summary.merge(dealt.summary, on="quantity").query(
                "quantity in ('no_meld', 'dealt_a_win')"
            ),
        ]
    )
    assert len(shares) >= 8
    for chance, seen in zip(shares.exact_x, shares.estimate_y, strict=True):
        assert binomtest(round(seen * hands), hands, chance).pvalue > 1e-5


@pytest.mark.parametrize(("jokers", "name"), [(0, "no_jokers"), (2, "two_jokers")])
def test_the_opening_has_its_known_chance(jokers, name):
    found = estimate(simulated(30_000, cap=1, jokers=jokers), "opening")
    assert_near(found, pair(KNOWN["opening"][name]))


@pytest.mark.parametrize(
    ("results", "known"),
    [
        (published, KNOWN["as_published"]),
        (lambda: simulated(10_000), KNOWN["as_described"]["random"]),
        (lambda: simulated(1_500, policy="greedy"), KNOWN["as_described"]["greedy"]),
    ],
    ids=["as_published", "random", "greedy"],
)
def test_games_last_as_long_as_is_known(results, known):
    results = results()
    first = estimate(results, "mean_turn_if_reached", "by_event", event="win 1")
    assert_near(first, pair(known["mean_T1"]))
    assert_near(estimate(results, "mean_length_if_finished"), pair(known["mean_T3_if_finished"]))
    assert_near(estimate(results, "cut_off"), pair(known["censored"]))
    assert_near(estimate(results, "median_length"), (known["median_T3"], 0.3))
    for turn in 100, 500:
        within = estimate(results, "length_cdf", "by_turn", turn=turn)
        assert_near(within, pair(known[f"T3_within_{turn}"]))


def test_switches_have_their_known_effects():
    for name, known in KNOWN["as_published_mean_T3_if_finished_with_one_switch_off"].items():
        found = estimate(published(), "mean_length_if_finished", "by_event", event=f"{name} off")
        assert_near(found, pair(known))


def test_the_wins_come_when_they_are_known_to():
    results = published()
    assert_near(estimate(results, "expected_by_turn", "by_event", event="win 1"), (115, 0.3))
    assert_near(estimate(results, "mean_turn_if_reached", "by_event", event="win 2"), (168, 0.3))
    assert_near(estimate(results, "mode_length"), (154, 2))


@pytest.mark.parametrize(
    ("games", "options"),
    [
        (250, {"rules": "as_published", "players": 3, "hand_size": 10, "off": ()}),
        (250, {"rules": "as_published", "players": 5, "hand_size": 9, "off": Switches._fields}),
        (60, {"players": 3, "hand_size": 7, "jokers": 2}),
        (25, {"players": 2, "hand_size": 6, "policy": ["random", "greedy"]}),
    ],
    ids=str,
)
def test_other_tables_agree_with_the_naive_player(games, options):
    rng, cap = random.Random(1), 400
    played = [naive.play(rng, cap=cap, **options) for _ in range(games)]
    keys = {key: value for key, value in options.items() if key != "off"}
    switches = dict.fromkeys(options.get("off", ()), False)
    results = ludochain.simulate(
        "rummikub", games=4_000, cap=cap, lengths_only=True, switches=switches, **keys
    )
    for win in range(1, options["players"]):
        turns = np.array([wins[win - 1] for wins in played if len(wins) >= win])
        found = estimate(results, "mean_turn_if_reached", "by_event", event=f"win {win}")
        assert_near(found, (turns.mean(), turns.std(ddof=1) / len(turns) ** 0.5))


def test_a_greedy_seat_beats_random_ones():
    policy = ["random", "random", "greedy", "random"]
    results = ludochain.simulate("rummikub", games=500, policy=policy, lengths_only=True)
    first, last = (rows(results, "by_seat", q) for q in ("win_probability", "last_probability"))
    assert [first.estimate.sum(), last.estimate.sum()] == pytest.approx([1, 1])
    assert first.estimate.iloc[2] > 0.5 > 0.1 > last.estimate.iloc[2]


def test_with_two_players_the_mean_left_is_two_less_the_share_of_games_over():
    results = simulated(2_000, players=2, hand_size=7, lengths_only=True)
    left, over = (rows(results, "by_turn", q) for q in ("players_left", "length_cdf"))
    assert left.estimate.to_numpy() == pytest.approx(2 - over.estimate.to_numpy())
    assert left.stderr.to_numpy() == pytest.approx(over.stderr.to_numpy(), rel=1e-3, abs=1e-9)


def test_a_cap_changes_nothing_before_it_and_drops_no_game():
    whole, capped = (
        simulated(3_000, rules="as_published", lengths_only=True, cap=cap) for cap in (10_000, 150)
    )
    for quantity in "length_cdf", "players_left":
        before, after = (rows(r, "by_turn", quantity).estimate.tolist() for r in (whole, capped))
        assert after == pytest.approx(before[:151])
    over, _ = estimate(whole, "length_cdf", "by_turn", turn=150)
    assert estimate(capped, "cut_off")[0] == pytest.approx(1 - over)
    assert np.isnan(estimate(capped, "mean_length")[0])


def test_deadlocked_games_stop_however_high_the_cap():
    results = simulated(10_000, rules="as_published", lengths_only=True, cap=10**9)
    assert estimate(results, "deadlocked") == estimate(results, "cut_off")
    assert "could never end" in notes(results)


def test_hands_of_five_are_warned_of_and_do_stall():
    with pytest.warns(UserWarning, match="five tiles win only as one run"):
        results = ludochain.simulate("rummikub", games=50, hand_size=5, cap=2_000)
    assert estimate(results, "cut_off")[0] > 0.3


def test_a_pool_that_runs_out_is_warned_of_and_counted():
    with pytest.warns(UserWarning, match="it holds only 1"):
        results = ludochain.simulate(
            "rummikub", games=300, rules="as_published", players=6, hand_size=17, lengths_only=True
        )
    assert 0 < estimate(results, "pool_ran_out")[0] <= estimate(results, "cut_off")[0]


@pytest.mark.parametrize("options", [{"rules": "as_published"}, {"jokers": 1}], ids=str)
def test_threads_change_nothing(options):
    one, three = (simulated(300, threads=threads, **options) for threads in (1, 3))
    for table in "summary", "by_turn", "by_event", "by_count", "by_seat":
        pd.testing.assert_frame_equal(getattr(one, table), getattr(three, table))


def test_the_peak_of_a_skewed_histogram_is_found():
    turns = np.random.default_rng(1).lognormal(5.3, 0.5, 100_000).round().astype(int)
    found = peak(np.bincount(turns))
    assert_near((found.value, found.stderr), (np.exp(5.3 - 0.5**2), 0.3))
    assert found.stderr < 3
