"""Policy iteration for a stochastic game, started from value iteration.

Value iteration is quick but cannot tell when it has finished, so it only supplies a first policy.
Then the minimiser's best response is found, the maximiser improves on it, and so on until neither
can, as in Hoffman and Karp's method. Each policy is evaluated by the checked linear solver.
"""

import numpy as np
from scipy.sparse import csr_array

from ludochain.arrays import Flags, Floats, Ints
from ludochain.errors import PrecisionError
from ludochain.solve.best import kernels
from ludochain.solve.best.game import CHANCE, MAXIMISER, MINIMISER, StochasticGame
from ludochain.solve.best.precise import PreciseGame
from ludochain.solve.linear import TOLERANCE, Solver
from ludochain.solve.system import EPSILON

MOST_SWEEPS = 500
REFINEMENTS = 3
#: In roundings of a value: a residual that needs no correction, and a gain not worth a switch.
RESIDUAL, MARGIN = 8, 64


def rounding_of(game: StochasticGame, value: Floats) -> Floats:
    """One rounding of each value. A value below both 1 and the largest counts as the lesser."""
    size = np.abs(value)
    return np.asarray(game.epsilon * np.maximum(size, min(1, size.max())))


def iterate(game: StochasticGame) -> Floats:
    """The value of each node, up to rounding. Raises `Unbounded`, or `PrecisionError`."""
    value, policy = game.payoff.copy(), game.indptr[:-1].copy()
    probability, reward = (np.asarray(part, float) for part in (game.probability, game.reward))
    arrays = game.indptr, game.target, probability, reward, game.owner
    order = game.components(game.every_edge)
    kernels.sweep(*arrays, *order, value, policy, MOST_SWEEPS, 2 * EPSILON)
    policy = _made_proper(game, policy, game.every_edge)
    margin, tried = MARGIN, set()
    while True:
        value = _evaluated(game, policy, value)
        # Only rounding can bring a policy back, and a wider margin ends that.
        if (key := hash(policy.tobytes())) in tried:
            margin *= 4
        tried.add(key)
        for player in MINIMISER, MAXIMISER:
            better = _improved(game, policy, value, player, margin)
            if (better != policy).any():
                # A switch may close a loop that pays for ever. Only the minimiser gets to reply.
                free = MINIMISER if player == MAXIMISER else CHANCE
                policy = _made_proper(game, better, game.taken(better, free))
                break
        else:
            return value


def _improved(game: StochasticGame, policy: Ints, value: Floats, player: int, margin: int) -> Ints:
    own = game.owner == player
    if not own.any():
        return policy
    gain = game.picker * game.gains(value)[0]
    slack, best = margin * rounding_of(game, value), game.greatest(gain)
    switch = own.copy()
    switch[own] = best[own] > gain[policy[own]] + slack[own]
    if switch.any():
        return np.where(switch, game.first_of(gain == best[game.origin]), policy)
    if game.must_stop or game.must_end:
        return policy
    # No one choice gains. But a player who is behind may be able to stall for ever, for nothing.
    tied = gain >= (best - slack)[game.origin]
    if player == MINIMISER:
        tied &= game.taken(policy, free=MINIMISER)
    stalling = game.staying(tied & (player * value < -slack)[game.origin], keeper=player)
    if game.reward[stalling].any():
        looping = game.end_components(stalling)[0]
        if game.reward[looping].any() and not cancel(game, value, looping):
            raise PrecisionError("rounding hides the rewards of a loop.")
    return np.where(own & game.having(stalling), game.first_of(stalling), policy)


def cancel(game: StochasticGame, value: Floats, looping: Flags) -> bool:
    """Whether the rewards in these loops cancel, and are not just small beside the values."""
    earning = looping & (game.reward != 0)
    mean = (game.reward * np.where(game.picker == CHANCE, game.probability, 1))[earning]
    left_over = np.abs(game.gains(value)[0][looping]).max()
    return bool(mean.min() < 0 < mean.max() and left_over / np.abs(mean).min() <= TOLERANCE)


def ends_of(game: StochasticGame, taken: Flags) -> Flags:
    """The nodes after which these edges add nothing to the total."""
    if game.must_end:
        return game.terminal
    earning = game.having(taken & (game.reward != 0))
    return game.terminal | ~game.leading_to(game.terminal | earning, taken)


def _made_proper(game: StochasticGame, policy: Ints, allowed: Flags) -> Ints:
    """The policy, changed to other allowed edges wherever its rewards would go on for ever."""
    if game.must_stop:
        return policy
    taken = game.taken(policy)
    proper = game.leading_to(ends_of(game, taken), taken)
    if proper.all():
        return policy
    resting = game.staying(allowed & (game.reward == 0) & (not game.must_end))
    goal = proper | game.having(resting)
    if (lost := ~game.leading_to(goal, allowed)).any():
        raise game.unbounded(taken & lost[game.origin])
    onward = game.towards(game.moves_to(goal, allowed), allowed)
    return np.where(proper, policy, np.where(goal, game.first_of(resting), onward))


def _evaluated(game: StochasticGame, policy: Ints, guess: Floats) -> Floats:
    """The values under a proper policy. A guess that is good enough saves the linear solve."""
    taken = game.taken(policy)
    value, unknown = _known(game, taken, guess)
    if isinstance(game, PreciseGame):
        return game.evaluated(taken, value, unknown)
    edge, solver = np.where(game.owner == CHANCE, game.indptr[:-1], policy), None
    for _ in range(REFINEMENTS):
        gain, rounding = game.gains(value)
        allowed = RESIDUAL * rounding_of(game, value)[unknown] + rounding[edge[unknown]]
        if (np.abs(gain[edge[unknown]]) <= allowed).all():
            break
        if solver is None:
            order = game.components(taken)[1][::-1]
            unknown = order[np.isin(order, unknown)]
            solver = _solver(game, taken, unknown)
        value[unknown] += solver.totals(gain[edge[unknown]])
    return value


def _known(game: StochasticGame, taken: Flags, guess: Floats) -> tuple[Floats, Ints]:
    """The guess, made exact wherever only one total is possible, and the other nodes."""
    ends = game.terminal if game.must_stop else ends_of(game, taken)
    value, totals = guess.copy(), np.zeros(game.size, np.int32)
    totals[game.leading_to(game.having(taken & (game.reward != 0)), taken)] = 2
    certain = np.zeros(game.size)
    for payoff in np.unique(game.payoff[ends]):
        possible = game.leading_to(ends & (game.payoff == payoff), taken)
        certain[possible] = payoff
        totals += possible
    value[totals == 1] = certain[totals == 1]
    return value, np.flatnonzero(totals > 1)


def _solver(game: StochasticGame, taken: Flags, nodes: Ints) -> Solver:
    chance = np.where(game.picker == CHANCE, game.probability, 1.0)[taken]
    rows = csr_array((chance, (game.origin[taken], game.target[taken])), (game.size,) * 2)[nodes]
    outside = np.ones(game.size)
    outside[nodes] = 0
    return Solver(rows[:, nodes], rows @ outside)
