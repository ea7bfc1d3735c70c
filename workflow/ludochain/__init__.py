"""Exact and Monte Carlo analysis of games of chance."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ludochain.api import analyse, simulate
    from ludochain.errors import InputError, LudochainError
    from ludochain.games.python.outcomes import Again, Draw, Win
    from ludochain.tables.results import Results, read_results

__all__ = [
    "Again",
    "Draw",
    "InputError",
    "LudochainError",
    "Results",
    "Win",
    "analyse",
    "read_results",
    "simulate",
]

# Imported on first use, since every job imports this package and few need pandas.
_HOMES = {
    "analyse": "api",
    "simulate": "api",
    "InputError": "errors",
    "LudochainError": "errors",
    "Again": "games.python.outcomes",
    "Draw": "games.python.outcomes",
    "Win": "games.python.outcomes",
    "Results": "tables.results",
    "read_results": "tables.results",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ludochain' has no attribute {name!r}")
    return getattr(import_module(f"ludochain.{_HOMES[name]}"), name)
