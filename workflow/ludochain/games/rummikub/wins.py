"""Estimates of when the wins come, from a histogram of turns for each."""

from collections.abc import Sequence

import numpy as np

from ludochain.arrays import Ints
from ludochain.sampling.estimates import (
    MISSING,
    MOST_TURNS_LISTED,
    bracketed,
    mean,
    quantile,
    share,
)
from ludochain.tables.findings import Estimate, Findings

PEAK_CANDIDATES = 400
RESAMPLES = 50
FEWEST_FOR_A_PEAK = 100


def estimate_wins(wins: Sequence[Ints], games: int, last_turn: int, findings: Findings) -> None:
    """`by_event` for each win, and `by_turn` at least as far as `last_turn`."""
    turn = np.arange(min(MOST_TURNS_LISTED, max(last_turn, *(len(w) - 1 for w in wins))) + 1)
    on_turn = np.array([np.pad(win, (0, len(turn)))[: len(turn)] for win in wins])
    left = _players_left(on_turn, games)
    findings.estimated("by_turn", "players_left", left, turn=turn)
    findings.estimated("by_turn", "first_win_pmf", share(on_turn[0], games), turn=turn)
    # The lengths are listed only up to the longest seen, but the curve is known beyond it.
    later = turn[len(np.trim_zeros(wins[-1], "b")) :]
    for quantity, counts in ("length_pmf", on_turn[-1]), ("length_cdf", np.cumsum(on_turn[-1])):
        findings.estimated("by_turn", quantity, share(counts[later], games), turn=later)
    for number, win in enumerate(wins, start=1):
        still_in = len(wins) + 1 - number
        for quantity, estimate in {
            "probability": share(win.sum(), games),
            "mean_turn_if_reached": mean(win),
            "median_turn": quantile(win, games, 0.5),
            "mode_turn": peak(win),
            "expected_by_turn": _falls_to(left, still_in) if still_in > 1 else MISSING,
        }.items():
            findings.estimated("by_event", quantity, estimate, event=f"win {number}")


def _players_left(on_turn: Ints, games: int) -> Estimate:
    """The k-th win adds 1 to the number of winners, and 2k − 1 to its square."""
    reached = np.cumsum(on_turn, axis=1) / games
    winners, squares = reached.sum(axis=0), (2 * np.arange(len(reached)) + 1) @ reached
    error = np.sqrt(np.maximum(0, squares - winners**2) / (games - 1))
    return Estimate(len(reached) + 1 - winners, error, games, "mean", games - 1)


def _falls_to(left: Estimate, level: int) -> Estimate:
    """The first turn with a mean this low. The error comes from shifting the curve by its own."""
    curves = np.asarray(left.value) + np.outer([-2, 0, 2], np.asarray(left.stderr)) <= level + 1e-9
    early, turn, late = curves.argmax(axis=1)
    return bracketed(early, turn, late, left.samples) if curves[2].any() else MISSING


def peak(histogram: Ints) -> Estimate:
    """The likeliest turn, with a bootstrap error.

    The tallest bar of a histogram is mostly noise, so it is smoothed first. Turns are skewed, and
    smoothing over their logarithm keeps the peak from drifting into the tail.
    """
    samples, turns = int(histogram.sum()), np.flatnonzero(histogram)
    if samples < FEWEST_FOR_A_PEAK:
        return MISSING
    lower, upper = np.searchsorted(np.cumsum(histogram), [samples / 4, 3 * samples / 4])
    # Silverman's rule, at the slower rate that suits a density's slope.
    width = max(0.01, 0.67 * np.log(upper / lower) * samples ** (-1 / 7))
    candidates = np.unique(np.geomspace(turns[0], upper, PEAK_CANDIDATES).round())
    turns = turns[turns <= upper * np.exp(4 * width)]
    # A bar is 1/turn wide on the logarithmic scale, but never counts as wider than the kernel.
    bars = np.minimum(1 / turns, width * np.sqrt(2 * np.pi))
    weights = bars[:, None] * np.exp(-((np.log(turns[:, None] / candidates) / width) ** 2) / 2)
    resampled = np.random.default_rng(0).poisson(histogram[turns], (RESAMPLES, len(turns)))
    peaks = candidates[(np.vstack([histogram[turns], resampled]) @ weights).argmax(axis=1)]
    return Estimate(peaks[0], peaks[1:].std(ddof=1), samples)
