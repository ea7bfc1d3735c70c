"""The exact quantities of a game that is solved without a model, by `solve/large/`."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ludochain.analysis.choices import CHOICES
from ludochain.analysis.ending import LENGTH, SEATS
from ludochain.analysis.quantity import Exact, General, Section
from ludochain.analysis.structure import CLASSES
from ludochain.analysis.subject import seat_keys

if TYPE_CHECKING:
    from ludochain.analysis.solution import Solution


def _solved(name: str) -> "Callable[[Solution], float | None]":
    return lambda s: float(s.solved[name]) if name in s.solved else None


def _value(s: "Solution") -> Exact | None:
    if (value := _solved("value")(s)) is None or not s.objective:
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
        CHOICES.restated("summary", "value", "If every seat plays best.", _value),
        LENGTH.restated(
            "summary", "mean_length", "If there are no choices.", _solved("mean_length")
        ),
        SEATS.restated("by_seat", "win_probability", "Likewise.", _wins),
        CLASSES.restated("summary", "states", "Those that the start leads to.", _solved("states")),
        LENGTH.restated(
            "summary",
            "error_bound",
            "For these values, relative to the larger of their size and 1.",
            _solved("error_bound"),
        ),
    ],
)
