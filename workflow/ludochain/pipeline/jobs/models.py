"""The job that builds a batch's models."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ludochain.games.kinds import computation_of
from ludochain.model.model import Built, Model
from ludochain.pipeline.store import read_rules, write_models


def build_chain(rules: Path, models: Path) -> None:
    def built() -> Iterator[Built]:
        for variant in read_rules(rules):
            with variant.blamed():
                chain = computation_of(variant.game).chain()
                # No state of a sweep's point is ever shown.
                if variant.point and isinstance(chain, Model):
                    chain = replace(chain, describe=None)
                yield chain

    write_models(models, built())
