"""Play a model's games to their ends, and count what happens in them.

Token `i` of a replicate has its own stream. Where `p` players are independent, game `g` is tokens
`gp` to `gp + p − 1`. Games are counted in blocks, whose scatter gives the errors of totals.
"""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from ludochain.arrays import Array, Floats, Ints
from ludochain.compiled import hot
from ludochain.model.model import Model
from ludochain.sampling.lookup import LookupTable, k_step_table, lanes_for, one_step_table
from ludochain.sampling.replicate import Replicate
from ludochain.sampling.starts import Starts
from ludochain.sampling.tallies import CAPPED, STUCK, Tally, tally_blocks, tally_games, tally_totals
from ludochain.sampling.tokens import Credits, Setup, play_tokens

# Each block costs a pass over all the transitions, so a large model has fewer.
BLOCKS, FEW_BLOCKS, MANY_TRANSITIONS = 128, 16, 100_000
BLOCK_TOKENS = 16_384
PART_TOKENS = 1 << 19
PART_CELLS = 1 << 22
STRIDE = 4
LANES = 504
SEAT_BITS = np.uint64(16)


def play_games(model: Model, replicate: Replicate) -> Tally:
    """Lengths and winners. Unless `lengths_only`, also each mark's total in a game, and a token's
    visits to each state and its count of each label at each index."""
    games = _Games(model, replicate)
    return replicate.gather(games.play, range(0, replicate.games, games.part))


class Counters:
    """Turns the counts of a lookup table's outcomes into counts of anything on transitions."""

    def __init__(self, table: LookupTable, counters: Mapping[str, csr_array]) -> None:
        self.transition, self.counters = table.transition, counters

    def __call__(self, taken: Ints) -> dict[str, Array]:
        # A block of games has few of a large model's outcomes.
        seen = np.flatnonzero(taken.any(axis=0))
        moves = seen[self.transition[seen] >= 0]  # The others stand still, and count nothing.
        counts, transitions = taken[:, moves].astype(np.float64), self.transition[moves]
        return {name: counts @ each[transitions] for name, each in self.counters.items()}


def totals_of(model: Model) -> dict[str, csr_array]:
    """A counter with one column for each event and each label."""
    marks = [*model.events, *model.labels]
    return {f"total/{mark}": csr_array(model.amounts(mark)[:, None]) for mark in marks}


def indices_of(model: Model) -> dict[str, csr_array]:
    """A counter for each label, with a column for each of its indices."""
    return {f"label/{label}": model.counter(label) for label in model.labels}


class _Games:
    def __init__(self, model: Model, replicate: Replicate) -> None:
        self.model, self.replicate, self.brief = model, replicate, replicate.lengths_only
        self.tokens = model.players // model.seats
        stop, key = model.classes.closed, replicate.key("lengths" if self.brief else "games")
        k_steps = k_step_table(model, stop) if self.brief else None
        table = k_steps or one_step_table(model, stop)
        most_turns = min(replicate.cap * model.seats, CAPPED - 1)
        stride = 1 if k_steps else STRIDE
        self.starts = Starts(model, replicate, "games")
        self.setup = Setup(table, model.start, model.terminal, key, most_turns, stride)
        self.outcomes = 0 if self.brief else len(table.transition)
        if not self.brief:
            visits = {"visits": model.state_counter(model.origin)}
            self.by_token = Counters(table, indices_of(model) | visits)
            self.by_game = Counters(table, totals_of(model))
        # Independent players' events are counted only by block.
        self.events = [] if self.brief or self.tokens > 1 else list(model.events)
        self.marks = self._marks()
        blocks = BLOCKS if self.outcomes < MANY_TRANSITIONS else FEW_BLOCKS
        room = min(PART_TOKENS // self.tokens, PART_CELLS // max(1, len(self.events) * model.seats))
        self.block = min(-(-replicate.games // blocks), max(1, BLOCK_TOKENS // self.tokens), room)
        self.part = self.block * max(
            1, min(room // self.block, PART_CELLS // max(1, self.outcomes))
        )

    def _marks(self) -> tuple[Ints, Ints, Floats]:
        """Each outcome's events and amounts, as `Credits` has them."""
        marks, transition = csr_array((0, 0)), self.setup.table.transition
        if self.events:
            amounts = hstack([self.by_game.counters[f"total/{e}"] for e in self.events], "csr")
            # An outcome that stands still has the transition -1, which picks this empty row.
            marks = vstack([amounts, csr_array((1, len(self.events)))], "csr")[transition]
        return marks.indptr.astype(np.uint32), marks.indices.astype(np.uint32), marks.data

    def run(self, first_game: int, turns: Ints) -> tuple[Ints, Ints, Floats]:
        """Replace the turns allowed by those taken.

        Gives the tokens' ends, the blocks' outcomes, and the totals by event, seat and token.
        """
        size, first = self.block * self.tokens, first_game * self.tokens
        # Among independent players, their turns alone say who wins.
        unread = self.brief and self.model.independent
        ends = self.starts.of(first, 0 if unread else len(turns))
        taken = np.zeros((-(-len(turns) // size), self.outcomes), np.int64)
        credits = Credits(*self.marks, np.zeros((len(self.events), self.model.seats, len(turns))))
        play_tokens(self.setup, lanes_for(LANES), first, size, turns, ends, taken, credits)
        return ends, taken, credits.totals

    def play(self, first_game: int) -> Tally:
        model, games = self.model, min(self.part, self.replicate.games - first_game)
        turns: Ints = np.full(games * self.tokens, self.setup.most_turns, np.int32)
        ends, taken, totals = self.run(first_game, turns)
        if model.independent:
            tally = _tally_table("game", turns, model.players)
        else:
            tally = tally_games(model.payoffs, turns, model.ending[ends])
        if self.brief:
            return tally
        for players in model.table_sizes if model.independent else ():
            tally |= _tally_table(f"table of {players}", turns, players)
        for event, by_seat in zip(self.events, totals, strict=True):
            tally |= tally_totals(event, by_seat)
        starts = np.arange(0, games, self.block)
        sizes = np.diff(np.append(starts, games))
        tally |= tally_blocks("tokens", self.by_token(taken), sizes * self.tokens)
        tally["tokens/capped"] = np.array(np.count_nonzero(turns == CAPPED))
        tally["tokens/ends"] = np.bincount(ends, minlength=model.size)[model.classes.closed]
        if tally["game/unfinished"].any():
            return tally
        if self.tokens > 1:
            # The same tokens again, each only as far as it got before another won.
            turns = _turns_played(turns.reshape(games, self.tokens))
            _, taken, _ = self.run(first_game, turns.copy())
        played = np.add.reduceat(turns, starts * self.tokens, dtype=np.int64)
        return tally | tally_blocks("games", self.by_game(taken), sizes, played)


def _tally_table(name: str, turns: Ints, players: int) -> Tally:
    """Seat independent tokens in order at tables of one size."""
    longest = turns.max()
    longest = turns.max(where=turns < CAPPED, initial=0) if longest >= CAPPED else longest
    lengths, wins, unfinished = (np.zeros(size, np.int64) for size in (longest + 1, players, 2))
    _seat(turns, lengths, wins, unfinished)
    return {f"{name}/lengths": lengths, f"{name}/wins": wins, f"{name}/unfinished": unfinished}


@hot
def _seat(turns: Ints, lengths: Ints, wins: Ints, unfinished: Ints) -> None:
    """Count games by length and by winner, and those that are stuck and capped."""
    players = np.uint64(len(wins))
    for game in range(np.uint64(len(turns)) // players):
        # With the seat in the low bits, the least number is the earliest seat's of the fastest.
        best = np.uint64(STUCK + 1) << SEAT_BITS
        for seat in range(players):
            best = min(best, np.uint64(turns[game * players + seat]) << SEAT_BITS | seat)
        length = best >> SEAT_BITS
        if length >= np.uint64(CAPPED):
            unfinished[np.uint64(STUCK) - length] += 1
        else:
            lengths[length] += 1
            wins[best - (length << SEAT_BITS)] += 1


def _turns_played(turns: Ints) -> Ints:
    """Each token's turns before its game ends: the seats after the winner have one fewer."""
    after_winner = np.arange(turns.shape[1]) > turns.argmin(axis=1, keepdims=True)
    return np.ravel(turns.min(axis=1, keepdims=True) - after_winner)
