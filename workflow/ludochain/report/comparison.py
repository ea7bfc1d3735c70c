"""What an experiment's variants show when they are set against each other."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import repeat

import numpy as np

from ludochain.figures.compared import compared
from ludochain.figures.figure import NothingToDraw
from ludochain.figures.measures import Contrast, Measure, fairness, measure_of, other_length
from ludochain.report import options
from ludochain.report.blocks import Answers, Table, value_columns
from ludochain.report.play import A_ROUND
from ludochain.tables.views import Experiment, Variant
from ludochain.tables.wording import MISSING, listed, share_in_words

MOST_VARIANTS = 1_000
MOST_SPELT_OUT = 12
MOST_PAIRS = 5


def findings(experiment: Experiment, seats: bool) -> Answers:
    """For each measure that is worth comparing, how the variants differ."""
    said = dict[str, Iterable[str]]()
    with suppress(NothingToDraw):
        main = compared(experiment)
        said[f"What changes the {main.name}?"] = [
            *_differences(experiment, main),
            *_players(experiment, main),
        ]
        if second := other_length(experiment, main):
            said[f"And counted in {second.unit}?"] = _differences(experiment, second)
        for other in _other_headlines(experiment, main, 1):
            # A second measure in the same unit would only say the same again.
            if other.unit != main.unit:
                said[f"What changes the {other.name}?"] = _differences(experiment, other)
    if seats:
        with suppress(NothingToDraw):
            fair = fairness(experiment)
            is_gap = fair.quantity == "seat_gap"
            question = "How fair are the seats?" if is_gap else "How often is it won?"
            if found := _overall(experiment, fair):
                said[question] = [*found, fair.meaning]
    if experiment.first.game.chooses:
        # A first variant that is described in full has answered the usual question for itself.
        question = options.QUESTION if seats else "Is every option worth taking in each variant?"
        said[question] = options.across_variants(experiment)
    return Answers.of(said)


def _other_headlines(experiment: Experiment, main: Measure, most: int) -> list[Measure]:
    others = [quantity for quantity in experiment.first.headline if quantity != main.quantity]
    return [measure_of(experiment, quantity) for quantity in others[:most]]


def _players(experiment: Experiment, measure: Measure) -> Iterator[str]:
    """If the measure is a length: for how many players it is, and what a round is."""
    first, variants = experiment.first, experiment.variants
    if first.unit in measure.unit.split(" or "):
        if first.for_players and all(variant.players == first.players for variant in variants):
            yield f"These lengths are{first.for_players}."
        if any(variant.unit == "rounds" for variant in variants):
            yield A_ROUND


def _differences(experiment: Experiment, measure: Measure) -> Iterator[str]:
    variants = experiment.variants
    if reached := measure.against_level("variants"):
        yield f"{reached}."
    many = variants[0].point or len(variants) > MOST_SPELT_OUT
    if many or measure.asked or math.isnan(measure.finite.iloc[0]):
        yield from _overall(experiment, measure)
    else:
        yield from _against_first(variants, measure)
    endless = [variants[row] for row in np.flatnonzero(np.isinf(measure.best))]
    if endless:
        finishes = endless[0].value("finish_probability")
        why = f", where only {share_in_words(finishes)} of games finish"
        why *= len(endless) == 1 and finishes.best < 1
        yield f"It is infinite with {_some(endless)}{why}."


def _some(variants: list[Variant]) -> str:
    labels = [variant.mention for variant in variants[:4]]
    more = f"; and {len(variants) - 4:,} more" * (len(variants) > 4)
    return "; ".join(labels) + more if len(variants[0].point) > 1 or more else listed(labels)


def _against_first(variants: list[Variant], measure: Measure) -> Iterator[str]:
    yield f"With {variants[0].mention} it is {measure.in_full(0)}."
    known = [row for row in range(1, len(variants)) if math.isfinite(measure.best.iloc[row])]
    known.sort(key=lambda row: -abs(measure.gap(0, row).best))
    ways: dict[str, list[str]] = {"is lower": [], "is higher": []}
    for row in known:
        alike = "does not clearly differ" if measure.gap(0, row).stderr else "is the same"
        way = (alike, "is higher", "is lower")[measure.direction(0, row)]
        ways.setdefault(way, []).append(f"{variants[row].mention} ({measure.written(row)})")
    for way, names in ways.items():
        if names:
            yield f"It {way} with {listed(names, most=MOST_SPELT_OUT)}."


def _overall(experiment: Experiment, measure: Measure) -> list[str]:
    return list(_contrast(experiment, measure)) or list(_extremes(experiment, measure))


def _contrast(experiment: Experiment, measure: Measure) -> Iterator[str]:
    if contrast := Contrast.of(experiment, measure):
        yield f"{contrast.finding}."
        changes = [
            f"{measure.written(after)} against {measure.written(before)}"
            + f" with {others}" * bool(others)
            for others, (before, after) in list(contrast.pairs.items())[:MOST_PAIRS]
        ]
        yield f"Compared with {contrast.before}, it is {'; '.join(changes)}."


def _extremes(experiment: Experiment, measure: Measure) -> Iterator[str]:
    if measure.finite.count() < 2:
        return
    if unchanged := measure.unchanged():
        yield f"{unchanged}."
        return
    first, last = measure.superlatives
    where = "Where finite, it" if measure.endless else "It"
    starts = f"The {measure.name} is {first}", f"{where} is {last}"
    for row, start in zip(measure.ranked.extremes, starts, strict=True):
        yield f"{start} with {experiment.variants[row].mention}: {measure.in_full(row)}."
        if rivals := [experiment.variants[rival] for rival in measure.ranked.rivals(row)]:
            yield f"It is about the same with {_some(rivals)}."


def ranked_by(experiment: Experiment) -> Measure:
    """`compare` if it has values, or else the first headline quantity, finite or not."""
    if experiment.compare:
        with suppress(NothingToDraw):
            return compared(experiment)
    return measure_of(experiment, experiment.first.headline[0])


def variants_table(experiment: Experiment) -> Table:
    """In rank order, by what the experiment compares."""
    first, count = experiment.first, len(experiment.variants)
    main = ranked_by(experiment)
    others = _other_headlines(experiment, main, 2)
    if second := other_length(experiment, main):
        others.insert(0, second)
    order = main.order[:MOST_VARIANTS]
    variants = [experiment.variants[row] for row in order]
    exact, simulated = value_columns((main.rows[row] for row in order), repeat(main.unit)).values()
    columns = {
        "Variant": [variant.label for variant in variants],
        f"{main.label}, exact": exact,
        f"{main.label}, simulated": simulated,
    }
    columns |= {other.label: [other.written(row) for row in order] for other in others}
    if not first.point and count <= MOST_SPELT_OUT:
        columns[f"Rules that differ from {first.mention}"] = [
            _other_rules(v, first) for v in variants
        ]
    which = f"first {MOST_VARIANTS:,} of " * (count > MOST_VARIANTS)
    caption = f"The {which}{count:,} variants, by {main.name}, the {main.superlatives[0]} first"
    return Table.of(caption, columns)


def _other_rules(variant: Variant, first: Variant) -> str:
    usual = first.explanation
    added = [line for line in variant.explanation if line not in usual]
    dropped = [f"Not so: {line}" for line in usual if line not in variant.explanation]
    return " ".join(added or dropped) or MISSING
