"""Learn to play a game, and measure how well that went."""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.compiler.obstacle import Obstacle
from ludochain.engine.dynamic_program import Outgrown
from ludochain.engine.program import Program
from ludochain.errors import InputError, LudochainError
from ludochain.learning.cost import cost_of
from ludochain.learning.effort import MOST_MOVES, MOVES_A_STATE, Effort
from ludochain.learning.games import SECOND_NETWORK, Arena
from ludochain.learning.matches import Matches
from ludochain.learning.positions import positions_in
from ludochain.learning.probe import Probe
from ludochain.learning.reach import least_states
from ludochain.learning.training import Training
from ludochain.model.capacity import Progress
from ludochain.network.network import Network
from ludochain.network.threads import ValuingThreads
from ludochain.policies.built_in import RANDOM
from ludochain.policies.learning_record import FINAL_SELF, LearningRecord, Score
from ludochain.policies.protocol import UNIFORM

#: The shares of the moves after which the policy is put aside, to play matches later.
CHECKPOINTS = 1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1
#: Random games may be unlike good ones, so after this share the cost is estimated again.
PILOT = 1 / 100
#: A game may well have so many times the states that random games suggest.
UNSEEN = 20
#: Of the games whose every position is kept.
FEWEST_GAMES, MOST_GAMES = 200, 2_000


class Trained(NamedTuple):
    network: Network
    #: Whether it is quicker to open a move at its start than at its first choice.
    opens_whole: bool
    record: LearningRecord


def learn(
    threads: ValuingThreads, probe: Probe, seed: int, moves: int | None, listed: int | None
) -> Trained:
    """For so many `moves` or else the default, which depends on the `listed` states if any are.

    Raises `LudochainError` if random play turns out to be better.
    """
    program, progress = threads.program, Progress()
    states = listed or UNSEEN * least_states(program, MOST_MOVES / MOVES_A_STATE / UNSEEN)
    effort = Effort.of(cost_of(program, probe.visits.state), moves, states, probe.game_moves)
    training = Training(threads, probe, seed, effort)
    _train(training, PILOT * effort.moves, progress)
    cost = cost_of(program, training.latest_states)
    effort = training.effort = Effort.of(cost, moves, states, probe.game_moves)
    checkpoints = dict[int, Network]()
    for share in CHECKPOINTS:
        _train(training, share * effort.moves, progress)
        checkpoints[training.moves] = training.fitting.average
    matches = Matches(threads, [*checkpoints.values()], effort.match_outcomes, probe.cap, seed)
    columns = _against_each_opponent(matches, program, progress)
    challenger = training.challenger()
    challenger.effort = effort._replace(moves=effort.challenger_moves)
    _train(challenger, effort.challenger_moves, progress)
    of_challenger = matches.of_challenger(challenger.fitting.average)
    scores, opens_whole = np.array([*columns.values()]).swapaxes(0, 1), cost.whole_move < cost.move
    record = LearningRecord(
        np.array([*checkpoints]),
        np.array([*columns]),
        scores[:-1],
        scores[-1],
        np.array(of_challenger),
        threads.objective.sign,
        *_positions(training, of_challenger.games, opens_whole),
    )
    if record.loses_to(0):
        raise LudochainError(
            f"learning failed. After {training.moves:,} moves the policy has the value "
            f"{scores[-2, 0, 0]:.4g}, which is worse than random play's {scores[-1, 0, 0]:.4g}. "
            f'Try more moves or another seed, as in "learning: {{moves: {10 * effort.moves}, '
            f'seed: {seed + 1}}}".'
        )
    return Trained(matches.final, bool(opens_whole), record)


def _train(training: Training, moves: float, progress: Progress) -> None:
    who = "The learner" if training.rival is None else "A challenger to the learned policy"
    while training.moves < moves:
        training.play_round()
        progress(f"{who} has played {training.moves:,} of {training.effort.moves:,} moves.")


def _against_each_opponent(
    matches: Matches, program: Program, progress: Progress
) -> dict[str, list[Score]]:
    """Each checkpoint's score, and then the opponent's baseline."""
    written = {name: number for number, name in enumerate(program.policies, 1)}
    written.pop(RANDOM.name, None)
    found = {}
    for name, opponent in ({RANDOM.name: UNIFORM} | written | {FINAL_SELF: SECOND_NETWORK}).items():
        progress(f"The policy is learned, and is measured against {name}.")
        try:
            found[name] = [*matches.scores(opponent), matches.baseline(opponent)]
        except (InputError, Obstacle) as error:
            # A written policy that fails is only left out. If a seat uses it, that will say why.
            if name not in written or isinstance(error, Outgrown):
                raise
    return found


def _positions(training: Training, affordable: int, whole: bool) -> tuple[Ints, Ints, Floats]:
    """There are none unless the network's values are the chances of several teams."""
    threads, network = training.threads, training.fitting.average
    if threads.teams.count == 1 or not network.has_softmax or threads.stakes.discount < 1:
        return np.empty(0, np.int64), np.empty(0, np.int64), np.empty((0, threads.teams.count))
    boards = min(MOST_GAMES, max(FEWEST_GAMES, affordable))
    return positions_in(Arena(threads, training.random, boards, training.probe.cap), network, whole)
