"""A rough estimate of how large a game is, from a few random walks through its rules."""

from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from math import inf
from random import Random
from typing import Any

from ludochain.errors import InputError
from ludochain.model.endings import Ending
from ludochain.model.rules import Call, Rules
from ludochain.model.unlisted import TooLarge

WALKS, OUTCOMES_A_WALK = 4, 800
#: One move is read no further than this.
MOST_OUTCOMES = 20_000


def seems_larger(rules: Rules[Any], transitions: int) -> bool:
    """Whether the game seems to have more. Any fault is left for a listing to meet in its order."""
    with suppress(InputError, TooLarge):
        return estimated_transitions(rules, enough=transitions) > transitions
    return False


def estimated_transitions(rules: Rules[Any], enough: float = inf) -> float:
    """The estimate is always the same for the same rules, and is usually too low.

    States that one walk alone has seen suggest others that none has, as in Chao's (1987) estimate
    of a number of species. The walks stop early if the states that they have seen are `enough`.
    """
    random, seen_by = Random(0), Counter[Hashable]()
    moves: dict[Hashable, tuple[list[Hashable], int]] = {}
    for _ in range(WALKS):
        state, seen, outcomes = rules.start(), set[Hashable](), 0
        while outcomes < OUTCOMES_A_WALK:
            if state not in moves:
                moves[state] = _opened(rules, state)
            onward, count = moves[state]
            seen.update(onward)
            outcomes += 1 + count
            state = random.choice(onward) if onward else rules.start()
        seen_by.update(seen)
        a_move = sum(count for _, count in moves.values()) / len(moves)
        if len(seen_by) * a_move > enough:
            break
    times = Counter(seen_by.values())
    states = 1 + len(seen_by) + times[1] * (times[1] - 1) / (2 * (times[2] + 1))
    return states * a_move


def _opened(rules: Rules[Any], state: Hashable) -> tuple[list[Hashable], int]:
    """The states that a move can lead to, endings aside, and the number of its outcomes."""
    onward, keys, count = dict[Hashable, None](), set[Hashable](), 0
    waiting = [Call(lambda: rules.step(state))]
    while waiting and count < MOST_OUTCOMES:
        for _, after, _, _ in waiting.pop().outcomes():
            count += 1
            if type(after) is not Call:
                onward[after] = None
            elif after.key is None or after.key not in keys:
                keys.add(after.key)
                waiting.append(after)
    return [each for each in onward if not isinstance(each, Ending)], count
