"""The figures that only this kind has."""

from ludochain.figures.catalogue import Draw, figure


@figure
def shares_by_square() -> Draw:
    from ludochain.games.monopoly.figures import shares_by_square

    return shares_by_square


@figure
def shares_by_rank() -> Draw:
    from ludochain.games.monopoly.figures import shares_by_rank

    return shares_by_rank


@figure
def runs() -> Draw:
    from ludochain.games.monopoly.figures import runs

    return runs


@figure
def state_shares() -> Draw:
    from ludochain.games.monopoly.figures import state_shares

    return state_shares


@figure
def moves() -> Draw:
    from ludochain.games.monopoly.figures import moves

    return moves


@figure
def missing_cards() -> Draw:
    from ludochain.games.monopoly.figures import missing_cards

    return missing_cards


@figure
def real_decks() -> Draw:
    from ludochain.games.monopoly.figures import real_decks

    return real_decks


@figure
def payback() -> Draw:
    from ludochain.games.monopoly.figures import payback

    return payback
