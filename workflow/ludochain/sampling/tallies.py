"""What a simulation counts, in a form that adds up over threads and replicates."""

from collections.abc import Iterable, Mapping

import numpy as np

from ludochain.arrays import Array, Floats, Ints
from ludochain.model.payoffs import Payoffs

#: Counts and sums by name. Arrays may differ in length: the rest is zero. An entry whose name
#: starts with `fixed/` is not a sum, and is kept from the first tally that has it. One that starts
#: with `moments/` or `histogram/` is from `tally_totals`, and is merged as such.
Tally = dict[str, Array]

# In place of a game's turns: it was stopped at the cap, or it is known never to finish.
CAPPED = np.iinfo(np.int32).max - 1
STUCK = CAPPED + 1

#: A turn can go on for ever, so steps are capped too, at this many for each turn allowed.
STEPS_A_TURN = 100
#: If this many games in a row reach the cap from the outset, direct play gives up.
HOPELESS_GAMES = 20

#: The total variation from the long run at which a walk's start counts as forgotten.
FORGOTTEN = 1e-8
# A burn-in this short is always taken. A longer one must fit this many times into the steps.
SHORT_BURN_IN = 2_000
FEWEST_BURN_INS = 4

#: The most different totals in a distribution.
MOST_TOTALS = 100_000


def pool(tallies: Iterable[Tally]) -> Tally:
    total: Tally = {}
    for tally in tallies:
        for name, counts in tally.items():
            if name not in total:
                total[name] = np.asarray(counts)
            elif name.startswith("moments/"):
                total[name] = merged_moments(total[name], counts)
            elif name.startswith("histogram/"):
                total[name] = _merged_histograms(total[name], counts)
            elif not name.startswith("fixed/"):
                total[name] = _padded_sum(total[name], np.asarray(counts))
    return total


def as_part(name: str, tally: Tally) -> Tally:
    """The lengths, winners and mean totals of some other games, to be kept in the same tally."""
    kept = [key for key in tally if key.startswith(("game/", "games/"))]
    return {f"{name}/{key}": tally[key] for key in kept}


def part_of(tally: Tally, name: str) -> Tally:
    prefix = f"{name}/"
    return {key.removeprefix(prefix): tally[key] for key in tally if key.startswith(prefix)}


def _padded_sum(left: Array, right: Array) -> Array:
    if left.shape == right.shape:
        return np.asarray(left + right)
    total = np.zeros(np.maximum(left.shape, right.shape), np.result_type(left, right))
    for part in left, right:
        total[tuple(map(slice, part.shape))] += part
    return total


def tally_games(payoffs: Payoffs, turns: Ints, ending: Ints) -> Tally:
    """From each game's turns, all players' together, and its index among the endings."""
    finished, seats = turns < CAPPED, payoffs.teams.seats
    by_seat = payoffs.by_team[:, :, list(payoffs.teams.of_seat)]
    turns_taken, rows = turns[finished], len(by_seat)
    # How many games had each ending, with each seat as the last mover.
    cells = ending[finished] % rows * seats + (turns_taken - 1) % seats
    games = np.bincount(cells, minlength=rows * seats)
    each, by_ending = by_seat.reshape(-1, seats), games.reshape(rows, seats).sum(axis=1)
    return {
        "game/lengths": np.bincount(-(-turns_taken // seats)),
        "game/wins": games @ each,
        "game/products": (games * each.T) @ each,
        "game/draws and losses": np.array([payoffs.are_drawn, payoffs.are_lost]) @ by_ending,
        "game/unfinished": np.array([(turns == STUCK).sum(), (turns == CAPPED).sum()]),
    }


def tally_totals(event: str, by_seat: Floats) -> Tally:
    """From an event's total for each seat (a row) in each game (a column).

    The moments have a column for all seats together, then one for each. The histogram has a row for
    each total: the total, then those columns' counts. It is empty unless all are whole, and few.
    """
    totals = np.vstack([by_seat.sum(axis=0), by_seat])
    low, high = totals.min(), totals.max()
    whole = max(-low, high) < 2.0**53 and (totals == (rounded := totals.astype(np.int64))).all()
    histogram = np.empty((0, len(totals) + 1), np.int64)
    if not whole:
        return {f"moments/{event}": moments(totals, np.ones(1)), f"histogram/{event}": histogram}
    if high - low < totals.shape[1]:  # Counting needs no sort.
        values, index = np.arange(int(low), int(high) + 1), rounded - int(low)
    else:
        values, index = np.unique(rounded, return_inverse=True)
    counts = np.array([np.bincount(row, minlength=len(values)) for row in index])
    if (seen := counts.any(axis=0)).sum() <= MOST_TOTALS:
        histogram = np.column_stack([values, counts.T])[seen]
    return {f"moments/{event}": moments(values, counts), f"histogram/{event}": histogram}


def moments(values: Array, counts: Array) -> Floats:
    """Along the last axis: the count, the mean, and the sums of the gaps from the mean to the
    powers 2, 3 and 4. Unlike plain powers, these keep their digits when a total varies little."""
    values, counts = np.broadcast_arrays(values.astype(np.float64), counts)
    number = counts.sum(axis=-1)
    mean = (values * counts).sum(axis=-1) / np.maximum(1, number)
    gap = values - mean[..., None]
    squares = counts * gap * gap
    sums = squares, squares * gap, squares * gap * gap
    return np.array([number, mean, *(each.sum(axis=-1) for each in sums)])


def merged_moments(left: Floats, right: Floats) -> Floats:
    """Each side's gaps are measured again from the joint mean, by the binomial theorem."""
    number = left[0] + right[0]
    mean = left[1] + (right[1] - left[1]) * right[0] / number
    sums = np.zeros_like(left[2:])
    for count, own, second, third, fourth in left, right:
        d = own - mean
        sums += [
            second + count * d**2,
            third + 3 * d * second + count * d**3,
            fourth + 4 * d * third + 6 * d**2 * second + count * d**4,
        ]
    return np.array([number, mean, *sums])


def _merged_histograms(left: Ints, right: Ints) -> Ints:
    values = np.union1d(left[:, 0], right[:, 0])
    if not (len(left) and len(right) and len(values) <= MOST_TOTALS):
        return left[:0]
    merged = np.zeros((len(values), left.shape[1]), np.int64)
    for part in left, right:
        merged[np.searchsorted(values, part[:, 0])] += part
    merged[:, 0] = values
    return merged


def tally_blocks(
    group: str, totals: Mapping[str, Array], sizes: Ints, turns: Array | None = None
) -> Tally:
    """The sums that means and their errors need, from independent *blocks* of games or steps.

    Each of `totals` has a row for each block, which holds so many samples and so many turns.
    """
    tally = {f"{group}/blocks": np.array([len(sizes), sizes.sum()])}
    for name, rows in (totals if turns is None else {**totals, "turns": turns}).items():
        rows = np.ascontiguousarray(rows.reshape(len(sizes), -1), np.float64)
        tally[f"{group}/sum/{name}"] = rows.sum(axis=0)
        tally[f"{group}/squares/{name}"] = (rows**2 / sizes[:, None]).sum(axis=0)
        if turns is not None:
            tally[f"{group}/products/{name}"] = (rows * (turns / sizes)[:, None]).sum(axis=0)
    return tally
