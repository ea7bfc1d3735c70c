"""A batch's exact answers and tallies to its tables, with the comparison of the two."""

import json
from itertools import cycle
from pathlib import Path

import pandas as pd

from ludochain.pipeline.atomic import atomically
from ludochain.pipeline.evaluate import estimate_all, record_rules
from ludochain.pipeline.store import StoredArrays, read_rules
from ludochain.tables.agreement import checks_of
from ludochain.tables.findings import Findings
from ludochain.tables.frames import frames_of, side_by_side
from ludochain.tables.storage import write_frames


def main(rules: str, exact: str, options: str, compare: str, output: str, *tallies: str) -> None:
    given, first = json.loads(options), json.loads(compare)
    replicates, found = [StoredArrays(path) for path in tallies], []
    for number, (variant, effort) in enumerate(zip(read_rules(rules), cycle(given["efforts"]))):
        findings = Findings(detailed=not variant.point)
        if replicates:
            estimate_all(variant.game, (each[number] for each in replicates), findings)
            effort = effort | {"seeds": len(replicates)}
        record_rules(variant.game, variant.point, given["seed"], effort, findings, first)
        found.append((variant.experiment, variant.name, findings))
    solved = {path.stem: pd.read_parquet(path) for path in sorted(Path(exact).glob("*.parquet"))}
    frames = side_by_side(solved, frames_of(found))
    with atomically(output) as folder:
        write_frames(folder, frames | {"checks": checks_of(frames)})
