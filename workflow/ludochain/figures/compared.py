"""The measure that an experiment's `compare` key asks for, or else its game's usual one."""

from dataclasses import replace
from functools import lru_cache

import pandas as pd

from ludochain.claims.evaluate import NotComputed, Tables, differing_key
from ludochain.claims.formulas import Lookup, parse
from ludochain.config.study_keys import Compare
from ludochain.figures.figure import NothingToDraw
from ludochain.figures.measures import Measure, headline, measure_of
from ludochain.tables.views import VALUES, Experiment, Value, Variant, value_in

LONGEST_NAME = 50


def compared(experiment: Experiment) -> Measure:
    """Raises `NothingToDraw` if no variant has a finite value."""
    return _asked(experiment, experiment.compare) if experiment.compare else headline(experiment)


# The report asks several times, and a formula is worked out for each variant.
@lru_cache(maxsize=1)
def _asked(experiment: Experiment, compare: Compare) -> Measure:
    if compare.by in experiment.declared:
        measure = measure_of(experiment, compare.by)
    else:
        measure = _of_formula(experiment, compare.by)
    if measure.finite.isna().all():
        raise NothingToDraw(f"No variant has a finite {measure.name}.")
    return replace(
        measure,
        name=compare.label or measure.name,
        unit=measure.unit if compare.unit is None else compare.unit,
        level=compare.level,
        asked=compare.best is not None or compare.level is not None,
        aim=_usual_aim(experiment, compare, measure) if compare.best is None else compare.best,
    )


def _usual_aim(experiment: Experiment, compare: Compare, measure: Measure) -> str | float | None:
    """None for most quantities, of which neither more nor less is plainly better."""
    if compare.by == "first_seat_edge":
        return 0.0
    usual = compare.by in (experiment.first.game.headline()[0], "seat_gap")
    return measure.aim if usual and compare.level is None else None


def _of_formula(experiment: Experiment, formula: str) -> Measure:
    tables, rows, faults = Tables(experiment.table), [], []
    for variant in experiment.variants:
        try:
            rows.append(_value(tables, formula, variant))
        except NotComputed as fault:
            rows.append(Value())
            faults.append(fault)
    if len(faults) == len(rows):
        raise NothingToDraw(f"No variant has a value of {formula}: {faults[0]}")
    values = pd.DataFrame(rows, [variant.name for variant in experiment.variants], VALUES, float)
    name, unit = _name_and_unit(experiment, formula)
    return Measure(
        formula, name, unit, values, f"Its formula is {formula}." * (formula not in name)
    )


def _value(tables: Tables, formula: str, variant: Variant) -> Value:
    """A plain look-up keeps its exact and its simulated value side by side."""
    labels = variant.experiment.name, variant.name
    if isinstance(lookup := parse(formula), Lookup) and "column" not in dict(lookup.where):
        rows = tables.rows(tables.with_labels(lookup, *labels), variant.players)
        if len(rows) > 1:
            raise _several(len(rows), differing_key(lookup.table, rows))
        return value_in(rows, 0)
    value, stderr, simulated = tables.answer(formula, *labels, variant.players)
    if len(value) > 1:
        raise _several(len(value), str(value.index.name))
    return Value(estimate=value.item(), stderr=stderr.item()) if simulated else Value(value.item())


def _several(count: int, key: str) -> NotComputed:
    return NotComputed(
        f"it has {count:,} values for one variant. Pick one with {key}=…, or take a sum or a max."
    )


def _name_and_unit(experiment: Experiment, formula: str) -> tuple[str, str]:
    first, lookup = experiment.first, parse(formula)
    declared = first.presentation.declared()
    if not isinstance(lookup, Lookup) or lookup[:2] not in declared:
        return f"value of {formula if len(formula) <= LONGEST_NAME else 'the formula'}", ""
    quantity = declared[lookup[:2]]
    keys = [f"{key} “{v}”" if isinstance(v, str) else f"{key} {v}" for key, (v, *_) in lookup.where]
    name = f"{quantity.label} for {', '.join(keys)}" if keys else quantity.label
    return name, first.unit_named(quantity.unit)
