"""A queue's section of the report."""

from collections.abc import Iterator

from ludochain.report.blocks import Answers, Block, Heading, Picture
from ludochain.report.chain import long_run_blocks
from ludochain.tables.views import Experiment
from ludochain.tables.wording import best, number, percent


def describe(experiment: Experiment) -> Iterator[Block]:
    variant = experiment.first
    yield Answers(
        [
            ("Mean length in the long run", best(variant.value("mean_queue"))),
            ("Time empty", percent(variant.value("share_empty").best)),
            ("Time full", percent(variant.value("share_full").best)),
            ("Steps to settle within 1%", number(variant.value("settling_time").exact)),
        ]
    )
    yield Heading("From the start")
    yield from map(Picture, ("paths", "bands", "distribution_over_time"))
    yield from long_run_blocks(variant)
