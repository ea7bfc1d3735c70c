"""Solve what can be solved of a game that is too large for a model, if its rules compile."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ludochain.engine.choice import Engine
from ludochain.errors import PrecisionError
from ludochain.model.model import Built
from ludochain.model.rules import Rules
from ludochain.model.unlisted import TooLarge, Unlisted

if TYPE_CHECKING:
    from ludochain.engine.program import Program


def with_length(
    game: Built,
    as_rules: Callable[[], Rules[Any]],
    running: Callable[[], AbstractContextManager[None]],
) -> Built:
    """The game with its mean length and winners, if only its transitions are too many."""
    if not isinstance(game, Unlisted) or not game.few_states or game.objective:
        return game

    def solve(program: "Program") -> Unlisted:
        from ludochain.solve.large.values import length_and_winners  # It needs numba.

        return replace(game, bounded=length_and_winners(program, program.rules.max_states))

    exact = "The mean length and the seats' chances are exact. The other answers are"
    try:
        with running():
            found = attempted(game, as_rules(), solve, exact)
    except PrecisionError:
        return game
    return found if found.bounded else game


def attempted(
    game: Unlisted, rules: Rules[Any], solve: "Callable[[Program], Unlisted]", exact: str
) -> Unlisted:
    """What `solve` makes of the compiled rules, or else the game with the reason why not.

    `exact` begins the note, and says what was solved.
    """
    engine = Engine(rules, "solved")
    try:
        solved = engine.attempt(solve, in_use=True)
    except TooLarge as error:
        return replace(game, reason=error.reason, few_states=error.few_states)
    if solved is None:
        needs = f"Larger games are solved only if they are compiled. {engine.obstacle or ''}"
        return replace(game, reason=f"{game.reason} {needs.strip()}")
    template = exact + " simulated only, because {reason}"
    return replace(solved, template=template, engine=engine.note())
