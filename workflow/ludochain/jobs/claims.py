"""The study's tables to the verdict on each of its claims."""

from pathlib import Path

from ludochain.claims.evaluate import Tables
from ludochain.claims.models import restore_articles
from ludochain.claims.verdicts import ledger
from ludochain.pipeline.atomic import atomically, read_json
from ludochain.tables.storage import write_frame


def main(order: str, output: str) -> None:
    articles = restore_articles(read_json(order)["claims"])
    with atomically(output) as path:
        write_frame(path, "claims", ledger(articles, Tables(Path(output).parent)))
