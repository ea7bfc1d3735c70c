"""The figures that only Monopoly has."""

from ludochain.figures.catalogue import Draw, Figure
from ludochain.fingerprint import stage


@stage
def _functions() -> list[Draw]:
    from ludochain.games.monopoly import figures

    return [
        figures.shares_by_square,
        figures.shares_by_rank,
        figures.runs,
        figures.state_shares,
        figures.moves,
        figures.missing_cards,
        figures.real_decks,
        figures.payback,
    ]


shares_by_square = Figure("shares-by-square", _functions)
shares_by_rank = Figure("shares-by-rank", _functions)
runs = Figure("runs", _functions)
state_shares = Figure("state-shares", _functions)
moves = Figure("moves", _functions)
missing_cards = Figure("missing-cards", _functions)
real_decks = Figure("real-decks", _functions)
payback = Figure("payback", _functions)
