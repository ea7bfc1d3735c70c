"""The exact quantities of a game that is solved without a model, by `solve/large/`."""

from typing import TYPE_CHECKING

from ludochain.analysis.quantity import Exact, General, Quantity, Section
from ludochain.analysis.subject import seat_keys

if TYPE_CHECKING:
    from ludochain.analysis.solution import Solution


def _told(s: "Solution", name: str) -> float | None:
    return float(s.solved[name]) if name in s.solved else None


def _value(s: "Solution") -> Exact | None:
    if (value := _told(s, "value")) is None or not s.objective:
        return None
    # One game's result lies between 0 and 1 if it is a win, which bounds its deviation.
    return Exact(value) if s.objective.event else Exact(value, abs(value * (1 - value)) ** 0.5)


def _wins(s: "Solution") -> Exact | None:
    wins = s.solved.get("win_probability")
    return None if wins is None else Exact(wins, **seat_keys(len(wins)))


LARGE: General = Section(
    "A [large game](large-games.md), which is solved without a model",
    lambda s: s.solved,
    [
        Quantity(
            "summary", "value", "value", "number", "If every seat plays best.", _value,
        ),
        Quantity(
            "summary", "mean_length", "mean length", "length", "If there are no choices.",
            lambda s: _told(s, "mean_length"),
        ),
        Quantity(
            "by_seat", "win_probability", "chance of winning", "probability", "Likewise.", _wins,
        ),
        Quantity(
            "summary", "states", "states", "number", "Those that the start leads to.",
            lambda s: _told(s, "states"),
        ),
        Quantity(
            "summary", "error_bound", "bound on the solver's error", "number",
            "For these values, relative to the larger of their size and 1.",
            lambda s: _told(s, "error_bound"),
        ),
    ],
)  # fmt: skip
