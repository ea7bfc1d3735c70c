"""A variant's row of the `variants` table, alike for a job and for a call from Python."""

import json
from collections.abc import Mapping
from typing import Any

from ludochain.analysis.learning import record_learning
from ludochain.config.study_keys import Compare
from ludochain.games.game import Game
from ludochain.games.kinds import computation_of
from ludochain.model.model import Built
from ludochain.tables.findings import Findings


def record_rules(
    game: Game,
    point: Mapping[str, Any],
    study_seed: int,
    effort: Mapping[str, Any],
    findings: Findings,
    compare: Compare | None = None,
    chain: Built | None = None,
) -> None:
    """The variant's row of the `variants` table, its cautions as notes, and how learning went.

    The `chain` is needed only if the game may have learned its policy.
    """
    if chain and chain.learning:
        game = computation_of(game).as_played(chain)
        record_learning(chain.learning, findings)
    named = [compare.by] if compare and compare.by.isidentifier() else []
    headline = dict.fromkeys([*named, *game.headline()])
    findings.add(
        "variants",
        {
            "kind": game.kind,
            "title": game.title,
            "rules": json.dumps(game.canonical(), ensure_ascii=False),
            "explanation": "\n".join(game.explain()),
            "point": json.dumps(point, ensure_ascii=False),
            "unit": game.unit(),
            "headline": json.dumps(list(headline)),
            "study_seed": study_seed,
            "effort": json.dumps(effort),
            "compare": compare and compare.model_dump_json(exclude_none=True),
        },
    )
    for caution in game.cautions():
        findings.note("caution", caution[0].upper() + caution[1:])
