"""Answers as exact fractions, for small chains."""

from fractions import Fraction
from typing import Any

from flint import fmpq, fmpz_mat

from ludochain.arrays import Array, Ints
from ludochain.chains.chain import Chain
from ludochain.exact import limits


def affordable(chain: Chain, states: Ints) -> bool:
    return len(states) <= limits.FRACTION_STATES and not chain.rounded


def expected_total(chain: Chain, transient: Ints, values: Array) -> Fraction:
    """From the start, the expected sum of a whole number on moves, while among these states."""
    row_of = {state: row for row, state in enumerate(transient.tolist())}
    if chain.start not in row_of:
        return Fraction(0)
    system = [[0] * len(row_of) for _ in row_of]
    reward = [[0] for _ in row_of]
    for state, row in row_of.items():
        for move in chain.moves_from(state):
            weight = int(chain.weight[move])
            system[row][row] += weight
            reward[row][0] += weight * int(values[move])
            if (column := row_of.get(int(chain.target[move]))) is not None:
                system[row][column] -= weight
    return as_fraction(fmpz_mat(system).solve(fmpz_mat(reward))[row_of[chain.start], 0])


def as_fraction(value: Any) -> Fraction:
    exact = fmpq(value)
    return Fraction(int(exact.p), int(exact.q))
