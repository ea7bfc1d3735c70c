"""The few numbers that end a run on the terminal."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from ludochain.tables.agreement import verdict
from ludochain.tables.views import Experiment, Variant
from ludochain.tables.wording import best, quantity_name, with_error

MOST_VARIANTS = 12
WARNINGS = ("traps", "cut_off", "simulated_only")


def headlines(experiments: Sequence[str], tables: Path, checks: pd.DataFrame) -> str:
    lines = [line for name in experiments for line in _lines(Experiment(name, [tables]))]
    return "\n".join([*lines, "", textwrap.fill(verdict(checks), 100), ""])


def _lines(experiment: Experiment) -> Iterator[str]:
    variants, first = experiment.variants, experiment.first
    yield f"{experiment.name} ({first.unit})"
    shown = [(variant.name, variant) for variant in variants]
    if len(variants) > MOST_VARIANTS:
        ends = experiment.extremes(first.headline[0])
        shown = [(f"{end} of {len(variants):,}: {v.name}", v) for end, v in ends.items()]
    width = max((len(name) for name, _ in shown), default=0)
    notes = experiment.table("notes")
    notes = notes[notes["topic"].isin(WARNINGS)]
    for name, variant in shown:
        yield f"  {name:<{width}}  {', '.join(_numbers(variant, variant is first))}"
        for note in notes[notes["variant"] == variant.name]["note"]:
            yield textwrap.indent(textwrap.fill(note, 96), "    ")


def _numbers(variant: Variant, in_full: bool) -> Iterator[str]:
    values = [(q, v) for q in variant.headline if not math.isnan((v := variant.value(q)).best)]
    for rank, (quantity, value) in enumerate(values if in_full else values[:1]):
        text = f"{quantity_name(quantity)} {best(value, 6)}"
        if not (rank or math.isnan(value.exact) or math.isnan(value.estimate)):
            text += f" (simulated {with_error(value.estimate, value.stderr)})"
        yield text
