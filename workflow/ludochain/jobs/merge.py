"""All batches' tables to the study's, once simulation and exact answers are seen to agree."""

from pathlib import Path

from ludochain.pipeline.atomic import atomically, read_json, write_json, write_text
from ludochain.tables.agreement import require_agreement
from ludochain.tables.headlines import headlines
from ludochain.tables.storage import concatenate, read_frame


def main(order: str, provenance: str, summary: str, *tables: str) -> None:
    ordered = read_json(order)
    parts = [Path(part) for part in ordered["parts"]]
    checks = read_frame("checks", parts)
    require_agreement(checks)
    for table in map(Path, tables):
        with atomically(table) as path:
            concatenate(path, table.stem, parts)
    write_json(provenance, ordered)
    write_text(summary, headlines(list(ordered["seeds"]), Path(tables[0]).parent, checks))
