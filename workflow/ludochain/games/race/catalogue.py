"""The figures that only this kind has."""

from ludochain.figures.catalogue import Draw, figure


@figure
def board() -> Draw:
    from ludochain.games.race.figures.boards import board

    return board


@figure
def board_by_turn() -> Draw:
    from ludochain.games.race.figures.boards import board_by_turn

    return board_by_turn


@figure
def board_animation() -> Draw:
    from ludochain.games.race.figures.boards import board_animation

    return board_animation


@figure
def landings() -> Draw:
    from ludochain.games.race.figures.squares import landings

    return landings


@figure
def turns_to_finish() -> Draw:
    from ludochain.games.race.figures.squares import turns_to_finish

    return turns_to_finish


@figure
def first_roll() -> Draw:
    from ludochain.games.race.figures.squares import first_roll

    return first_roll


@figure
def added_jumps() -> Draw:
    from ludochain.games.race.figures.jumps import added_jumps

    return added_jumps


@figure
def jump_effects() -> Draw:
    from ludochain.games.race.figures.jumps import jump_effects

    return jump_effects
