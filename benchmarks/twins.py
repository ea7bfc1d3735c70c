"""Where the package has two ways to do one thing: what the second is worth."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from typing import Any

from benchmarks.harness import Row, faster, mean_of, require_close, timed
from benchmarks.solving import CLASSIC
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load

Work = Callable[[], Any]


def bumping(players: int, **keys: Any) -> Any:
    return load(CLASSIC, {"players": players, "collision": "bump"} | keys)


def compiled_play(games: int) -> Work:
    from ludochain import simulate

    def play(games: int) -> tuple[float, float]:
        rules = bumping(4, max_states=1).canonical()
        return mean_of(simulate(rules, games, lengths_only=True))

    play(10)
    return lambda: play(games)


def direct_play(games: int) -> Work:
    from ludochain.sampling.engines import play_by_engine
    from ludochain.sampling.estimates import Games
    from ludochain.sampling.replicate import Replicate

    rules = computation_of(bumping(4)).as_rules()

    def play(games: int) -> tuple[float, float]:
        replicate = Replicate((1, "bump", "base", 1), games=games, cap=10_000)
        return Games(play_by_engine(rules, replicate, solution=None)).mean[:2]

    play(games)
    return lambda: play(games)


#: Monopoly's share of rolls on Go, from a new process, as in a job or at a first call.
STATIONARY = """
import numpy as np
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load
from ludochain.solve.stationary import stationary
from ludochain.solve.system import System
matrix = computation_of(load("monopoly")).build().matrix
if {compiled}:
    from ludochain.solve.elimination import Elimination
    returns = Elimination(System(matrix[1:, 1:], matrix[1:, [0]].toarray()[:, 0]), 10**6)
    print(1 / (1 + returns.solve(matrix[[0], 1:].toarray()[0], transposed=True).sum()))
else:
    print(stationary(matrix)[0])
"""


def new_process(compiled: bool) -> Work:
    command = [sys.executable, "-c", STATIONARY.format(compiled=compiled)]
    return lambda: float(subprocess.check_output(command))


def positions(games: int, together: bool) -> Work:
    from ludochain.sampling.direct import Player
    from ludochain.sampling.positions import play_positions
    from ludochain.sampling.replicate import Replicate

    game = load(CLASSIC, {"players": 2})
    model: Any = computation_of(game).build()
    replicate = Replicate((1, "positions", "base", 1))
    player = Player(computation_of(game).as_rules(), replicate, solution=None)

    def mean_turns() -> float:
        if together:
            found: Any = play_positions(model, games, 1, 10_000)
            return len(found.turn) / games - 1
        return len([step for number in range(games) for step in player.steps(number)]) / games

    return mean_turns


def without_each_jump(by_models: bool) -> Work:
    from ludochain.games.race.design import JumpEffects
    from ludochain.solve.absorbing import Absorbing
    from ludochain.tables.findings import Findings

    race: Any = load(CLASSIC)
    others: Any = [load(CLASSIC, {"jumps": {head: None}}) for head in race.jumps]
    if by_models:
        return lambda: [Absorbing(computation_of(other).build()).mean_length for other in others]
    return lambda: JumpEffects(race, Findings()).removals()


def pig_value(value_only: bool) -> Work:
    def solve(goal: int) -> float:
        game: Any = load("pig", {"goal": goal, "engine": "compiled", "value_only": value_only})
        chain: Any = computation_of(game).chain()
        return chain.solution.value(game.lineup)[0]

    solve(60)
    return lambda: solve(100)


def best_play_in_a_model(by_intervals: bool) -> Work:
    from ludochain.policies import listed

    game: Any = load("pig")
    model: Any = computation_of(game).build()
    listed.MANY_TRANSITIONS = 0 if by_intervals else len(model.target)
    return lambda: listed.ListedSolution(model, game.goal, game.lineup, {}).value(game.lineup)[0]


def yahtzee_value(by_stages: bool) -> Work:
    from ludochain import analyse
    from ludochain.solve.large import values

    values.WIDE_MOVE = values.WIDE_MOVE if by_stages else 10**9
    analyse("yahtzee", boxes=9)["value"]
    return lambda: analyse("yahtzee")["value"]


def pig_lengths(by_whole_turns: bool) -> Work:
    from ludochain.solve.turns import Turns
    from ludochain.solve.whole_turns import whole_turns

    model: Any = computation_of(load("pig")).chain()

    def mean_turns() -> float:
        smaller: Any = whole_turns(model) if by_whole_turns else None
        chances = Turns(smaller.model if smaller else model).lengths().pmf
        return float(chances @ range(len(chances)))

    return mean_turns


def twins() -> Iterator[Row]:
    ours, general = timed(compiled_play, 10**6, repeats=3), timed(direct_play, 100_000, repeats=3)
    require_close(ours.answer[0], general.answer[0], 5 * general.answer[1])
    yield faster("Playing four players with `bump`", "direct play, compiled", 5, ours, general, 10)
    ours, general = (timed(new_process, compiled, repeats=5) for compiled in (False, True))
    require_close(ours.answer, general.answer, 1e-14)
    work = "Monopoly's stationary vector in a new process, by NumPy"
    yield faster(work, "the compiled elimination, already cached", 1.5, ours, general)
    ours, general = (timed(positions, 5_000, together, repeats=3) for together in (True, False))
    require_close(ours.answer, general.answer, 3)  # Five standard errors of the difference.
    yield faster(
        "The positions of 5,000 games, all at once", "direct play in Python", 2, ours, general
    )
    ours, general = (timed(without_each_jump, by_models) for by_models in (False, True))
    require_close(sum(ours.answer), sum(general.answer), 1e-9)
    yield faster("The mean without each jump, by updates", "a model for each", 5, ours, general)
    ours, general = (timed(pig_value, only, repeats=1) for only in (True, False))
    require_close(ours.answer, general.answer, 1e-9)
    yield faster("The value of Pig to 100, without a model", "with one", 2, ours, general)
    ours, general = (timed(best_play_in_a_model, each, repeats=2) for each in (True, False))
    require_close(ours.answer, general.answer, 1e-9)
    yield faster("Best play in Pig's model, by intervals", "policy iteration", 2, ours, general)
    ours, general = (timed(yahtzee_value, each, repeats=1) for each in (True, False))
    require_close(ours.answer, general.answer, 0)
    yield faster("Yahtzee, by stages", "listing and ordering first", 1.3, ours, general)
    ours, general = (timed(pig_lengths, each, repeats=2) for each in (True, False))
    require_close(ours.answer, general.answer, 1e-9)
    yield faster(
        "Pig's distribution of length, by whole turns", "the whole chain", 2, ours, general
    )
