"""What each job asks of a machine or a cluster: an estimate from its size, raised on each retry."""

from functools import cached_property
from math import ceil
from pathlib import Path
from typing import Any

from ludochain.games.game import Game
from ludochain.games.python.spec import PythonGame
from ludochain.pipeline.batches import TRANSITIONS_A_MINUTE, Batch
from ludochain.pipeline.plan import Plan, Wildcards
from ludochain.pipeline.store_peek import awaits_learning, has_unsolved_large_game

BASE_MB = 800
TRANSITIONS_A_MB = 2_000
BASE_MINUTES = 10
STEPS_A_THREAD = 10**9
MOST_THREADS = 8
#: Learning gains little from more threads than this. Its default effort takes under the minutes on
#: one, and the slowest rules that were tried make so many moves in a minute.
THREADS_TO_LEARN, MINUTES_TO_LEARN, MOVES_A_MINUTE = 4, 10, 100_000
MB_TO_LEARN = 1_000
#: What each thread after the first adds to the speed.
THREAD_GAIN = 0.75
#: How many jobs of a rule may run one after another in a group of `profiles/slurm`.
EXACT_GROUP, FIGURES_GROUP = 2, 4


class Needs:
    def __init__(self, plan: Plan, workflow: Any) -> None:
        self.plan, self.workflow = plan, workflow

    def memory(self, wildcards: Wildcards, attempt: int) -> int:
        return _megabytes(self.plan.batch(wildcards).transitions, attempt)

    def memory_to_draw(self, wildcards: Wildcards, attempt: int) -> int:
        first = self.plan.experiments[wildcards.experiment].variants[0]
        return _megabytes(first.game.size(), attempt)

    def threads_to_build(self, wildcards: Wildcards) -> int:
        """Only building a game tells whether it is large, so all that may be share the cores."""
        if self.plan.batch(wildcards).models not in self._may_be_large:
            return 1
        return max(1, self._local_cores() // self._large_to_build)

    def threads_to_solve(self, wildcards: Wildcards) -> int:
        """Snakemake asks again once the models are built, which shows whether a game is large."""
        models = Path(self.plan.batch(wildcards).models)
        return self._local_cores() if has_unsolved_large_game(models) else 1

    def threads_to_learn(self, wildcards: Wildcards) -> int:
        """Snakemake asks again once the models are built, which shows whether any awaits it.

        A job on a cluster has been given its cores by then, and cannot ask for more.
        """
        batch = self.plan.batch(wildcards)
        if any(variant.game.learns for variant in batch.variants):
            return THREADS_TO_LEARN
        awaits = awaits_learning(Path(batch.models))
        return min(THREADS_TO_LEARN, self._local_cores()) if awaits else 1

    def memory_to_learn(self, wildcards: Wildcards, attempt: int) -> int:
        return self.memory(wildcards, attempt) + MB_TO_LEARN

    def minutes_to_learn(self, wildcards: Wildcards, attempt: int) -> int:
        batch = self.plan.batch(wildcards)
        learning = sum(_minutes_to_learn(variant.game) for variant in batch.variants)
        return self._minutes(learning * batch.likely_learns, attempt, _exact_group(batch))

    @cached_property
    def _may_be_large(self) -> set[str]:
        """The models' files of the batches whose best play may be solved as a large game's."""
        batches = (batch for each in self.plan.batches.values() for batch in each.values())
        return {batch.models for batch in batches if _may_need_large_best_play(batch)}

    @cached_property
    def _large_to_build(self) -> int:
        """How many of those are to be built. If none is missing, the run may force them all."""
        missing = sum(not Path(models).exists() for models in self._may_be_large)
        return missing or len(self._may_be_large)

    def _local_cores(self) -> int:
        """The run's cores. A job on a cluster gets one, unless `--set-threads` says otherwise."""
        is_local = self.workflow.is_main_process and self.workflow.local_exec
        return (self.workflow.resource_settings.cores or 1) if is_local else 1

    def threads_to_play(self, wildcards: Wildcards) -> int:
        batch = self.plan.batch(wildcards)
        steps = batch.steps * self._share(wildcards) / len(batch.variants)
        return min(MOST_THREADS, 1 + int(steps / STEPS_A_THREAD))

    def minutes_to_solve(self, wildcards: Wildcards, attempt: int) -> int:
        batch = self.plan.batch(wildcards)
        return self._minutes(batch.transitions / TRANSITIONS_A_MINUTE, attempt, _exact_group(batch))

    def minutes_to_play(self, wildcards: Wildcards, threads: int, attempt: int) -> int:
        batch, speed = self.plan.batch(wildcards), 1 + THREAD_GAIN * (threads - 1)
        playing = batch.minutes_to_play * self._share(wildcards) / speed
        return self._minutes(batch.transitions / TRANSITIONS_A_MINUTE + playing, attempt)

    def minutes_to_draw(self, wildcards: Wildcards, attempt: int) -> int:
        return self._minutes(0, attempt, FIGURES_GROUP)

    def _share(self, wildcards: Wildcards) -> float:
        """How much of a seed's simulation this job plays: none, if it only joins the pieces."""
        if pieces := wildcards.get("pieces", ""):
            return 1 / int(pieces)
        return 0 if self.plan.batch(wildcards).pieces else 1

    def _minutes(self, work: float, attempt: int, group: int = 1) -> int:
        ceiling = self.plan.study.max_job_minutes // group
        return min(ceiling, ceil(BASE_MINUTES + work) << (attempt - 1))


def _exact_group(batch: Batch) -> int:
    return EXACT_GROUP + batch.may_learn


def _minutes_to_learn(game: Game) -> float:
    if not (isinstance(game, PythonGame) and game.may_learn):
        return 0
    moves = game.learning and game.learning.moves
    return moves / MOVES_A_MINUTE if moves else MINUTES_TO_LEARN


def _may_need_large_best_play(batch: Batch) -> bool:
    """Whether it has best play for a game whose size is a guess, that planning did not lower."""
    return not batch.is_quick and any(
        isinstance(game, PythonGame) and game.plays_best and batch.transitions >= game.size()
        for game in (variant.game for variant in batch.variants)
    )


def _megabytes(transitions: int, attempt: int) -> int:
    return (BASE_MB + transitions // TRANSITIONS_A_MB) << (attempt - 1)
