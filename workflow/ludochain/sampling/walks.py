"""Walks that never stop: long ones for the long run, and many short ones for the way there.

Successive steps are correlated, and the first ones remember the start. So a replicate's steps are
shared among independent walks, each of which first takes a *burn-in* that is not counted: as many
steps as the chain needs to forget its start. Walks are counted in blocks, and the scatter between
blocks gives standard errors that hold whatever the correlation within a walk.
"""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array

from ludochain.arrays import Ints
from ludochain.compiled import hot
from ludochain.model.discounting import stopped
from ludochain.model.model import Model
from ludochain.model.transient import (
    LONGEST_HORIZON,
    SETTLED,
    SQUARING_STATES,
    Transient,
    horizon_for,
)
from ludochain.sampling.games import Counters, indices_of, play_games, totals_of
from ludochain.sampling.lookup import Lanes, LookupTable, advance, begin, lanes_for, one_step_table
from ludochain.sampling.replicate import Replicate
from ludochain.sampling.starts import Starts
from ludochain.sampling.tallies import (
    FEWEST_BURN_INS,
    FORGOTTEN,
    SHORT_BURN_IN,
    Tally,
    as_part,
    tally_blocks,
)

BLOCKS = 64
BLOCK_STEPS = 1 << 26
PART_STEPS = 1 << 24
PART_CELLS = 1 << 20
# A block's walks move in step, so that the processor overlaps their look-ups.
LANES = 128
PATH_LANES = 512

STRETCH_BURN_INS = 32
FEWEST_WALKS_A_CLASS = 10
#: The paths are as many as the games, but no more than this if they are long.
FEW_PATHS = 1_000


def play_walks(
    model: Model, replicate: Replicate, more: Mapping[str, csr_array] | None = None
) -> Tally:
    """The time in each state, each mark's total, each label's count, and `more` counters.

    The burn-in is judged against the apparent long run, which needs no solver. That is tallied too,
    so that it can be checked against the exact one before any estimate is given.
    """
    transient, reached = Transient(model), model.classes.reached
    longest = max(replicate.steps // FEWEST_BURN_INS, SHORT_BURN_IN)
    shares = transient.apparent_long_run(8 * longest)
    burn_in = np.nan if shares is None else transient.settling_time(shares, FORGOTTEN)
    if shares is None or not max(burn_in, transient.period) <= longest:
        return {"fixed/walks/too short": np.array(True)}
    tally = {"fixed/walks/long run": shares, "fixed/walks/burn-in": np.array(burn_in)}
    # Where a walk's class is a matter of luck, many short walks say more than a few long ones.
    stretch = int(burn_in) * (STRETCH_BURN_INS if len(reached) == 1 else 1)
    walks = _Walks(model, replicate, more or {}, int(burn_in), stretch, transient.period)
    rarest = min(shares[group].sum() for group in reached)
    if len(reached) > 1 and rarest * walks.blocks * walks.lanes < FEWEST_WALKS_A_CLASS:
        return tally | {"fixed/walks/rarest": np.array(rarest)}
    return tally | replicate.gather(walks.play, range(0, walks.blocks, walks.part))


class _Walks:
    def __init__(
        self,
        model: Model,
        replicate: Replicate,
        more: Mapping[str, csr_array],
        burn_in: int,
        stretch: int,
        period: int,
    ) -> None:
        self.starts, self.key = Starts(model, replicate, "walks"), replicate.key("walks")
        self.burn_in, self.period = burn_in, period
        table = self.table = one_step_table(model)
        turns = {"turns": csr_array(model.ends_turn[:, None].astype(np.float64))}
        self.count = Counters(table, turns | totals_of(model) | indices_of(model) | dict(more))
        # Standing still on a terminal state is no transition, but is time spent there.
        outcomes = np.arange(len(table.enters))
        entering = csr_array((np.ones(len(outcomes)), (table.enters, outcomes)))
        self.entering = entering[: model.size]
        # Whole periods, so that no phase is counted more often than another.
        self.periods = -(-replicate.steps // period)
        longest = max(BLOCK_STEPS, 16 * burn_in)
        self.blocks = min(self.periods, max(BLOCKS, replicate.steps // longest))
        steps = -(-self.periods // self.blocks) * period
        self.lanes = max(1, min(LANES, steps // max(stretch, period)))
        self.part = max(1, min(PART_STEPS // steps, PART_CELLS // len(outcomes)))

    def play(self, first: int) -> Tally:
        blocks = np.arange(first, min(self.blocks, first + self.part))
        periods = self.periods // self.blocks + (blocks < self.periods % self.blocks)
        taken = np.zeros((len(blocks), len(self.table.enters)), np.int64)
        lanes = lanes_for(self.lanes)
        for block, count, row in zip(blocks.tolist(), periods.tolist(), taken, strict=True):
            walks = self.starts.of(block * self.lanes, self.lanes), self.key, block * self.lanes
            _walk(self.table, lanes, *walks, self.burn_in, count, self.period, row)
        counts = self.count(taken) | {"states": (self.entering @ taken.T).T}
        return tally_blocks("walks", counts, periods * self.period, counts.pop("turns")[:, 0])


@hot
def _walk(
    table: LookupTable,
    lanes: Lanes,
    starts: Ints,
    key: np.uint64,
    first: int,
    burn_in: int,
    periods: int,
    period: int,
    taken: Ints,
) -> None:
    """Share so many periods among the walks numbered from `first`, and count their outcomes."""
    walks = len(lanes.word)
    begin(table, lanes, starts, key, first)
    shared = burn_in + periods // walks * period
    for step in range(shared + period):
        live = walks if step < shared else periods % walks
        advance(table, lanes, live, step, taken if step >= burn_in else taken[:0])


class Paths:
    """Short walks from the start, seen at the same steps. Path `i` has its own stream."""

    def __init__(self, model: Model, replicate: Replicate, horizon: int) -> None:
        self.model, self.replicate = model, replicate
        self.steps = Transient(model).listed_steps(horizon)
        self.table, self.key = one_step_table(model), replicate.key("paths")
        self.starts = Starts(model, replicate, "paths")

    def counts(self, first: int, paths: int) -> Ints:
        """How many of these paths are in each state, with a row for each of the steps."""
        found = np.zeros((len(self.steps), self.model.size), np.int64)
        for low in range(first, first + paths, PATH_LANES):
            starts = self.starts.of(low, min(PATH_LANES, first + paths - low))
            np.add.at(found[0], starts, 1)
            _follow(self.table, lanes_for(len(starts)), starts, self.key, low, self.steps, found)
        return found

    def tally(self, paths: int) -> Tally:
        part = max(PATH_LANES, PART_STEPS // max(1, int(self.steps[-1])))

        def play(first: int) -> Tally:
            return {"paths/counts": self.counts(first, min(part, paths - first))}

        return self.replicate.gather(play, range(0, paths, part)) | {"fixed/steps": self.steps}


@hot
def _follow(
    table: LookupTable,
    lanes: Lanes,
    starts: Ints,
    key: np.uint64,
    first: int,
    steps: Ints,
    counts: Ints,
) -> None:
    begin(table, lanes, starts, key, first)
    for row in range(1, len(steps)):
        for step in range(steps[row - 1], steps[row]):
            advance(table, lanes, len(lanes.word), step, counts[0, :0])
        for path in range(len(lanes.word)):
            counts[row, table.enters[lanes.outcome[path]]] += 1


def play_paths(model: Model, replicate: Replicate, horizon: int | None) -> Tally:
    """Without a horizon, the apparent long run gives the one that the exact answers have."""
    if not horizon:
        transient = Transient(model)
        shares = transient.apparent_long_run(16 * LONGEST_HORIZON)
        horizon = horizon_for(
            np.nan if shares is None else transient.settling_time(shares, SETTLED)
        )
    paths = min(replicate.games or FEW_PATHS, max(FEW_PATHS, PART_STEPS // horizon))
    return Paths(model, replicate, horizon).tally(paths)


def play_model(model: Model, replicate: Replicate, horizon: int | None) -> Tally:
    """Games if the model can end or can end up in different classes, and walks for its long run."""
    tally = Tally()
    if replicate.cap and (not model.endless or len(model.classes.reached) > 1):
        tally |= play_games(model, replicate)
    if replicate.cap and model.discount and not (stopping := stopped(model)).endless:
        tally |= as_part("discounted", play_games(stopping, replicate))
    if model.endless or (model.whole and model.classes.stuck.any()):
        tally |= play_walks(model, replicate)
    if (
        (model.endless or model.whole)
        and model.size <= SQUARING_STATES
        and not replicate.lengths_only
    ):
        tally |= play_paths(model, replicate, horizon)
    return tally
