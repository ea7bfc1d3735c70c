"""The claims and their verdicts, as the report shows them."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from ludochain.claims.evaluate import NotComputed, Tables
from ludochain.claims.models import Article
from ludochain.claims.verdicts import FAILS, HOLDS, NOT_COMPUTED, UNDECIDED, worded
from ludochain.tables.storage import read_frame
from ludochain.tables.wording import number, with_error

MARKS = {HOLDS: "✓", FAILS: "✗", UNDECIDED: "?", NOT_COMPUTED: "–"}
RELATIONS = {"at_least": "at least ", "at_most": "at most "}


@dataclass(frozen=True)
class Entry:
    """One article's part of the ledger."""

    article: Article
    tally: str
    rows: list[dict[str, str]]


def findings_of(articles: Sequence[Article], folder: Path) -> Iterator[tuple[str, str]]:
    """Each finding's title and text, if the study has what it rests on."""
    tables = Tables(folder)
    for article in articles:
        for finding in article.findings:
            with suppress(NotComputed):
                yield finding.title, worded(finding, article, tables)


def ledger_of(articles: Sequence[Article], folder: Path) -> Iterator[Entry]:
    records = iter(read_frame("claims", [folder]).to_dict("records"))
    for article in articles:
        rows = [_row(record) for record in islice(records, len(article.claims))]
        counts = Counter(row["verdict"] for row in rows)
        tally = f"{counts[HOLDS]} of {len(rows)} hold"
        rest = [
            f"{counts[verdict]} {verdict}"
            for verdict in (UNDECIDED, NOT_COMPUTED)
            if counts[verdict]
        ]
        yield Entry(article, ", ".join([tally, *rest]), rows)


def _in_decimals(tolerance: float) -> str:
    """As the published digits are, so that the two can be lined up."""
    return f"{Decimal(f'{tolerance:.4g}'):f}" if 1e-10 < tolerance < 1e-3 else number(tolerance)


def _row(claim: Mapping[Any, Any]) -> dict[str, str]:
    """The recomputed value is shown in the published one's unit, and to more digits."""
    printed = claim["printed"]
    scale, unit = (100, "%") if printed.endswith("%") else (1, "")
    value, stderr = claim["recomputed"] * scale, claim["stderr"] * scale
    digits = min(16, max(6, sum(map(str.isdigit, printed.lstrip("-0."))) + 1))
    recomputed = number(value, digits) if math.isnan(stderr) else with_error(value, stderr)
    allowed = claim["tolerance"] * scale
    return {
        "claim": claim["claim"],
        "published": RELATIONS.get(claim["relation"], "") + printed.replace("-", "−"),
        "tolerance": f"within {_in_decimals(allowed)}{unit}" if allowed > 0 else "",
        "recomputed": recomputed + unit * (not math.isnan(value)),
        "verdict": claim["verdict"],
        "mark": MARKS[claim["verdict"]],
        "note": claim["note"],
    }
