"""How to learn and for how long, and how much to spend on measuring what was learned."""

from typing import NamedTuple, Self

from ludochain.learning.cost import Cost

#: By default, self-play is to take about so long on one core. Measuring adds about two fifths.
SECONDS = 170
MOST_MOVES = 12_000_000
#: A game needs no more than the first, and the second for each of its states.
SMALL_GAME, MOVES_A_STATE = 100_000, 100
#: A move that is valued whole teaches about as much as so many that are valued from their choice.
WORTH_OF_WHOLE = 2.5
#: The fitting runs beside the playing, and may take this share of its time.
FITTING = 0.3
#: In a long game the targets are mostly the network's own values, and with many replays those can
#: diverge. In one of up to so many moves, they rest on how games really ended.
SHORT_GAME, MOST_REPLAYS_IF_SHORT, MOST_REPLAYS = 32, 24, 4
#: Where the moves are few, each is learned from more often, to make about so many examples.
FEWEST_EXAMPLES = 300_000
#: As shares of the self-play: a short match, and the challenger's learning.
A_MATCH, CHALLENGER = 1 / 120, 1 / 7
#: However little is learned, a match may take so many seconds.
SHORTEST_MATCH = 0.03


class Effort(NamedTuple):
    moves: int
    #: Whether a move is valued whole, or from its first choice.
    whole: bool
    #: How many times each move is learned from.
    replays: int
    #: How many outcomes the rules may yield in a short match.
    match_outcomes: int

    @classmethod
    def of(cls, cost: Cost, moves: int | None, states: float, game_moves: float) -> Self:
        """`moves` is what the user asked for, if anything. `game_moves` are a random game's."""
        whole = cost.whole_move + cost.example < WORTH_OF_WHOLE * (cost.move + cost.example)
        playing = cost.whole_move if whole else cost.move
        most_replays = MOST_REPLAYS_IF_SHORT if game_moves <= SHORT_GAME else MOST_REPLAYS
        replays = min(most_replays, max(1, int(FITTING * playing / cost.example)))
        each = playing + replays * cost.example
        if moves is None:
            enough = SMALL_GAME + MOVES_A_STATE * states
            moves = int(float(f"{min(SECONDS / each, enough, MOST_MOVES):.2g}"))
        replays = max(replays, min(most_replays, FEWEST_EXAMPLES // moves))
        match_seconds = max(SHORTEST_MATCH, A_MATCH * moves * each)
        return cls(moves, bool(whole), replays, int(match_seconds / cost.outcome))

    @property
    def challenger_moves(self) -> int:
        return int(CHALLENGER * self.moves)
