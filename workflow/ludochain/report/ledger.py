"""The claims and their verdicts, as the report shows them."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from ludochain.claims.evaluate import NotComputed, Tables
from ludochain.claims.models import ANSWERS, Article, Finding
from ludochain.claims.verdicts import FAILS, HOLDS, NOT_COMPUTED, UNDECIDED, worded
from ludochain.report.sections import Chapter
from ludochain.tables.storage import read_frame
from ludochain.tables.wording import MISSING, number, with_error

MARKS = {HOLDS: "✓", FAILS: "✗", UNDECIDED: "?", NOT_COMPUTED: "–"}
RELATIONS = {"at_least": "at least ", "at_most": "at most "}
#: A published number with more characters would not fit a phone.
LONGEST = 24


@dataclass(frozen=True)
class Entry:
    """One article's part of the ledger."""

    article: Article
    anchor: str
    #: The games that its claims are about, its own first.
    chapters: list[Chapter]
    rows: list[dict[str, str]]
    #: For each finding that the study has the values of: its game's anchor, its title and its text.
    findings: list[tuple[str, str, str]]

    HEADER = ("Claim", "Published", "Recomputed", "Verdict")

    @property
    def cells(self) -> list[list[str]]:
        """The widest line of each cell, by which the page judges whether the table fits."""
        return [
            [
                row["claim"],
                max(row["published"], row["tolerance"], key=len),
                row["recomputed"],
                f"{row['mark']}  {row['verdict']} ",
            ]
            for row in self.rows
        ]

    @property
    def tally(self) -> str:
        return _tally(self.rows)

    def tally_for(self, chapter: Chapter) -> str:
        """That of its claims about one game. Empty if it has none."""
        rows = [row for row in self.rows if row["game"] == chapter.anchor]
        return _tally(rows) if rows else ""


def _tally(rows: Sequence[Mapping[str, str]]) -> str:
    counts = Counter(row["verdict"] for row in rows)
    rest = [f"{counts[v]} {v}" for v in (UNDECIDED, NOT_COMPUTED) if counts[v]]
    holding = "claims hold" if len(rows) > 1 else "claim holds"
    return ", ".join([f"{counts[HOLDS]} of {len(rows)} {holding}", *rest])


def ledger_of(
    articles: Sequence[Article], folder: Path, chapters: Sequence[Chapter]
) -> Iterator[Entry]:
    records = iter(read_frame("claims", [folder]).to_dict("records"))
    tables = Tables.stored_in(folder)
    homes = {s.experiment.name: chapter for chapter in chapters for s in chapter.sections}
    anchors = {name: chapter.anchor for name, chapter in homes.items()}
    for position, article in enumerate(articles, start=1):
        usual = article.experiment or next(iter(homes))
        names = [usual, *(claim.experiment or usual for claim in article.claims)]
        games = {homes[name].anchor: homes[name] for name in names if name in homes}
        rows = [_row(next(records)) | {"game": anchors.get(name, "")} for name in names[1:]]
        findings = [
            (anchors.get(finding.experiment or usual, ""), finding.title, text)
            for finding, text in _findings(article, tables)
        ]
        yield Entry(article, f"article-{position}", list(games.values()), rows, findings)


def _findings(article: Article, tables: Tables) -> Iterator[tuple[Finding, str]]:
    for finding in article.findings:
        with suppress(NotComputed):
            yield finding, worded(finding, article, tables)


def _row(claim: Mapping[Any, Any]) -> dict[str, str]:
    shown = _yes_or_no(claim) if claim["printed"] in ANSWERS else _numbers(claim)
    return shown | {
        "claim": claim["claim"],
        "verdict": claim["verdict"],
        "mark": MARKS[claim["verdict"]],
        "note": claim["note"],
    }


def _yes_or_no(claim: Mapping[Any, Any]) -> dict[str, str]:
    answers = {value: word for word, value in ANSWERS.items()}
    recomputed = answers.get(claim["recomputed"], MISSING)
    return {"published": claim["printed"], "tolerance": "", "recomputed": recomputed}


def _numbers(claim: Mapping[Any, Any]) -> dict[str, str]:
    """The recomputed value is shown in the published one's unit, and to more digits."""
    printed = claim["printed"]
    scale, unit = (100, "%") if printed.endswith("%") else (1, "")
    value, stderr = claim["recomputed"] * scale, claim["stderr"] * scale
    digits = min(16, max(6, sum(map(str.isdigit, printed.lstrip("-0."))) + 1))
    recomputed = number(value, digits) if math.isnan(stderr) else with_error(value, stderr)
    allowed = claim["tolerance"] * scale
    tolerance = f"within {_in_decimals(allowed)}{unit}" if allowed > 0 else ""
    if len(printed) > LONGEST:
        printed = number(claim["published"] * scale, 16) + unit
        tolerance = f"rounded here {tolerance}".strip()
    return {
        "published": RELATIONS.get(claim["relation"], "") + printed.replace("-", "−"),
        "tolerance": tolerance,
        "recomputed": recomputed + unit * (not math.isnan(value)),
    }


def _in_decimals(tolerance: float) -> str:
    """As the published digits are, so that the two can be lined up."""
    return f"{Decimal(f'{tolerance:.4g}'):f}" if 1e-10 < tolerance < 1e-3 else number(tolerance)
