"""The figures that only a race has."""

from ludochain.figures.catalogue import Draw, Figure
from ludochain.fingerprint import stage


@stage
def _functions() -> list[Draw]:
    from ludochain.games.race.figures import boards, jumps, squares

    return [
        boards.board,
        boards.board_by_turn,
        boards.board_animation,
        squares.landings,
        squares.turns_to_finish,
        squares.first_roll,
        jumps.added_jumps,
        jumps.jump_effects,
    ]


board = Figure("board", _functions)
board_by_turn = Figure("board-by-turn", _functions)
board_animation = Figure("board-animation", _functions)
landings = Figure("landings", _functions)
turns_to_finish = Figure("turns-to-finish", _functions)
first_roll = Figure("first-roll", _functions)
added_jumps = Figure("added-jumps", _functions)
jump_effects = Figure("jump-effects", _functions)
