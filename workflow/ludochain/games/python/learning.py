"""The chain of a game in Python whose policy is learned."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from ludochain.engine import assembly
from ludochain.engine.choice import Engine
from ludochain.engine.comparison import compare_along_a_game
from ludochain.engine.program import Program
from ludochain.errors import InputError
from ludochain.fingerprint import digest
from ludochain.games.choosing_computation import ChoosingComputation
from ludochain.games.python.listing import Listing
from ludochain.games.python.spec import Learning, PythonGame
from ludochain.learning.learner import learn
from ludochain.learning.probe import probed
from ludochain.model.capacity import cores
from ludochain.model.explore import or_too_large
from ludochain.model.model import Built, Model
from ludochain.model.unlisted import TooLarge, Unlisted
from ludochain.network.model_choices import chosen_in
from ludochain.network.threads import Goal, ValuingThreads
from ludochain.policies.built_in import LEARNED, RANDOM, RESERVED
from ludochain.policies.learned import ByNetwork, LearnedSolution, Tabulated
from ludochain.policies.learning_record import LearningRecord
from ludochain.policies.listed import ListedSolution
from ludochain.policies.protocol import with_policy

Result = TypeVar("Result")

OUT_OF_REACH = (
    "Play is learned and the answers are simulated, since best play is out of reach: {reason}"
)
NOT_LISTED = "Play is learned. The answers are simulated only, because {reason}"
#: A program that asks about one game in several ways waits for it to be learned only once.
REMEMBERED = 4


class _Outcome(NamedTuple):
    policy: ByNetwork
    record: LearningRecord
    cautions: str


_remembered: dict[str, _Outcome] = {}


def learned_chain(
    game: PythonGame, computation: ChoosingComputation, out_of_reach: Unlisted | None
) -> Built:
    """`out_of_reach` is given if the game has already been found to be so."""
    if out_of_reach:
        unlisted = replace(out_of_reach, template=OUT_OF_REACH, awaits_learning=False)
        return _without_a_model(game, unlisted, _outcome_of_learning(game, computation, None))
    program, built = _compiled(game, lambda program: (program, _listed(program)))
    if isinstance(built, Unlisted):
        # Any best play is solved first, since that may be refused.
        unlisted = computation.choose_unlisted(replace(built, template=NOT_LISTED))
        return _without_a_model(game, unlisted, _outcome_of_learning(game, computation, None))
    objective = computation.objective_in(list(built.events), built.payoffs.has_winner)
    if not built.offers:
        idle = Tabulated(LEARNED.name, np.empty((1, 0), np.bool_))
        return ListedSolution(built, objective, with_policy(game.lineup, idle), {}).chain()
    outcome = _outcome_of_learning(game, computation, built)
    with game.running():
        threads = ValuingThreads(program, 1, outcome.policy.goal)
        policy = Tabulated(LEARNED.name, chosen_in(built, threads, outcome.policy.network))
    try:
        chain = ListedSolution(built, objective, with_policy(game.lineup, policy), {}).chain()
    except TooLarge as error:
        unlisted = computation.choose_unlisted(computation.unlisted(error, built.cautions))
        return _without_a_model(game, unlisted, outcome)
    return replace(chain, learning=_without_positions(outcome.record))


def _listed(program: Program) -> Built:
    return or_too_large(program.rules, lambda: assembly.model_of(program))


def _without_a_model(game: PythonGame, unlisted: Unlisted, outcome: _Outcome) -> Unlisted:
    lineup, record = with_policy(game.lineup, outcome.policy), outcome.record
    if solution := unlisted.solution:
        solution.lineup = lineup
    # The network's chances are those of games in which every seat plays by it.
    if not all(policy.learns for policy in lineup):
        record = _without_positions(record)
    return replace(
        unlisted,
        cautions=unlisted.cautions or outcome.cautions,
        objective=outcome.policy.goal.objective,
        solution=solution or LearnedSolution(lineup, game.seating),
        learning=record,
    )


def _without_positions(record: LearningRecord) -> LearningRecord:
    return record._replace(game=record.game[:0], turn=record.turn[:0], chances=record.chances[:0])


def _outcome_of_learning(
    game: PythonGame, computation: ChoosingComputation, model: Model | None
) -> _Outcome:
    options = game.learning or Learning()

    def goal_in(events: list[str], is_won: bool) -> Goal:
        if model:
            events, is_won = list(model.events), model.payoffs.has_winner
        return Goal.of(computation.objective_in(events, is_won), events)

    def learned_by(program: Program) -> _Outcome:
        compare_along_a_game(program)
        probe = probed(program, goal_in)
        states = len(model.states) if model else None
        with ValuingThreads(program, cores(), probe.goal) as threads:
            network, whole, record = learn(threads, probe, options.seed, options.moves, states)
        numbering = program.numbering()
        policy = ByNetwork(LEARNED.name, network, probe.goal, whole, numbering, lambda: program)
        left_out = sorted(game.written_policies().keys() - RESERVED - {*record.against.tolist()})
        record = record._replace(left_out=np.array(left_out, str))
        return _Outcome(policy, record, "\n".join(program.rules.cautions()))

    # A program's own functions may be edited between two calls, and nothing would show it.
    if game.defined:
        return _compiled(game, learned_by)
    # The lineup matters only if it gives a written policy settings, which makes another opponent.
    keys = {key: value for key, value in game.canonical().items() if key != "policy"}
    with_settings = [(name, settings) for name, settings in game.policies if settings]
    key = digest(keys, game.parameters, game.inputs(), with_settings, model is None)
    if key not in _remembered:
        _remembered[key] = _compiled(game, learned_by)
    for old in list(_remembered)[:-REMEMBERED]:
        del _remembered[old]
    return _remembered[key]


def _compiled(game: PythonGame, use: Callable[[Program], Result]) -> Result:
    with game.running():
        engine = Engine(Listing(game), "learned from")
        try:
            found = engine.insist(use, in_use=False)
        except TooLarge as error:
            raise InputError(f"play cannot be learned, because {error.reason}") from None
    if found is None:
        why = engine.obstacle or 'Leave out "engine: python".'
        raise InputError(
            f"{LEARNED.name} play needs rules that run as compiled code. {why} The game can still "
            f"be simulated under {RANDOM.name} or written policies."
        )
    return found
