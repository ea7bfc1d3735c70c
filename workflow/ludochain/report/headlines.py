"""The few numbers that end a run on the terminal."""

import math
import textwrap
from collections.abc import Iterable, Iterator

import pandas as pd

from ludochain.figures.compared import compared
from ludochain.figures.figure import NothingToDraw
from ludochain.figures.measures import Measure
from ludochain.report.comparison import ranked_by
from ludochain.tables.agreement import verdict
from ludochain.tables.decisions import aim_of
from ludochain.tables.views import Experiment, Value, Variant
from ludochain.tables.wording import amount, estimated, only_percent

MOST_VARIANTS = 12
WARNINGS = ("rules", "rare_outcome", "traps", "cut_off", "simulated_only", "weak_learning")


def headlines(experiments: Iterable[Experiment], checks: pd.DataFrame) -> str:
    lines = [line for experiment in experiments for line in _lines(experiment)]
    return "\n".join([*lines, "", textwrap.fill(verdict(checks), 100), ""])


def _lines(experiment: Experiment) -> Iterator[str]:
    first, measure = experiment.first, ranked_by(experiment)
    shown = _shown(experiment, measure)
    units = dict.fromkeys(variant.unit for variant in shown.values())
    yield f"{experiment.name} ({' or '.join(units) or first.unit})"
    try:
        if experiment.compare:
            compared(experiment)
    except NothingToDraw as reason:
        yield textwrap.indent(textwrap.fill(str(reason), 98), "  ")
    width = max(map(len, shown), default=0)
    notes = experiment.table("notes")
    notes = notes[notes["topic"].isin(WARNINGS)]
    for name, variant in shown.items():
        yield f"  {name:<{width}}  {', '.join(_numbers(variant, measure, variant is first))}"
        for note in notes[notes["variant"] == variant.name]["note"]:
            yield textwrap.indent(textwrap.fill(note, 96), "    ")


def _shown(experiment: Experiment, measure: Measure) -> dict[str, Variant]:
    """Every variant by name; of many, the two extremes, or one if none clearly differs."""
    variants, count = experiment.variants, len(experiment.variants)
    if count <= MOST_VARIANTS:
        return {variant.name: variant for variant in variants}
    if measure.best.isna().all():
        return {}
    low, high = int(measure.ranked.best.argmin()), int(measure.ranked.best.argmax())
    if measure.best.iloc[low] == measure.best.iloc[high] or (
        not measure.endless and measure.unchanged()
    ):
        return {f"all {count:,} alike, such as {variants[low].name}": variants[low]}
    ends = dict(zip(measure.superlatives, (variants[low], variants[high]), strict=True))
    return {f"{end} of {count:,}: {variant.name}": variant for end, variant in ends.items()}


def _numbers(variant: Variant, measure: Measure, in_full: bool) -> Iterator[str]:
    """The compared value, and with `in_full` the other headline quantities too."""
    experiment, own = variant.experiment, Value(*measure.values.loc[variant.name])
    # Only the measure says what a swept value is the value of.
    by_measure = experiment.compare or (variant.point and measure.quantity == "value")
    values = [(measure.name, own, measure.unit)] if by_measure else []
    for rank, quantity in enumerate(variant.headline):
        value = variant.value(quantity)
        absent = rank and not value.best and experiment.omits_zero(quantity)
        if not (absent or (by_measure and quantity == measure.quantity)):
            values.append((_label(variant, quantity), value, variant.unit_of(quantity)))
    values = [each for each in values if not math.isnan(each[1].best)]
    for rank, (label, value, unit) in enumerate(values if in_full else values[:1]):
        unit = only_percent(unit)
        text = f"{label} {amount(value, unit, 6)}"
        if not (rank or math.isnan(value.exact) or math.isnan(value.estimate)):
            text += f" (simulated {estimated(value, unit)})"
        yield text


def _label(variant: Variant, quantity: str) -> str:
    label = variant.experiment.declared[quantity].label
    if quantity != "value":
        return label
    return f"{label}, {variant.whose} {aim_of(variant).words},"
