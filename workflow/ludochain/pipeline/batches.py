"""Batches: the variants that share jobs, and the keys that name those jobs' files.

A *cache key* is a digest of some options or of code. A cached file's name holds the keys of all
that it was made from. A file that exists is therefore current, whatever has happened to
modification times or to Snakemake's records.

Starting a job costs more than a small game's work, so work is *quick* if it is estimated to take
less than the study's `min_job_seconds`, and quick work shares a job.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import ceil, inf
from typing import Any, NamedTuple

from ludochain.config.names import folder_for
from ludochain.fingerprint import computing_digest, digest
from ludochain.pipeline.sizes import sizes_of
from ludochain.pipeline.study import PlannedExperiment, PlannedVariant, Study

MOST_POINTS = 250
MOST_TRANSITIONS = 2_000_000
MOST_STEPS = 4 * 10**9
MOST_PIECES = 1_000
#: On one thread. It is about the slowest of the samplers' measured rates: see docs/cluster.md.
STEPS_A_MINUTE = 2 * 10**9
TRANSITIONS_A_MINUTE = 500_000
#: What even the smallest game takes to solve and tabulate.
SECONDS_A_VARIANT = 0.05
#: Named variants share a batch up to this many times `min_job_seconds`. An edit to one redoes all.
MOST_SHARED = 10
KEY_LENGTH = 12


class CacheKeys(NamedTuple):
    """The digests in the names of a batch's files. Snakemake's rules have a wildcard for each."""

    #: The games' resolved keys, and whatever else they read.
    rules: str
    #: The code that computes, and the versions of its libraries.
    code: str
    #: The study's seed, and the options of `simulate`.
    play: str
    #: The number of seeds, and what the variants are compared by.
    estimate: str


def steps_of(variant: PlannedVariant) -> int:
    """A rough measure of one replicate's work."""
    effort = variant.effort
    return int(effort.get("steps", 0) + effort.get("games", 0) * variant.game.steps_a_game())


def _seconds(transitions: int, steps: int, variants: int = 1) -> float:
    """A rough time on one thread."""
    minutes = transitions / TRANSITIONS_A_MINUTE + steps / STEPS_A_MINUTE
    return 60 * minutes + SECONDS_A_VARIANT * variants


@dataclass(frozen=True)
class Batch:
    """One named variant, several quick ones, or some of a sweep's points."""

    experiment: PlannedExperiment
    name: str
    variants: list[PlannedVariant]
    transitions: int
    #: Whether any variant learns, or is of a size that does not rule that out.
    likely_learns: bool
    study: Study

    @cached_property
    def folder(self) -> str:
        return f"results/variants/{folder_for(self.experiment.name)}/{self.name}"

    @cached_property
    def resolved(self) -> dict[str, Any]:
        return {
            "experiment": self.experiment.name,
            "variants": [
                {
                    "name": variant.name,
                    "point": variant.point,
                    "rules": variant.game.canonical(),
                    "inputs": variant.game.inputs(),
                }
                for variant in self.variants
            ],
        }

    @cached_property
    def efforts(self) -> list[dict[str, Any]]:
        """Each variant's options of `simulate`; just one, if all have the same."""
        every = [variant.effort for variant in self.variants]
        return every[:1] if all(effort == every[0] for effort in every) else every

    @property
    def compare(self) -> str:
        """The experiment's key of that name as JSON, if it has one."""
        return self.experiment.compare.model_dump_json() if self.experiment.compare else ""

    @cached_property
    def keys(self) -> CacheKeys:
        digests = (
            digest(self.resolved),
            computing_digest(),
            digest(self.study.seed, self.efforts),
            digest(self.experiment.seeds, self.compare),
        )
        return CacheKeys(*(each[:KEY_LENGTH] for each in digests))

    @cached_property
    def tables(self) -> str:
        """The last of the batch's files, from whose name Snakemake works out all the others."""
        return f"{self.folder}/{self.files[-1]}"

    @cached_property
    def models(self) -> str:
        return f"{self.folder}/{self.files[1]}"

    @cached_property
    def may_learn(self) -> bool:
        """Only building a game tells whether it is out of reach, and so needs learning."""
        return any(variant.game.may_learn for variant in self.variants)

    @cached_property
    def chains(self) -> list[str]:
        """The files that hold its chains. A chain in the second replaces that in the first."""
        return [f"{self.folder}/{name}" for name in self.files[1 : 2 + self.may_learn]]

    @cached_property
    def files(self) -> list[str]:
        """The names of all its files, as the rules make them."""
        rules, code, play, _ = self.keys
        seeds = [f"seed-{each}-{rules}-{code}-{play}.npz" for each in self.seeds]
        return [
            f"rules-{rules}.json",
            f"chains-{rules}-{code}.npz",
            *([f"learned-{rules}-{code}.npz"] if self.may_learn else []),
            f"exact-{rules}-{code}",
            *(f"piece-{n + 1}-of-{self.pieces}-{s}" for s in seeds for n in range(self.pieces)),
            *seeds,
            f"tables-{'-'.join(self.keys)}",
        ]

    @cached_property
    def is_quick(self) -> bool:
        """Whether one job takes it through all the stages."""
        steps = self.experiment.seeds * self.steps
        seconds = _seconds(self.transitions, steps, len(self.variants))
        return seconds < self.study.min_job_seconds and not self.likely_learns

    @cached_property
    def seeds(self) -> list[str]:
        """The seeds that each job plays, as in "7" or "1-to-6"."""
        each = _seconds(self.transitions, self.steps, len(self.variants))
        together, total = max(1, int(self.study.min_job_seconds / each)), self.experiment.seeds
        spans = [(n + 1, min(n + together, total)) for n in range(0, total, together)]
        return [f"{first}-to-{last}" if first < last else f"{first}" for first, last in spans]

    @cached_property
    def steps(self) -> int:
        return sum(map(steps_of, self.variants))

    @cached_property
    def minutes_to_play(self) -> float:
        """One seed, on one thread."""
        return self.steps / STEPS_A_MINUTE

    @cached_property
    def pieces(self) -> int:
        """How many jobs share each seed, or 0 if one is enough. Each aims at half the ceiling."""
        needed = ceil(self.minutes_to_play / (self.study.max_job_minutes / 2))
        return min(needed, MOST_PIECES) if needed > 1 else 0


def batches_of(experiment: PlannedExperiment, study: Study) -> Iterator[Batch]:
    variants = experiment.variants
    sizes = sizes_of([variant.game for variant in variants], folder_for(experiment.name))
    steps = [*map(steps_of, variants)]
    # A size that is only the game's own guess leaves open whether it is within reach.
    learns = [
        game.learns or (game.may_learn and size == game.size())
        for game, size in zip((variant.game for variant in variants), sizes, strict=True)
    ]
    if experiment.swept:
        starts = _sweep_starts(sizes, steps)
    else:
        seconds = [_seconds(n, experiment.seeds * s) for n, s in zip(sizes, steps, strict=True)]
        seconds = [inf if slow else each for each, slow in zip(seconds, learns, strict=True)]
        starts = _named_starts(seconds, study.min_job_seconds)
    for number, (first, end) in enumerate(pairwise([*starts, len(variants)]), start=1):
        name = f"sweep-{number}" if experiment.swept else folder_for(variants[first].name)
        own = slice(first, end)
        yield Batch(experiment, name, variants[own], sum(sizes[own]), any(learns[own]), study)


def _sweep_starts(sizes: list[int], steps: list[int]) -> Iterator[int]:
    """The index of each batch's first point."""
    yield (first := 0)
    for n in range(len(sizes)):
        full = sum(sizes[first:n]) >= MOST_TRANSITIONS or sum(steps[first:n]) >= MOST_STEPS
        if full or n - first == MOST_POINTS:
            yield (first := n)


def _named_starts(seconds: list[float], quick: float) -> Iterator[int]:
    """The index of each batch's first variant. One that is not quick has a batch to itself."""
    room = 0.0
    for n, each in enumerate(seconds):
        if each >= quick or each > room:
            yield n
            room = MOST_SHARED * quick if each < quick else 0
        room = max(0, room - each)
