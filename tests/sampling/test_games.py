"""The sampler is unbiased and reproducible, and its errors are honest."""

import tracemalloc
from fractions import Fraction
from random import Random

import numpy as np
import pandas as pd
import pytest

from agreeing import checks, played, solved
from lookup import estimate, notes, rows
from ludochain import InputError, simulate
from ludochain.errors import DisagreementError
from ludochain.games.loading import load
from ludochain.sampling.alias import break_tie
from ludochain.sampling.lookup import UNDECIDED, lookup_table
from ludochain.sampling.replicate import Replicate
from ludochain.sampling.streams import draw
from ludochain.tables.agreement import require_agreement

CLASSIC, MEAN = "chutes-and-ladders", 39.2251223082


def test_the_generator_is_splitmix64():
    # The reference implementation's first outputs for the seed 1234567.
    expected = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [draw(np.uint64(1234567), position) for position in range(3)] == expected


@pytest.mark.parametrize("largest", [1, 6, 10**6, 10**13, 10**16])
@pytest.mark.parametrize("moves", [1, 2, 6, 11])
def test_a_lookup_table_and_its_alias_table_hold_each_chance_exactly(moves, largest):
    random = Random(moves * largest)
    weights = [random.randint(1, largest) for _ in range(moves)]
    ones, indptr = np.ones(moves, int), np.array([0, moves, moves])
    table = lookup_table(indptr, ones, np.array(weights), ones, np.array([False, True]))
    cells, alias = table.cell[: 1 << table.bits].tolist(), table.alias
    chances = [Fraction(cells.count(move), len(cells)) for move in range(moves)]
    columns = int(alias.columns[1])
    each = Fraction(cells.count(UNDECIDED), len(cells)) / columns
    for column in range(columns if each else 0):
        own = (int(alias.threshold[column]) + Fraction(*alias.remainder[column].tolist())) / 2**32
        chances[alias.outcome[2 * column]] += own * each
        chances[alias.outcome[2 * column + 1]] += (1 - own) * each
    assert chances == [Fraction(weight, sum(weights)) for weight in weights]


def test_a_tie_is_broken_by_the_remainder():
    firsts = [break_tie(2, 7, np.uint64(key)) == 0 for key in range(20_000)]
    assert np.mean(firsts) == pytest.approx(2 / 7, abs=5 * 0.0032)


@pytest.mark.parametrize("options", [{}, {"lengths_only": True}, {"players": 3}])
def test_results_do_not_depend_on_threads(options):
    one, two = (simulate(CLASSIC, 600_000, threads=n, **options) for n in (1, 2))
    for table in "summary", "by_turn", "by_square", "by_seat":
        pd.testing.assert_frame_equal(getattr(one, table), getattr(two, table), check_exact=True)


def test_a_game_is_the_same_however_many_are_played_with_it():
    def lengths(games):
        pmf = rows(simulate(CLASSIC, games), "by_turn", "length_pmf").set_index("turn").estimate
        return (pmf * games).round()

    added = lengths(5_001).sub(lengths(5_000), fill_value=0)
    assert sorted(added[added != 0]) == [1]


def test_each_part_of_the_identity_changes_the_stream():
    identities = [
        (1, "a", "b", 1),
        (2, "a", "b", 1),
        (1, "b", "a", 1),
        (1, "ab", "", 1),
        (1, "a", "b", 2),
    ]
    assert len({Replicate(identity).key() for identity in identities}) == len(identities)


def test_memory_stays_flat_as_games_grow():
    def peak(games):
        tracemalloc.start()
        simulate(CLASSIC, games, lengths_only=True)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(100)
    assert peak(10_000_000) < 1.5 * peak(1_000_000)


def test_standard_errors_match_the_scatter_between_seeds():
    by_seed = simulate(CLASSIC, 2_000, seeds=400, roll_again_on=[6]).by_seed
    truths = {
        "mean_length": 32.7993617860,
        "mean_rolls": MEAN,
        "rolls_per_turn": MEAN / 32.7993617860,
    }
    for quantity, truth in truths.items():
        each = by_seed[by_seed.quantity == quantity]
        scores = (each.estimate - truth) / each.stderr
        assert abs(scores.mean()) < 4 / np.sqrt(400)
        assert scores.std() == pytest.approx(1, abs=4 / np.sqrt(800))
    each = by_seed[by_seed.quantity == "sd_length"]
    assert each.estimate.std() / each.stderr.mean() == pytest.approx(1, abs=4 / np.sqrt(800))


@pytest.mark.parametrize("players", [1, 3])
def test_every_estimate_has_a_standard_error(players):
    results = simulate(CLASSIC, 50, players=players)
    for table in (
        results.summary,
        results.by_turn,
        results.by_square,
        results.by_seat,
        results.by_seed,
    ):
        assert table.estimate.notna().any()
        assert table.estimate.notna().equals(table.stderr.notna())


@pytest.mark.parametrize("lengths_only", [False, True])
def test_games_cut_off_are_counted_and_bias_no_mean(lengths_only):
    results = simulate(CLASSIC, 100_000, cap=72, lengths_only=lengths_only)
    share, error = estimate(results, "cut_off")
    assert share == pytest.approx(1 - 0.902177, abs=5 * error)
    assert estimate(results, "length_cdf", "by_turn", turn=72)[0] == pytest.approx(1 - share)
    assert np.isnan(estimate(results, "mean_length")[0])
    assert "still going at the cap" in notes(results)


def test_a_stuck_game_counts_as_cut_off():
    share, error = estimate(simulate(CLASSIC, dice="2d6"), "cut_off")
    assert share == pytest.approx(1 - 0.639067, abs=5 * error)


def test_a_slightly_loaded_die_fails_the_run():
    fair = load(CLASSIC)
    loaded = load(CLASSIC, {"dice": {1: 100, 2: 100, 3: 100, 4: 100, 5: 100, 6: 103}})
    exact = solved(fair)
    require_agreement(checks(exact, played(fair, games=1_600_000)))
    with pytest.raises(DisagreementError, match=r"test/base: .*exact .* simulated"):
        require_agreement(checks(exact, played(loaded, games=1_600_000)))


@pytest.fixture(scope="module")
def classic_and_pit():
    # One game in 10,000 falls into a pit that takes 1,000 turns to leave.
    pit = {"squares": 9, "dice": {1: 1, 9: 9_999}, "overshoot": "win", "miss_turns": {1: 1_000}}
    return [(game, solved(game)) for game in (load(CLASSIC), load(pit))]


@pytest.mark.parametrize("games", [2, 30, 3_000])
def test_small_samples_and_rare_long_games_raise_no_false_alarm(classic_and_pit, games):
    for game, exact in classic_and_pit:
        samples = [played(game, seed, games=games) for seed in range(5)]
        require_agreement(pd.concat([checks(exact, sample) for sample in samples]))
    # A plain z-test would raise one: a sample that misses the pit says 1 ± 0, and the mean is 1.1.
    means = pd.concat(sample["summary"].query("quantity == 'mean_length'") for sample in samples)
    assert (means.stderr[means.estimate == 1] == 0).any()


def test_a_state_that_is_rarely_entered_and_slow_to_leave_raises_no_false_alarm():
    rare = {"a": {"end": "9999/10000", "b": "1/10000"}, "b": {"b": "0.9999", "end": "0.0001"}}
    game = load({"kind": "chain", "matrix": rare | {"end": {"end": 1}}})
    samples = [played(game, seed, games=3_000) for seed in range(5)]
    # Half of the exact length is spent in a state that some of these samples never see.
    assert any(s["by_transient_state"].estimate.tolist() == [1, 0] for s in samples)
    exact = solved(game)
    require_agreement(pd.concat([checks(exact, sample) for sample in samples]))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"games": 0}, "games"),
        ({"games": 10**15}, "limit"),
        ({"steps": 5}, "steps"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(InputError, match=words):
        simulate(CLASSIC, **options)


def test_an_option_that_is_also_a_parameter_of_the_game_is_refused():
    rules = "def start(cap=3): return cap\ndef step(n):\n    if n: yield 1, n - 1"
    with pytest.raises(InputError, match="cap: the game has a parameter"):
        simulate({"kind": "python", "source": rules}, cap=7)


def test_tokens_that_can_only_bump_each_other_are_stuck_at_once():
    results = simulate({"squares": 10, "players": 2, "collision": "bump", "dice": 1})
    assert estimate(results, "cut_off")[0] == 1
    assert "cap" not in notes(results)


def test_a_median_on_the_edge_of_two_turns_is_within_its_error():
    # 32 turns end only just over half of all games, so samples often say 33.
    medians = rows(
        simulate(CLASSIC, 20_000, seeds=200, lengths_only=True), "by_seed", "median_length"
    )
    assert set(medians.estimate) == {32, 33}
    assert ((medians.estimate - 32).abs() <= 2 * medians.stderr).mean() > 0.92
