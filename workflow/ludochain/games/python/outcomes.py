"""What a user's `step` may yield in place of a plain next state."""

from collections.abc import Hashable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Again:
    """The game goes to this state, and the same player moves again within the turn."""

    state: Hashable


@dataclass(frozen=True, slots=True)
class Win:
    """The game ends. The mover wins, or else the player who sits so many seats `after` them."""

    after: int = 0


@dataclass(frozen=True, slots=True)
class Draw:
    """The game ends in a draw."""
