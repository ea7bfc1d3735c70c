"""The kinds of game, by the name that a file gives under `kind`."""

from importlib import import_module
from typing import Any

from ludochain.games.game import Game

KINDS = {
    "race": "ludochain.games.race.spec:Race",
    "monopoly": "ludochain.games.monopoly.spec:Monopoly",
    "queue": "ludochain.games.queue.spec:Queue",
    "chain": "ludochain.games.matrix.spec:Matrix",
    "rummikub": "ludochain.games.rummikub.spec:Rummikub",
    "python": "ludochain.games.python.spec:PythonGame",
}


def kind_named(name: str) -> type[Game]:
    module, _, model = KINDS[name].partition(":")
    kind: type[Game] = getattr(import_module(module), model)
    return kind


def restore(rules: dict[str, Any]) -> Game:
    """The game whose `canonical` rules these are."""
    return kind_named(rules["kind"]).model_validate(rules)
