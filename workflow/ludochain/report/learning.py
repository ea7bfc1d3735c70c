"""How good a learned policy is, for the report."""

import math
from collections.abc import Iterator

from ludochain.figures import catalogue
from ludochain.policies.learning_record import CLEAR
from ludochain.report.blocks import Block, Table, paragraph
from ludochain.tables.decisions import aim_of
from ludochain.tables.learning import against_random, checkpoints, final_scores
from ludochain.tables.views import Experiment, Value, Variant
from ludochain.tables.wording import PERCENT, amount, capitalised, difference, estimated

WARNING = "Can the learned play be trusted?"
MOST_WARNINGS = 4


def warnings(experiment: Experiment) -> Iterator[str]:
    """Of any variant, since a weak policy makes all its numbers doubtful."""
    notes = experiment.table("notes", topic="weak_learning")
    variants = {variant.name: variant for variant in experiment.variants}
    if len(notes):
        yield "Take care."
    for name, note in notes[["variant", "note"]].head(MOST_WARNINGS).to_numpy():
        yield f"With {variants[name].mention}: {note}" if len(variants) > 1 else note
    if len(notes) > MOST_WARNINGS:
        yield "The notes have more."


def skill_answer(variant: Variant) -> Iterator[str]:
    if not (scores := final_scores(variant)):
        return
    yield f"{against_random(variant)}."
    unit = aim_of(variant).unit
    for label, learned, written in scores[1:MOST_WARNINGS]:
        if variant.teams.count == 1:
            yield f"With “{label}” it is {amount(written, unit, 3)}."
        else:
            yield f"Against “{label}” it is {amount(learned, unit, 3)}."


def quality(variant: Variant) -> Iterator[Block]:
    if not (scores := final_scores(variant)):
        return
    yield from paragraph(_sentences(variant))
    yield catalogue.learning_curve
    aim, is_alone = aim_of(variant), variant.teams.count == 1
    labels, learned, others = zip(*scores, strict=True)
    columns = {
        "Compared with" if is_alone else "Opponents": [*map(capitalised, labels)],
        "Learned play": [estimated(each, aim.unit) for each in learned],
        "That policy" if is_alone else "Their policy, in its place": [
            estimated(each, aim.unit) for each in others
        ],
    }
    over = "" if is_alone else f", as a mean over the {variant.side}s"
    yield Table.of(f"The {aim.words}{over}, ± one standard error", columns)


def _sentences(variant: Variant) -> Iterator[str]:
    moves, unit = checkpoints(variant)["moves"].max(), aim_of(variant).unit
    yield f"The policy was learned from the rules alone, in {moves:,} moves of self-play."
    gain = variant.value("challenger_gain")
    how = "went on learning" if variant.teams.count == 1 else "then learned to play against it"
    if gain.estimate > CLEAR * gain.stderr:
        yield f"A second learner that {how} gained {difference(gain, unit)},"
        yield "so the policy is at least that far from the best."
    else:
        scale, words = (100, "percentage points") if unit == PERCENT else (1, unit)
        size = estimated(Value(math.nan, scale * gain.estimate, scale * gain.stderr))
        yield f"A second learner that {how} had no clear gain: {f'{size} {words}'.strip()}."
        yield "That does not show that no better play exists."
