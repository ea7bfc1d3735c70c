"""What each job asks of a cluster: an estimate from its size, raised on each retry."""

from math import ceil

from ludochain.pipeline.batches import TRANSITIONS_A_MINUTE
from ludochain.pipeline.plan import Plan, Wildcards

BASE_MB = 800
TRANSITIONS_A_MB = 2_000
BASE_MINUTES = 10
STEPS_A_THREAD = 10**9
MOST_THREADS = 8
#: What each thread after the first adds to the speed.
THREAD_GAIN = 0.75
#: How many jobs of a rule may run one after another in a group of `profiles/slurm`.
EXACT_GROUP, FIGURES_GROUP = 2, 4


class Needs:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan

    def memory(self, wildcards: Wildcards, attempt: int) -> int:
        return _megabytes(self.plan.batch(wildcards).transitions, attempt)

    def memory_to_draw(self, wildcards: Wildcards, attempt: int) -> int:
        first = self.plan.experiments[wildcards.experiment].variants[0]
        return _megabytes(first.game.size(), attempt)

    def threads_to_play(self, wildcards: Wildcards) -> int:
        batch = self.plan.batch(wildcards)
        steps = batch.steps * self._share(wildcards) / len(batch.variants)
        return min(MOST_THREADS, 1 + int(steps / STEPS_A_THREAD))

    def minutes_to_solve(self, wildcards: Wildcards, attempt: int) -> int:
        solving = self.plan.batch(wildcards).transitions / TRANSITIONS_A_MINUTE
        return self._minutes(solving, attempt, EXACT_GROUP)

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


def _megabytes(transitions: int, attempt: int) -> int:
    return (BASE_MB + transitions // TRANSITIONS_A_MB) << (attempt - 1)
