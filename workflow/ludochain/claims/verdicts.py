"""Each claim's verdict, derived from the tables."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ludochain.claims.evaluate import NotComputed, Tables
from ludochain.claims.models import ANSWERS, PLACEHOLDER, Article, Claim, Finding
from ludochain.config.values import number as read_number
from ludochain.tables.wording import listed, number, with_error

HOLDS, FAILS, UNDECIDED, NOT_COMPUTED = "holds", "does not hold", "undecided", "not computed"

# A simulated result decides a claim only if it is this many standard errors from the boundary.
MARGIN = 3
ROUNDING = 1e-12


def ledger(articles: Iterable[Article], tables: Tables) -> pd.DataFrame:
    return pd.DataFrame(
        {"article": article.article, "claim": claim.claim} | _judged(claim, article, tables)
        for article in articles
        for claim in article.claims
    )


def _value_of(printed: str) -> float:
    return ANSWERS[printed] if printed in ANSWERS else float(read_number(printed))


def _judged(claim: Claim, article: Article, tables: Tables) -> dict[str, Any]:
    """Of several values, the row shows the one that agrees worst."""
    printed = claim.published if isinstance(claim.published, dict) else {"": claim.published}
    published = pd.Series({key: _value_of(text) for key, text in printed.items()})
    tolerance = pd.Series({key: claim.allowance(text) for key, text in printed.items()})
    experiment = claim.experiment or article.experiment
    try:
        value, stderr, _ = tables.answer(claim.result, experiment, claim.variant)
        if not value.index.is_unique or value.reindex(published.index).isna().any():
            raise NotComputed("The result's rows are not those of the published values.")
        if set(printed.values()) & set(ANSWERS) and not value.isin(ANSWERS.values()).all():
            raise NotComputed("A claim of yes or no needs a comparison: <=, >= or ==.")
        note = worded(claim, article, tables)
    except NotComputed as reason:
        first = {"published": published.iloc[0], "printed": next(iter(printed.values()))}
        return first | {"verdict": NOT_COMPUTED, "note": str(reason)}
    key = str(value.index.name)
    value, stderr = value[published.index], stderr[published.index]
    gap = value - published
    excess = {"about": gap.abs(), "at_least": -gap, "at_most": gap}[claim.relation]
    excess = excess - tolerance - ROUNDING * np.abs(published)
    fails, holds = excess > MARGIN * stderr, excess <= -MARGIN * stderr
    if set(printed.values()) & set(ANSWERS):
        # Within the simulation's error, the answer could be either.
        fails, holds = fails & (stderr == 0), holds & (stderr == 0)
    verdict = FAILS if fails.any() else HOLDS if holds.all() else UNDECIDED
    deciding = {FAILS: fails, HOLDS: holds, UNDECIDED: ~holds}[verdict]
    worst_first = [*map(str, excess[deciding].sort_values(ascending=False, kind="stable").index)]
    worst = worst_first[0]
    if len(printed) > 1:
        names = tables.names(claim.result, experiment, claim.variant, key)
        rows = [f"{key} {at} ({names[at]})" if at in names else f"{key} {at}" for at in worst_first]
        note = f"{_several(verdict, rows, len(printed))} {note}".strip()
    return {
        "published": published[worst],
        "recomputed": value[worst],
        "verdict": verdict,
        "note": note,
        "printed": printed[worst],
        "relation": claim.relation,
        "tolerance": tolerance[worst],
        "stderr": stderr[worst] or np.nan,
    }


def _several(verdict: str, rows: list[str], values: int) -> str:
    """`rows` are those of a claim's values that have its verdict, the worst first."""
    shown = f"Shown is {rows[0]}, which agrees least."
    if verdict == HOLDS:
        return f"All {values:,} values hold. {shown}"
    if len(rows) == 1:
        verb = "does not hold" if verdict == FAILS else "is undecided"
        return f"Of {values:,} values, 1 {verb}: that for {rows[0]}, which is shown."
    verb = "do not hold" if verdict == FAILS else "are undecided"
    return f"Of {values:,} values, {len(rows):,} {verb}: those for {listed(rows)}. {shown}"


def worded(item: Claim | Finding, article: Article, tables: Tables) -> str:
    """A note with its values filled in. Raises `NotComputed`."""

    def filled(placeholder: re.Match[str]) -> str:
        formula = item.values[placeholder[1]]
        answer = tables.answer(formula, item.experiment or article.experiment, item.variant)
        pairs = zip(answer.value, answer.stderr, strict=True)
        return ", ".join(with_error(v, error) if error else number(v) for v, error in pairs)

    return PLACEHOLDER.sub(filled, item.note)
