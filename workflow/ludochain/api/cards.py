"""A strategy card as a Python user gets it."""

import textwrap
from dataclasses import dataclass
from numbers import Integral

from ludochain.api.tables import Tables
from ludochain.config.source import shown, unknown
from ludochain.errors import InputError
from ludochain.model.capacity import explaining_memory_errors
from ludochain.policies.cards.card import Card, CardMaker
from ludochain.policies.listed import ListedSolution
from ludochain.policies.restricted import Restrictions
from ludochain.report import blocks
from ludochain.report.card import worded
from ludochain.report.page import templates
from ludochain.tables.schema import CARD_LINES
from ludochain.tables.views import Experiment, Variant

MOST_LINES = 40
WHY_NOT = ["options", "card", "simulated_only"]


@dataclass(frozen=True, repr=False)
class RuleOfThumb:
    """A strategy card, which prints in words."""

    #: What the first seat loses by it, exactly, against the best response.
    loss: float
    _card: blocks.Card

    @property
    def lines(self) -> list[str]:
        """Its rules in words. The first that applies is followed."""
        return list(self._card.lines)

    @property
    def source(self) -> str:
        """A policy named `rule_of_thumb`, to append to the rules."""
        if not self._card.source:
            raise InputError(
                "this card has no source. That needs rules in Python, whose labels differ as text."
            )
        return self._card.source

    @property
    def page(self) -> str:
        """The text of an HTML file that has the card alone, to print."""
        return templates("ludochain.report").get_template("card_page.html").render(block=self._card)

    def __repr__(self) -> str:
        card = self._card
        numbered = [f"{number}. {line}" for number, line in enumerate(card.lines, 1)]
        return "\n".join([card.instruction, *numbered, textwrap.fill(card.verdict, 88)])


def rule_of_thumb(
    tables: Tables, experiment: Experiment, variant_name: str | None, lines: int
) -> RuleOfThumb:
    if isinstance(lines, bool) or not isinstance(lines, Integral) or not 1 <= lines <= MOST_LINES:
        raise InputError(f"lines: {shown(lines)} is not a whole number from 1 to {MOST_LINES}.")
    variant = _variant(experiment, variant_name)
    card = _usual(tables, variant)
    if lines != CARD_LINES:
        card = _made(tables, int(lines))
    return RuleOfThumb(card.loss, worded(variant, *card))


def _variant(experiment: Experiment, name: str | None) -> Variant:
    variants = {variant.name: variant for variant in experiment.variants}
    if experiment.first.point:
        raise InputError("a sweep has no strategy cards. Call analyse with one point's keys.")
    if name is None and len(variants) > 1:
        raise InputError(f"name one with variant=. These results have: {', '.join(variants)}.")
    if name is not None and name not in variants:
        raise InputError(unknown("variant", name, variants))
    return variants[name] if name else experiment.first


def _usual(tables: Tables, variant: Variant) -> Card:
    """The card in the tables. If there is none, one of another length could not be made either."""
    for row in variant.table("by_card").to_dict("records"):
        return Card(row["rules"], row["note"], row["policy"], row["exact"])
    notes = tables.notes_so_far()
    own = (notes["experiment"] == variant.experiment.name) & (notes["variant"] == variant.name)
    why = " ".join(notes["note"][own & notes["topic"].isin(WHY_NOT)])
    usual = "It comes from analyse or a study, for a game in which the first seat has choices."
    raise InputError(f"these results have no strategy card. {why or usual}")


def _made(tables: Tables, lines: int) -> Card:
    if not isinstance(solution := tables.held_solution(), ListedSolution):
        raise InputError(
            f"a run keeps only the card of {CARD_LINES} lines. For another, call analyse."
        )
    describe = solution.model.describe
    with explaining_memory_errors():
        card = CardMaker(Restrictions(solution), describe() if describe else None).card(lines)
    assert card
    return card
