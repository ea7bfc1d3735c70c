"""The figures that only this kind has."""

from ludochain.figures.catalogue import Draw, figure


@figure
def game_length() -> Draw:
    from ludochain.games.rummikub.figures import game_length

    return game_length


@figure
def players_left() -> Draw:
    from ludochain.games.rummikub.figures import players_left

    return players_left


@figure
def first_winner() -> Draw:
    from ludochain.games.rummikub.figures import first_winner

    return first_winner


@figure
def dealt_hand() -> Draw:
    from ludochain.games.rummikub.figures import dealt_hand

    return dealt_hand


@figure
def switches() -> Draw:
    from ludochain.games.rummikub.figures import switches

    return switches
