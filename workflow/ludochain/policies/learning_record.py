"""What was measured of a policy while it was learned. It can be read without the network."""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Floats, Ints

#: In place of a policy's name: the learned policy as it was in the end.
FINAL_SELF = "final self"
#: A difference counts if it is so many standard errors.
CLEAR = 3.5
#: A rise over the second half of learning counts if it is this share of the value, or if that is
#: less, of what the policy gains over random play.
MATERIAL = 0.01


class Score(NamedTuple):
    """The objective's value for the team that plays one way in a match, as a mean over teams."""

    value: float
    stderr: float
    games: int

    def less(self, other: "Score") -> "Score":
        stderr = float(np.hypot(self.stderr, other.stderr))
        return Score(self.value - other.value, stderr, min(self.games, other.games))


class LearningRecord(NamedTuple):
    #: The moves after which each checkpoint was taken, and the policies that it met. The first of
    #: those is random play, and the last is the `FINAL_SELF`.
    moves: Ints
    against: Array
    #: A `Score` for each checkpoint and opponent; and for each opponent, against its own kind.
    scores: Floats
    baselines: Floats
    #: The `Score` of the challenger against the finished policy.
    challenger: Floats
    #: 1 if a greater value is better, and else -1.
    sign: int
    #: Some games in which every seat played the finished policy, as `sampling/positions.py` has
    #: them, with the network's chances for the teams in the mover's order. They may be empty.
    game: Ints
    turn: Ints
    chances: Floats
    #: The written policies that could not be played against.
    left_out: Array = np.empty(0, str)

    def advantage(self, opponent: int, checkpoint: int = -1) -> Score:
        """How much better the policy did than this opponent does in its place."""
        return self._gain(self.scores[checkpoint, opponent], self.baselines[opponent])

    @property
    def challenger_gain(self) -> Score:
        return self._gain(self.challenger, self.baselines[-1])

    @property
    def late_rise(self) -> Score:
        """How much better the finished policy is than the last checkpoint before it."""
        return self._gain(self.baselines[-1], self.scores[max(0, len(self.moves) - 2), -1])

    def _gain(self, one: Floats, other: Floats) -> Score:
        gain = Score(*one).less(Score(*other))
        return gain._replace(value=self.sign * gain.value + 0)

    def loses_to(self, opponent: int) -> bool:
        gain = self.advantage(opponent)
        rounding = 1e-9 * abs(float(self.baselines[opponent, 0]))
        return bool(-gain.value > CLEAR * gain.stderr + rounding)

    @property
    def is_still_rising(self) -> bool:
        over_random, size = abs(self.advantage(0).value), abs(self.baselines[-1, 0]) or np.inf
        rise = self.late_rise
        return bool(rise.value > max(CLEAR * rise.stderr, MATERIAL * min(size, over_random)))
