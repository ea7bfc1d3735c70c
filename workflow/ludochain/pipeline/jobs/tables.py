"""The jobs that make a batch's tables."""

import json
import shutil
from itertools import cycle
from pathlib import Path

from ludochain.config.study_keys import Compare
from ludochain.games.kinds import computation_of
from ludochain.pipeline.atomic import atomically, scratch_path
from ludochain.pipeline.evaluate import record_rules
from ludochain.pipeline.jobs.exact import solve_exactly
from ludochain.pipeline.jobs.models import build_chain, learn_policy
from ludochain.pipeline.jobs.simulate import simulate_seed
from ludochain.pipeline.store import StoredTallies, read_models, read_rules
from ludochain.pipeline.store_peek import awaits_learning
from ludochain.tables.agreement import checked
from ludochain.tables.findings import Findings
from ludochain.tables.frames import frames_of, side_by_side
from ludochain.tables.schema import TABLES
from ludochain.tables.storage import has_evidence, read_exact, write_frames


def tabulate(
    rules: Path,
    models: list[Path],
    exact: Path,
    tallies: list[Path],
    study_seed: int,
    seeds: list[str],
    efforts: str,
    compare: str,
    tables: Path,
) -> None:
    variants, replicates, found = read_rules(rules), StoredTallies(tallies, seeds), []
    built = read_models(models, variants, with_choices=False)
    compared = Compare.model_validate_json(compare) if compare else None
    for number, (variant, effort) in enumerate(zip(variants, cycle(json.loads(efforts)))):
        findings = Findings(detailed=not variant.point)
        chain = next(built) if replicates.seeds or len(models) > 1 else None
        if chain and replicates.seeds:
            computation_of(variant.game).estimate(chain, replicates.of(number), findings)
            effort = effort | {"seeds": replicates.seeds}
        record_rules(variant.game, variant.point, study_seed, effort, findings, compared, chain)
        found.append((variant.experiment, variant.name, findings))
    simulated, solved = frames_of(found), {}
    with atomically(tables) as folder:
        folder.mkdir()
        for path in sorted(exact.glob("*.parquet")):
            if path.stem in TABLES and path.stem not in simulated and not has_evidence(path):
                shutil.copyfile(path, folder / path.name)  # It is already as it is stored.
            else:
                solved[path.stem] = read_exact(path)
        write_frames(folder, checked(side_by_side(solved, simulated)))


def run_batch(
    rules: Path, study_seed: int, seeds: list[str], efforts: str, compare: str, tables: Path
) -> None:
    with scratch_path(tables.with_suffix(".stages")) as folder:
        folder.mkdir()
        models, exact = [folder / "models"], folder / "exact"
        tallies = [folder / seed for seed in seeds]
        build_chain(rules, models[0])
        if awaits_learning(models[0]):
            models.append(folder / "learned")
            learn_policy(rules, *models)
        solve_exactly(rules, models, exact)
        for seed, path in zip(seeds, tallies, strict=True):
            simulate_seed(rules, models, study_seed, seed, efforts, [], 1, path)
        tabulate(rules, models, exact, tallies, study_seed, seeds, efforts, compare, tables)
