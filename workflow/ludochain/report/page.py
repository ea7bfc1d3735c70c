"""The report: one HTML file that needs nothing else."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ludochain.claims.models import restore_articles
from ludochain.report.ledger import findings_of, ledger_of
from ludochain.report.sections import section_of
from ludochain.tables.agreement import verdict
from ludochain.tables.storage import read_frame


def page(order: Mapping[str, Any], results: Path) -> str:
    tables, articles = results / "tables", restore_articles(order["claims"])
    described: list[object] = []
    sections = [section_of(about, results / "figures", described) for about in order["sections"]]
    templates = Environment(
        loader=PackageLoader("ludochain.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["kind"] = lambda block: type(block).__name__
    return templates.get_template("page.html").render(
        title=order["title"] or (sections[0].title if len(sections) == 1 else "A ludochain study"),
        sections=sections,
        findings=list(findings_of(articles, tables)),
        ledger=list(ledger_of(articles, tables)),
        agreement=verdict(read_frame("checks", [tables])),
        provenance=json.loads((results / "provenance.json").read_text(encoding="utf-8")),
    )
