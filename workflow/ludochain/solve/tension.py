"""The exact means of how the lead moves in a game, in the terms of `standings.py`."""

from dataclasses import replace
from itertools import chain, islice
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, diags_array, eye_array, kron

from ludochain.arrays import Array, Flags, Floats, Ints
from ludochain.model.endings import Win
from ludochain.model.model import Model
from ludochain.model.payoffs import NO_ENDING
from ludochain.solve.absorbing import Absorbing
from ludochain.solve.linear import Solver
from ludochain.solve.standings import Standings
from ludochain.solve.turns import Turns

#: The favourite is followed from round to round while at least this share of games goes on.
FEW_GOING = 0.01

Found = TypeVar("Found")


class Measures(NamedTuple, Generic[Found]):
    lead_changes: Found
    comeback_probability: Found
    undecided_turns: Found


class Tension:
    def __init__(self, game: Absorbing) -> None:
        """Of a model whose states hold all the players."""
        self.game, self.model, self.standings = game, game.model, Standings.of(game)
        model, self.closed = game.model, game.classes.closed
        #: Whether each transition leads to a position. No chance moves once a trap is entered.
        self.passes: Flags = model.ends_turn | self.closed[model.target]
        self.within, self.passing = (
            model.matrix_of(model.probability * flags * ~self.closed[model.origin])
            for flags in (~self.passes, self.passes)
        )

    def measures(self) -> Measures[float]:
        return Measures(self._lead_changes(), self._comeback(), self._undecided_turns())

    def _lead_changes(self) -> float:
        """Over all rounds that begin with a favourite, the chance that the next one is another.

        Arrays are by state, the seat that is to move, and team, with the teams in their own order.
        """
        teams, seats = self.model.teams, self.model.seats
        places = [np.argsort(teams.seen_from(seat)) for seat in range(seats)]
        by_seat = [self.standings.favourite[:, s % teams.views, places[s]] for s in range(seats)]
        favourite = np.stack(by_seat, axis=1)
        favourite[~self.closed, 1:] = False  # It is not read within a round.
        has_one = np.asarray(favourite.any(axis=2))
        next_seat = (np.arange(seats) + 1) % seats
        overtaken = self._until(has_one, has_one[:, :, None] & ~favourite, next_seat)
        return float(self._rounds_begun() @ (overtaken * favourite)[:, 0].sum(axis=1))

    def _rounds_begun(self) -> Floats:
        """How often a round begins in each state."""
        model = self.model
        last_seats = self.game.taken_by(model.seats - 1) * self.passes
        return np.bincount(model.target, last_seats, model.size) + model.initial_vector()

    def _comeback(self) -> float:
        """Whoever first falls far behind goes on to win with the chance that they then have."""
        chances, behind = self.standings.chances, self.standings.far_behind
        by_place = self.model.size, -1
        later = self._until(
            behind.reshape(by_place),
            (chances * behind).reshape(*by_place, 1),
            self.model.teams.places_after_a_turn(),
        ).reshape(chances.shape)
        return float(np.where(behind, chances, later)[self.model.start, 0].sum())

    def _undecided_turns(self) -> float:
        start, decided, views = self.model.start, self.standings.decided, self.model.teams.views
        if decided[start, 0]:
            return 0.0
        next_view, nothing = (np.arange(views) + 1) % views, np.zeros((*decided.shape, 1))
        return float(self._until(decided, nothing, next_view, per_turn=1)[start, 0, 0])

    def _until(self, stop: Flags, payoffs: Array, later: ArrayLike, per_turn: float = 0) -> Floats:
        """The mean payoffs at the next position that is a `stop`, plus so much for each turn.

        `stop` is by state and column, such as a seat. When the turn passes, a column becomes the
        one that `later` gives. `payoffs` and the result have a third axis, for several at once.
        """
        columns = stop.shape[1]
        onward = kron(self.passing, csr_array(np.eye(columns)[np.asarray(later)]), "csr")
        stops = (stop | self.closed[:, None]).ravel().astype(np.float64)
        # Without a format, `kron` would store the zeros of each block.
        inside = kron(self.within, eye_array(columns), "csr") + onward @ diags_array(1 - stops)
        inside.eliminate_zeros()
        value = onward @ (stops[:, None] * payoffs.reshape(len(stops), -1) + per_turn)
        exits = onward @ stops
        del onward  # The solver needs the room.
        # Only what can be entered without stopping needs a solve, and that is often little.
        entered = np.flatnonzero(np.bincount(inside.indices, minlength=len(stops)))
        if len(entered) and value[entered].any():
            inside = inside[:, entered]
            solver = Solver(inside[entered], exits[entered])
            value += inside @ solver.totals(value[entered])
        return np.asarray(value).reshape(payoffs.shape)

    def favourite_by_round(self, turns: Turns) -> Floats:
        """After 0, 1, 2… rounds, the favourite's mean chance of winning in the games that go on.

        The list stops when few of them do, or at the work limit of `turns`.
        """
        playing = (~self.closed).astype(np.float64)
        chance, found = playing * self.standings.chances[:, 0].max(axis=1), []
        distributions = chain.from_iterable(turns.blocks())
        for now in islice(distributions, 0, turns.affordable, self.model.seats):
            if (going := now @ playing) < FEW_GOING:
                break
            found.append(now @ chance / going)
        return np.array(found)


def joint_transitions(lone: Model) -> int:
    """How many transitions `joint_model` would have."""
    playing = lone.classes.reachable & ~lone.terminal
    return int(int(playing[lone.origin].sum()) * int(playing.sum()) ** (lone.players - 1))


def joint_model(lone: Model) -> Model:
    """Independent players in one state, whose digits are their own, the mover's first."""
    playing = lone.classes.reachable & ~lone.terminal
    digit: Ints = np.cumsum(playing) - 1
    base, players = int(playing.sum()), lone.players
    place, won = base ** (players - 1), base**players
    own, others = np.divmod(np.arange(joint_transitions(lone)), place)
    own = np.flatnonzero(playing[lone.origin])[own]
    origin = digit[lone.origin[own]] * place + others
    order = np.argsort(origin, kind="stable")
    own, others = own[order], others[order]
    after, finishes = digit[lone.target[own]], lone.terminal[lone.target[own]]
    # A trapped token's turn might never end, and must not hold up the others.
    passes = lone.ends_turn[own] | lone.classes.closed[lone.target[own]]
    target = np.where(passes, others * base + after, after * place + others)
    return replace(
        lone,
        indptr=np.append(0, np.cumsum(np.bincount(origin, minlength=won + 1))),
        target=np.where(finishes, won, target).astype(np.int32),
        probability=lone.probability[own],
        weight=lone.weight[own],
        ends_turn=passes,
        states=np.arange(won + 1),
        ending=np.append(np.full(won, NO_ENDING), 0),
        endings=(Win(),),
        choice=np.zeros(won + 1, np.bool_),
        start=sum(int(digit[lone.start]) * base**seat for seat in range(players)),
        independent=False,
        events={},
        labels={},
        name=str,
    )
