"""How good a learned policy is, from the matches that were played while it was learned.

These do not depend on any simulation, so they are found from the `LearningRecord` alone.
"""

from typing import Any

import numpy as np

from ludochain.analysis.quantity import Quantity, Section
from ludochain.arrays import Floats
from ludochain.policies.learning_record import LearningRecord
from ludochain.sampling.estimates import Estimate
from ludochain.tables.findings import Findings
from ludochain.tables.wording import listed


def _by_checkpoint(record: LearningRecord, scores: Floats) -> Estimate:
    value, stderr, games = np.broadcast_to(scores, record.scores.shape).reshape(-1, 3).T
    moves, against = record.moves, record.against.tolist()
    keys = {"moves": moves.repeat(len(against)), "against": against * len(moves)}
    return Estimate(value, stderr, int(games.max())).by(**keys)


def _challenger_gain(record: LearningRecord) -> Estimate:
    value, stderr, games = record.challenger_gain
    return Estimate(value, stderr, int(max(games, record.challenger[2])))


LEARNING: Section[Any, Any] = Section(
    "A game with [learned play](learned-play.md)",
    lambda s: isinstance(s, LearningRecord),
    [
        Quantity(
            "summary", "challenger_gain", "challenger's gain", "number",
            "What a second learner gains in `value` by learning to play against the finished "
            "policy, as a mean over the teams. The policy is at least this far from the best.",
            estimate=_challenger_gain,
        ),
        Quantity(
            "by_checkpoint", "value", "value", "number",
            "For the policy after so many moves of learning, when every other team plays as "
            "`against` does. It is a mean over the teams.",
            estimate=lambda record: _by_checkpoint(record, record.scores),
        ),
        Quantity(
            "by_checkpoint", "baseline", "opponent's own value", "number",
            "The same for the policy under `against`, in the learner's place.",
            estimate=lambda record: _by_checkpoint(record, record.baselines),
        ),
    ],
)  # fmt: skip


def record_learning(record: LearningRecord, findings: Findings) -> None:
    """Add the quantities, and a note for each sign that the policy is weak."""
    for quantity in LEARNING.quantities:
        findings.add(quantity.table, *quantity.estimated(record))
    for name in record.left_out.tolist():
        why = "which does not compile, or fails in some games"
        findings.note("learning", f"The learned policy is not compared with “{name}”, {why}.")
    moves = int(record.moves[-1])
    more = f'Try more, as in "learning: {{moves: {float(f"{4 * moves:.1g}"):.0f}}}".'
    if record.is_still_rising:
        what = f"The learned policy was still improving when it stopped, after {moves:,} moves."
        findings.note("weak_learning", f"{what} {more}")
    written = range(1, len(record.against) - 1)
    if stronger := [f"“{record.against[each]}”" for each in written if record.loses_to(each)]:
        what = f"The learned policy does worse than {listed(stronger)}, after {moves:,} moves."
        findings.note("weak_learning", f"{what} {more}")
