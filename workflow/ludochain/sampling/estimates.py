"""Estimates and their standard errors, from counts."""

import numpy as np
from numpy.typing import ArrayLike

from ludochain.arrays import Array, Ints
from ludochain.sampling.replicate import Tally
from ludochain.tables.findings import Estimate, Findings
from ludochain.tables.quantiles import QUANTILES

MISSING = Estimate(np.nan, np.nan, 0)
MOST_TURNS_LISTED = 100_000


def share(hits: ArrayLike, trials: int) -> Estimate:
    """The share of independent trials in which something happened."""
    if not trials:
        return MISSING
    value = np.asarray(hits) / trials
    return Estimate(value, np.sqrt(value * (1 - value) / trials), int(trials), "share")


def mean(histogram: Ints) -> Estimate:
    """The mean of whole numbers, from how often each was seen."""
    samples, centre, variance, _ = _moments(histogram)
    if samples < 2:
        return MISSING
    return Estimate(centre, np.sqrt(variance / samples), samples, "mean", samples - 1)


def deviation(histogram: Ints) -> Estimate:
    """The standard deviation, with its error by the delta method."""
    samples, _, variance, fourth = _moments(histogram)
    if samples < 2:
        return MISSING
    error = np.sqrt(max(0, fourth - variance**2) / (4 * variance * samples)) if variance else 0.0
    return Estimate(np.sqrt(variance), error, samples)


def _moments(histogram: Ints) -> tuple[int, float, float, float]:
    samples, values = int(histogram.sum()), np.flatnonzero(histogram)
    if samples < 2:
        return samples, np.nan, np.nan, np.nan
    counts = histogram[values].astype(np.float64)
    centre = (values * counts).sum() / samples
    squares = (values - centre) ** 2
    variance = (squares * counts).sum() / (samples - 1)
    return samples, centre, variance, (squares**2 * counts).sum() / samples


def quantile(histogram: Ints, trials: int, level: float) -> Estimate:
    """The least value that this share of all trials does not exceed.

    Trials missing from the histogram count as larger than any in it.
    """
    margin = 2 * np.sqrt(level * (1 - level) / trials)
    ranks = np.ceil(np.array([level - margin, level, level + margin]) * trials - 1e-9)
    low, value, high = np.searchsorted(np.cumsum(histogram), np.clip(ranks, 1, trials))
    return bracketed(low, value, high, trials) if high < len(histogram) else MISSING


def bracketed(low: Array, value: Array, high: Array, samples: int) -> Estimate:
    """A whole number read off a curve, given the readings with the curve two errors either way.

    Those are often lopsided, so the error is such that two of it reach the further one.
    """
    return Estimate(value, np.maximum(high - value, value - low) / 2, samples)


def block_sums(name: str, totals: Array, sizes: Ints) -> Tally:
    """What `block_mean` needs, from a row of totals for each independent block of samples."""
    totals = totals.reshape(len(sizes), -1).astype(np.float64)
    return {
        f"{name}/blocks": np.array([len(sizes), sizes.sum()]),
        f"{name}/sum": totals.sum(axis=0),
        f"{name}/squares": (totals**2 / sizes[:, None]).sum(axis=0),
    }


def block_mean(tally: Tally, name: str) -> Estimate:
    """The mean per sample. Its error comes from the scatter between blocks."""
    blocks, samples = map(int, tally[f"{name}/blocks"])
    total = tally[f"{name}/sum"]
    if blocks < 2:
        return Estimate(total * np.nan, total * np.nan, samples)
    variance = np.maximum(0, tally[f"{name}/squares"] - total**2 / samples) / (blocks - 1)
    return Estimate(total / samples, np.sqrt(variance / samples), samples, "mean", blocks - 1)


def estimate_lengths(lengths: Ints, stuck: int, capped: int, findings: Findings) -> None:
    """All that follows from the lengths of the games that finished and the count of the rest.

    A `stuck` game is known never to finish. A `capped` one was stopped, and might have.
    """
    finished = int(lengths.sum())
    games = finished + stuck + capped

    def summarise(quantity: str, estimate: Estimate) -> None:
        findings.estimated("summary", quantity, estimate)

    def unless_capped(estimate: Estimate) -> Estimate:
        return estimate._replace(law="untested") if capped else estimate

    summarise("games", Estimate(games, 0.0, games))
    summarise(
        "games_cut_off",
        Estimate(stuck + capped, games * np.asarray(share(finished, games).stderr), games),
    )
    summarise("cut_off", share(stuck + capped, games)._replace(law="untested"))
    summarise("finish_probability", unless_capped(share(finished, games)))
    summarise("mean_length_if_finished", unless_capped(mean(lengths)))
    summarise("mean_length", mean(lengths) if finished == games else MISSING)
    summarise("sd_length", deviation(lengths) if finished == games else MISSING)
    for quantity, level in QUANTILES.items():
        summarise(quantity, quantile(lengths, games, level))
    if capped:
        findings.note(
            "cut_off",
            f"{capped:,} of {games:,} simulated games were still going at the cap. They count as "
            "longer than it in shares and quantiles; means over all games are not estimated.",
        )
    listed = np.trim_zeros(lengths, "b")[: MOST_TURNS_LISTED + 1]
    turn = np.arange(len(listed))
    findings.estimated("by_turn", "length_pmf", share(listed, games), turn=turn)
    findings.estimated("by_turn", "length_cdf", share(np.cumsum(listed), games), turn=turn)
