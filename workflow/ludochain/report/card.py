"""A game's strategy card, for the report and for printing."""

import math
from collections.abc import Iterator

from ludochain.report.blocks import Block, Card, paragraph
from ludochain.tables.decisions import aim_of
from ludochain.tables.views import Value, Variant
from ludochain.tables.wording import difference


def blocks(variant: Variant) -> Iterator[Block]:
    rows = variant.table("by_card").to_dict("records")
    for row in rows:
        yield worded(variant, row["rules"], row["note"], row["policy"], row["exact"])
    if not rows:
        yield from paragraph(variant.notes("card") or variant.notes("options"))


def worded(variant: Variant, rules: str, example: str, source: str, loss: float) -> Card:
    lines = rules.split("\n")
    instruction = "Follow the first line that applies, and whose choice is on offer."
    return Card(
        title=f"{variant.title or variant.experiment.name}: a strategy card",
        instruction=instruction if lines[1:] else "The card has one line.",
        lines=lines,
        example=example,
        verdict=_verdict(variant, loss),
        source=source,
    )


def _verdict(variant: Variant, loss: float) -> str:
    aim, teams = aim_of(variant), variant.teams.count
    if math.isnan(loss):
        endless = f"the {variant.trial} may go on for ever"
        return f"With this card {endless}, and {variant.whose} {aim.words} is undefined."
    how = "the same as with the best play"
    if loss:
        size = difference(Value(loss), aim.unit) if math.isfinite(loss) else "infinitely"
        how = f"{size} worse than with the best play"
    if teams == 1:
        return f"With this card {variant.whose} {aim.words} is {how}."
    against = "an opponent who knows it" if teams == 2 else "the others' policies"
    return f"With this card, against {against}, {variant.whose} {aim.words} is {how}."
