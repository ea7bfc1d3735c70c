"""The buildings that add most rent for a budget, under the rule that a set is built evenly.

In a set, no street may be more than one building ahead of another. So a number of buildings leaves
only the choice of which streets are ahead, and the best are those that gain most. Choosing the
number for each set is a knapsack problem, solved exactly for every budget up to the one given.
"""

from collections.abc import Iterator

import numpy as np

from ludochain.games.monopoly.rents import Holding
from ludochain.games.monopoly.spec import Monopoly
from ludochain.tables.findings import Findings


def building_order(game: Monopoly, held: list[Holding], group: str) -> Iterator[Holding]:
    """A set's buildings, such that the first few are always the best so many."""
    # A street's first two holdings have no building.
    streets = [[h for h in held if h.square == place][2:] for place in game.groups[group]]
    for level in zip(*streets, strict=True):
        yield from sorted(level, key=lambda building: -building.gain)


def find_budget(
    game: Monopoly, held: list[Holding], rolls_per_turn: float, findings: Findings
) -> None:
    groups = game.build_on or [
        g for g, places in game.groups.items() if game.board[places[0]].house_cost
    ]
    if not groups:
        return
    orders = [list(building_order(game, held, group)) for group in groups]
    best, choices = np.zeros(game.budget + 1), []
    for order in orders:
        before, choice, gain = best.copy(), np.zeros(len(best), np.int64), 0.0
        for count, building in enumerate(order[: game.budget // order[0].outlay], start=1):
            spent, gain = count * building.outlay, gain + building.gain
            better = np.flatnonzero(before[:-spent] + gain > best[spent:]) + spent
            best[better], choice[better] = before[better - spent] + gain, count
        choices.append(choice)
    left, built = game.budget, dict.fromkeys((p for g in groups for p in game.groups[g]), 0)
    for order, choice in zip(orders[::-1], choices[::-1], strict=True):
        for building in order[: choice[left]]:
            built[building.square] += 1
            left -= building.outlay
    findings.exact("summary", "budget_spent", game.budget - left)
    findings.exact("summary", "budget_rent_per_turn", best[-1] * rolls_per_turn)
    names = [game.places[place] for place in built]
    findings.exact("by_square", "buildings", [*built.values()], square=[*built], name=names)
    worth = np.flatnonzero(np.diff(best, prepend=-1) > 0)
    findings.exact("by_budget", "added_rent_per_turn", best[worth] * rolls_per_turn, budget=worth)
