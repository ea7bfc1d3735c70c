"""The figures that only Rummikub has."""

from ludochain.figures.catalogue import Draw, Figure
from ludochain.fingerprint import stage


@stage
def _functions() -> list[Draw]:
    from ludochain.games.rummikub import figures

    return [
        figures.game_length,
        figures.players_left,
        figures.first_winner,
        figures.dealt_hand,
        figures.switches,
    ]


game_length = Figure("game-length", _functions)
players_left = Figure("players-left", _functions)
first_winner = Figure("first-winner", _functions)
dealt_hand = Figure("dealt-hand", _functions)
switches = Figure("switches", _functions)
