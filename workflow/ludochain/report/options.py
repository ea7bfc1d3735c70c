"""Whether each of a game's options earns its place, for the report."""

import math
from collections.abc import Iterator

import pandas as pd

from ludochain.figures import catalogue
from ludochain.report.blocks import Block, Table, paragraph
from ludochain.tables.decisions import aim_of
from ludochain.tables.options import Flaw, having, options_by_variant, options_of, quoted
from ludochain.tables.views import Experiment, Value, Variant
from ludochain.tables.wording import (
    MISSING,
    capitalised,
    counted,
    difference,
    listed,
    number,
    percent,
)

QUESTION = "Is every option worth taking?"
MOST_VARIANTS_NAMED = 4
#: What is said of one option in a sweep, and of several.
VERDICTS = {
    Flaw.CROWDS_OUT: ("crowds out the rest", "crowd out the rest"),
    Flaw.NEVER_WORTH: ("is never worth taking", "are never worth taking"),
}


def answer(variant: Variant) -> Iterator[str]:
    options = options_of(variant)
    if len(options) < 2 or options["loss_without"].isna().any():
        return
    for option in having(options, Flaw.CROWDS_OUT):
        yield from _crowding(variant, options, option)
    if never := having(options, Flaw.NEVER_WORTH):
        verb = "are" if never[1:] else "is"
        offers = counted(options["offers"][never].sum(), "times", 2)
        yield f"{listed(quoted(never))} {verb} never worth taking,"
        yield f"though offered {offers} a {variant.trial}."
    if idle := having(options, Flaw.NOT_NEEDED):
        which = f"any one of {listed(quoted(idle))}" if idle[1:] else quoted(idle)[0]
        yield f"{capitalised(_who(variant))} loses nothing by doing without {which}."
    if slight := having(options, Flaw.HARDLY_MATTERS):
        cost = _cost(variant, options["loss_without"][slight].max())
        verb, one = ("matter", "one costs at most") if slight[1:] else ("matters", "it costs")
        yield f"{listed(quoted(slight))} hardly {verb}: doing without {one} {cost}."
    if unseen := having(options, Flaw.NEVER_OFFERED):
        yield f"As it is played, the {variant.trial} never offers {listed(quoted(unseen), 'or')}."
    losses = options["loss_without"][options["loss_without"] > 0]
    if options["flaw"].isna().all() and len(losses):
        yield f"Yes. The one that {_who(variant)} would miss least is “{losses.idxmin()}”,"
        yield f"and doing without it costs {_cost(variant, losses.min())}."


def _crowding(variant: Variant, options: pd.DataFrame, option: str) -> Iterator[str]:
    losses = options["loss_without"]
    yield f"“{option}” crowds out the rest: best play takes it at"
    yield f"{percent(options['share'][option], 2)} of decisions."
    cost = f"Doing without it costs {_cost(variant, losses[option])}"
    if (most := losses.drop(option).max()) > 0:
        other = "any other, at most" if len(options) > 2 else "the other,"
        cost += f"; without {other} {_cost(variant, most)}"
    yield f"{cost}."


def _who(variant: Variant) -> str:
    if variant.teams.count > 1:
        return f"the first {variant.side}"
    return "the team" if variant.side == "team" else "the player"


def _cost(variant: Variant, loss: float) -> str:
    if math.isinf(loss):
        return "infinitely much"
    aim = aim_of(variant)
    return difference(Value(loss), aim.unit) + ("" if aim.unit else f" of the {aim.words}")


def options(variant: Variant) -> Iterator[Block]:
    if len(rows := options_of(variant)) < 2:
        return
    aim = aim_of(variant)
    yield from paragraph(answer(variant))
    yield catalogue.options
    yield Table.of(
        f"Each option in an average {variant.trial}, and what {_who(variant)} loses in "
        f"{aim.words} by taking it only when there is no other",
        {
            "Option": list(rows.index),
            "Times offered": [number(times, 3) for times in rows["offers"]],
            "Times taken": [number(times, 3) for times in rows["plays"]],
            "Of those, with no other choice": [
                number(times, 3) if rows["forced"].any() else MISSING for times in rows["forced"]
            ],
            "Loss without it": [aim.amount(loss, 3) for loss in rows["loss_without"]],
        },
    )


def across_variants(experiment: Experiment) -> Iterator[str]:
    """Which variants have an option that crowds out the rest, or one never worth taking."""
    judged = {
        variant: rows
        for variant, rows in options_by_variant(experiment).items()
        if len(rows) > 1 and rows["loss_without"].notna().all()
    }
    for flaw, (of_one, of_several) in VERDICTS.items():
        flawed: dict[str, list[Variant]] = {}
        for variant, rows in judged.items():
            for option in having(rows, flaw):
                flawed.setdefault(option, []).append(variant)
        alike: dict[str, list[str]] = {}
        for option, variants in flawed.items():
            alike.setdefault(_where(variants, experiment), []).append(option)
        for where, names in alike.items():
            yield f"{listed(quoted(names))} {of_several if names[1:] else of_one} {where}."
    if sound := [variant for variant, rows in judged.items() if rows["flaw"].isna().all()]:
        yield f"Every option earns its place {_where(sound, experiment)}."


def _where(variants: list[Variant], experiment: Experiment) -> str:
    if len(variants) == len(experiment.variants):
        return "in every variant"
    names = [variant.mention for variant in variants]
    if len(variants[0].point) > 1:
        names = [f"({name})" for name in names]
    return f"with {listed(names, most=MOST_VARIANTS_NAMED)}"
