"""The job that solves a batch's models."""

import gc
from pathlib import Path

from ludochain.games.kinds import computation_of
from ludochain.pipeline.atomic import atomically
from ludochain.pipeline.store import read_models, read_rules
from ludochain.tables.findings import Findings
from ludochain.tables.frames import blocks_of
from ludochain.tables.storage import write_blocks


def solve_exactly(rules: Path, models: list[Path], exact: Path) -> None:
    found = _solved(rules, models)
    gc.collect()  # An analysis refers to itself, and would keep its model while tables are written.
    with atomically(exact) as folder:
        folder.mkdir()
        for table, blocks in blocks_of(found).items():
            write_blocks(folder / f"{table}.parquet", table, blocks)


def _solved(rules: Path, models: list[Path]) -> list[tuple[str, str, Findings]]:
    variants, found = read_rules(rules), []
    for variant, model in zip(variants, read_models(models, variants), strict=True):
        findings = Findings(detailed=not variant.point)
        with variant.blamed():
            computation_of(variant.game).solve(model, findings)
            findings.complete()
        found.append((variant.experiment, variant.name, findings))
    return found
