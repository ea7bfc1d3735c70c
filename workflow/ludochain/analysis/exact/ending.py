"""The exact answers of a game that can end: how long it lasts, and where it goes on the way."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ludochain.analysis.quantity import Exact
from ludochain.arrays import Array, Floats, Ints
from ludochain.model import transient
from ludochain.solve import rational
from ludochain.solve.absorbing import Absorbing
from ludochain.solve.entropy import Entropy
from ludochain.solve.independent import Independent
from ludochain.solve.shortest import Shortest
from ludochain.solve.turns import Lengths, Turns
from ludochain.solve.whole_turns import WholeTurns, whole_turns

if TYPE_CHECKING:
    from ludochain.analysis.exact.analysis import Analysis

MOST_NAMED = 10
MOST_TRANSIENT_STATES = 100_000
EXACT_VISIT_STATES = 500


class ExactEnding:
    def __init__(self, analysis: "Analysis") -> None:
        self.analysis, self.model, self.note = analysis, analysis.model, analysis.note
        self.absorbing = analysis.absorbing

    @property
    def game(self) -> Absorbing | Independent:
        return self.analysis.game

    def table_of(self, players: int) -> Absorbing | Independent:
        if players == self.model.seats:
            return self.absorbing
        return Independent(self.absorbing, self._tabulated[0], players)

    @cached_property
    def tables(self) -> list[Absorbing | Independent]:
        """The game for each number of players whose seats' chances are given."""
        tables = [self.table_of(players) for players in self.model.table_sizes]
        if isinstance(tables[0], Independent) and not tables[0].complete:
            self.note("seats", "Answers for several players need the whole distribution of length.")
        return tables

    @cached_property
    def _small_transient(self) -> Ints | None:
        """The transient states that a game can reach, if they are few enough for fractions."""
        game = self.absorbing
        states = game.transient[game.classes.reachable[game.transient]]
        if rational.affordable(self.model, states):
            return states
        self.note(
            "fraction", f"There are no exact fractions: {rational.obstacle(self.model, states)}."
        )
        return None

    def with_fraction(
        self, value: float, amounts: Array | None, sd: float | Callable[[], float] = np.nan
    ) -> Exact:
        """A value that is the expected sum of these whole amounts, as a fraction if affordable."""
        if self.game is not self.absorbing or self._small_transient is None or amounts is None:
            return Exact(value, sd)
        fraction = rational.expected_total(self.model, self._small_transient, amounts)
        return Exact(float(fraction), sd, fraction=fraction)

    @cached_property
    def finish_probability(self) -> Exact:
        if self.game.certain:
            return Exact(1.0, fraction=Fraction(1))
        self._note_traps()
        finishes = self.model.terminal[self.model.target]
        found = self.with_fraction(self.game.finish_probability, finishes)
        if not isinstance(found.fraction, Fraction):
            return found
        # A game that begins in a finish takes no transition into one.
        initial = rational.initial_chances(self.model)
        exact = found.fraction + sum(p for s, p in initial.items() if self.model.terminal[s])
        return Exact(float(exact), fraction=exact)

    def _note_traps(self) -> None:
        stuck, chance = np.flatnonzero(self.model.classes.stuck), self.game.finish_probability
        named = ", ".join(self.model.names(stuck[:MOST_NAMED]))
        if len(stuck) > MOST_NAMED:
            named += f" and {len(stuck) - MOST_NAMED:,} more states"
        shown = f"{chance:.3g}" if chance < 0.9995 else "just under 1"
        trial = self.analysis.trial
        self.note("traps", f"The {trial} finishes with chance {shown}; otherwise stuck on {named}.")

    @cached_property
    def mean_length(self) -> Exact:
        turns = self.model.ends_turn if self.game.certain and self.model.players == 1 else None
        return self.with_fraction(self.game.mean_length, turns, lambda: self.game.sd_length)

    @property
    def mean_length_if_finished(self) -> Exact:
        if self.game.certain:
            return Exact(self.mean_length.value, self.mean_length.sd)
        return Exact(self.game.mean_length_if_finished)

    @cached_property
    def shortest(self) -> Shortest:
        return Shortest(self.model)

    @property
    def min_length(self) -> float:
        return float(np.ceil(self.shortest.length / self.model.seats))

    @cached_property
    def whole_turns(self) -> WholeTurns | None:
        return whole_turns(self.model)

    @cached_property
    def turns(self) -> Turns:
        return Turns(self.whole_turns.model if self.whole_turns else self.model)

    @cached_property
    def _tabulated(self) -> tuple[Lengths | None, Floats]:
        """The distribution of `absorbing`'s length, and the entropy after each round."""
        model, turns, positions = self.turns.model, self.turns, self.analysis.positions()
        if turns.affordable < self.shortest.length < np.inf:
            return None, np.empty(0)
        if self.whole_turns and positions is not None:
            positions = positions[self.whole_turns.kept]
        entropy = Entropy(model.terminal, model.seats, positions)
        lengths = turns.lengths(watch=entropy.watch if self.analysis.tabulates_entropy else None)
        return lengths.in_rounds(model.seats), np.array(entropy.by_round)

    @property
    def entropy(self) -> Floats:
        return self._tabulated[1]

    @cached_property
    def lengths(self) -> Lengths | None:
        """The distribution of the game's length, unless the work limit ends before any game can."""
        found = self.game.lengths if isinstance(self.game, Independent) else self._tabulated[0]
        if found is None or not found.complete:
            reach = "is not tabulated" if found is None else f"stops at turn {found.turn[-1]:,}"
            self.note(
                "distribution",
                f"The distribution of length {reach}: its work limit is {transient.MOST_STEPS:,} "
                f"turns, or {transient.MOST_WORK:,} transitions × turns. What needs more is "
                "left out.",
            )
        return found

    def endings(self) -> Exact | None:
        terminal = np.flatnonzero(self.model.terminal)
        if not self.analysis.few_endings(len(terminal)):
            return None
        return Exact(self.absorbing.absorption[terminal], **self.analysis.states(terminal))

    @cached_property
    def transient_states(self) -> dict[str, Any]:
        """The keys of `by_transient_state`."""
        states = self.absorbing.transient[self.analysis.structure.counted[self.absorbing.transient]]
        if len(states) > MOST_TRANSIENT_STATES:
            most = MOST_TRANSIENT_STATES
            self.note("transient_states", f"Only the {most:,} most visited states are listed.")
            busiest = np.argsort(-self.absorbing.visits[states], kind="stable")[:most]
            states = states[np.sort(busiest)]
        return self.analysis.states(states)

    def by_transient_state(self, values: Floats, sd: Floats | None = None) -> Exact:
        keys = self.transient_states
        return Exact(values[keys["state"]], np.nan if sd is None else sd[keys["state"]], **keys)

    def visits(self) -> Exact:
        """A state's visits have the variance v(2n − 1 − v), where n is those from the state itself.
        In a large model, n is bounded by the steps that are left from there."""
        game, size = self.absorbing, self.model.size
        if size <= EXACT_VISIT_STATES:
            own = game.totals(np.eye(size)).diagonal()
        else:
            own = game.turns_left if self.model.ends_turn.all() else game.totals(np.ones(size))
        sd = np.sqrt(game.visits) * np.sqrt((2 * own - 1 - game.visits).clip(0))
        return self.by_transient_state(game.visits, sd)
