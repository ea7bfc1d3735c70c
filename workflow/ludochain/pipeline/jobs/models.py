"""The jobs that build a batch's models, and that learn the policies of those that await one."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ludochain.games.kinds import computation_of
from ludochain.model.model import Built, Model
from ludochain.pipeline.store import Resolved, awaiting_learning, read_rules, write_models


def build_chain(rules: Path, models: Path) -> None:
    def built() -> Iterator[Built]:
        for variant in read_rules(rules):
            with variant.blamed():
                yield _to_store(variant, computation_of(variant.game).chain_until_learning())

    write_models(models, built())


def learn_policy(rules: Path, models: Path, learned: Path) -> None:
    """A variant that has nothing to learn gets no chain here, and keeps the one that it has."""

    def built() -> Iterator[Built | None]:
        variants = read_rules(rules)
        for variant, waiting in zip(variants, awaiting_learning(models, variants), strict=True):
            with variant.blamed():
                yield waiting and _to_store(variant, computation_of(variant.game).learn(waiting))

    write_models(learned, built())


def _to_store(variant: Resolved, chain: Built) -> Built:
    """No state of a sweep's point is ever shown."""
    return replace(chain, describe=None) if variant.point and isinstance(chain, Model) else chain
