"""A race's section of the report."""

from collections.abc import Iterator

from ludochain.report.blocks import Block, Picture
from ludochain.tables.views import Experiment


def describe(experiment: Experiment) -> Iterator[Block]:
    yield Picture("board")
