"""The value of a stochastic game, a policy that attains it, and a proof of how near both are.

The proof needs no trust in how the values v were found. It exhibits an error e for each node such
that, with the minimiser's policy fixed, no edge raises v + e on average, and with the maximiser's
fixed none lowers v − e. So neither player can get past those by leaving the policy, except by
stalling for ever, which `_policy` rules out.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ludochain.arrays import Flags, Floats, Ints
from ludochain.errors import PrecisionError
from ludochain.solve.best.game import CHANCE, MAXIMISER, MINIMISER, StochasticGame
from ludochain.solve.best.iteration import MARGIN, iterate, scale_of
from ludochain.solve.best.kernels import UNREACHED
from ludochain.solve.linear import TOLERANCE
from ludochain.solve.system import EPSILON

WIDENINGS = 8


@dataclass(frozen=True, eq=False)
class Optimum:
    #: Minus infinity where the maximiser, playing alone, cannot avoid losing without end.
    value: Floats
    policy: Ints
    #: The edges that are as good as the best, as far as can be told.
    tied: Flags
    #: On every value, and on that of the policy, relative to the larger of its size and 1.
    error_bound: float


def optimise(game: StochasticGame) -> Optimum:
    """Raises `Unbounded`, or `PrecisionError`."""
    endless = _endless(game)
    if not endless.any():
        return _optimum(game)
    kept = ~endless[game.origin] & ~endless[game.target]
    found = _optimum(replace(game.only(kept), owner=game.owner * ~endless))
    tied = endless[game.origin]
    tied[kept] = found.tied
    towards_an_end = game.towards(game.moves_to(game.terminal, game.every_edge), game.every_edge)
    policy = np.where(endless, towards_an_end, np.append(np.flatnonzero(kept), -1)[found.policy])
    return Optimum(np.where(endless, -np.inf, found.value), policy, tied, found.error_bound)


def _endless(game: StochasticGame) -> Flags:
    """The nodes from which, whatever is chosen, losses may go on for ever."""
    endless, live = np.zeros(game.size, np.bool_), game.every_edge
    if game.must_stop:
        return endless
    resting = game.staying((game.reward == 0) & (not game.must_end))
    ends = game.terminal | game.having(resting)
    while (lost := ~game.leading_to(ends, live) & ~endless).any():
        endless = game.leading_to(endless | lost, game.every_edge, game.owner != CHANCE)
        live = ~endless[game.origin]
    if endless.any():
        within, label = game.end_components(endless[game.origin])
        earning = np.isin(label, label[game.having(within & (game.reward > 0))])
        if earning.any():
            raise game.unbounded(within & earning[game.origin])
        if (game.owner == MINIMISER).any():
            raise game.unbounded(within & ~game.staying(game.reward == 0))
    return endless


def _optimum(game: StochasticGame) -> Optimum:
    value = iterate(game)
    gain = game.picker * game.gains(value)[0]
    regret = game.greatest(gain)[game.origin] - gain
    found = _proven(game, value, regret, regret <= (MARGIN * scale_of(value))[game.origin])
    # Now that the error is known, so are the ties. A new policy needs a proof of its own.
    tied = found.tied | (regret <= found.error_bound * np.abs(value).clip(1)[game.origin])
    if (tied != found.tied).any():
        with suppress(PrecisionError):
            return _proven(game, value, regret, tied)
    return found


def _proven(game: StochasticGame, value: Floats, regret: Floats, tied: Flags) -> Optimum:
    """Edges that are nearly as good as the best get an error. The rest must lose more than that."""
    near = tied
    for _ in range(WIDENINGS):
        within, label = game.end_components(near)
        if game.reward[within].any():
            raise game.unbounded(within)
        level = _levelled(value, label, game.having(within))
        if not game.must_end:
            level[game.having(within) & (np.abs(level) <= MARGIN * scale_of(value))] = 0
        policy = _policy(game, level, tied, near, game.having(within))
        gain, rounding = game.gains(level)
        excess = np.where(game.taken(policy), np.abs(gain), game.picker * gain) + rounding
        error = _error(game, excess, near, within, label, EPSILON * scale_of(value))
        growth, rounding = replace(game, reward=excess).gains(error)
        failed = growth + rounding > 0
        if not failed.any():
            # Writing a value down rounds it once more.
            bound = float((error / np.abs(level).clip(1)).max()) + EPSILON
            if bound <= TOLERANCE:
                return Optimum(level, policy, tied, bound)
        if not (failed & ~near).any():
            break
        near = near | failed | (regret <= 4 * error[game.target])
    raise _unproven(game)


def _levelled(value: Floats, label: Ints, among: Flags) -> Floats:
    """The nodes of an end component without rewards share a value, which rounding hides."""
    highest = np.full(len(value), -np.inf)
    np.maximum.at(highest, label[among], value[among])
    return np.where(among, highest[label], value)


def _policy(game: StochasticGame, value: Floats, tied: Flags, near: Flags, looping: Flags) -> Ints:
    """The first tied edge among those that reach an end in the fewest moves.

    A player who is behind would gladly loop for ever, so the other counts on no help from them.
    Where no end can be reached, the way leads to a loop with nothing left to gain.
    """
    stalling = looping & (game.owner * value < 0) & (not game.must_end)
    live = np.where(stalling[game.origin], near, tied)
    rank = game.moves_to(game.terminal, live, stalling)
    policy = game.towards(rank, tied)
    if (endless := rank == UNREACHED).any():
        resting = looping & (value == 0) & (not game.must_end)
        rank = game.moves_to(~endless | resting, live, stalling)
        if (rank == UNREACHED).any():
            raise _unproven(game)
        policy[endless] = game.towards(rank, tied)[endless]
    return policy


def _error(
    game: StochasticGame, excess: Floats, near: Flags, within: Flags, label: Ints, unit: Floats
) -> Floats:
    """The most that the excess can add up to over near edges, with a margin for the check."""
    inexact = game.leading_to(game.having(near & (excess > 0)), near)
    margin = (inexact * unit / 8)[game.origin] * ~within
    worst = replace(
        game,
        reward=1.125 * excess.clip(0) + margin,
        owner=np.abs(game.owner) * np.int8(MAXIMISER),
        payoff=np.zeros(game.size),
        must_end=False,
    )
    return _levelled(iterate(worst.only(near)), label, game.having(within))


def _unproven(game: StochasticGame) -> PrecisionError:
    return PrecisionError(
        f"the error of best play could not be bounded below {TOLERANCE:g} on these "
        f"{game.states.sum():,} states: choices that tie can make the game last too long."
    )
