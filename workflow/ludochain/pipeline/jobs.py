"""What each rule of the workflow runs, as a function with the rule's name.

Each imports what it needs in its body, so that its key covers that code and no other.
"""

import json
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING

from ludochain.fingerprint import digest, stage
from ludochain.pipeline.atomic import as_json, atomically, read_json, scratch_folder
from ludochain.pipeline.receipts import with_receipt, write_result

if TYPE_CHECKING:
    from ludochain.model.model import Built
    from ludochain.sampling.tallies import Tally


@stage
def build_chain(rules: Path, models: Path) -> None:
    from ludochain.pipeline.store import read_rules, write_models

    def built() -> Iterator["Built"]:
        for variant in read_rules(rules):
            with variant.blamed():
                yield variant.game.chain()

    write_models(models, built())


@stage
def solve_exactly(rules: Path, models: Path, exact: Path) -> None:
    from ludochain.pipeline.store import read_models, read_rules
    from ludochain.tables.findings import Findings
    from ludochain.tables.frames import frames_of

    variants, found = read_rules(rules), []
    for variant, model in zip(variants, read_models(models, variants), strict=True):
        findings = Findings(detailed=not variant.point)
        with variant.blamed():
            variant.game.solve(model, findings)
            findings.complete()
        found.append((variant.experiment, variant.name, findings))
    with atomically(exact) as folder:
        folder.mkdir()
        for table, frame in frames_of(found).items():
            frame.to_parquet(folder / f"{table}.parquet", write_page_checksum=True)


@stage
def simulate_seed(
    rules: Path,
    models: Path,
    study_seed: int,
    seed: str,
    efforts: str,
    pieces: list[Path],
    threads: int,
    tallies: Path,
) -> None:
    from ludochain.pipeline.pieces import Joined
    from ludochain.pipeline.store import StoredArrays, seeds_in, simulations, write_arrays
    from ludochain.sampling.replicate import Replicate

    def played() -> Iterator["Tally"]:
        stored = [StoredArrays(path) for path in pieces]
        batch = simulations(rules, models, study_seed, seeds_in(seed), efforts)
        for number, (variant, model, options) in enumerate(batch):
            replicate = Replicate(threads=threads, **options)
            if stored:
                replicate = Joined(pieces=[piece[number] for piece in stored], **options)
            with variant.blamed():
                yield variant.game.play(model, replicate)

    write_arrays(tallies, played())


@stage
def simulate_piece(
    rules: Path,
    models: Path,
    study_seed: int,
    seed: int,
    efforts: str,
    piece: int,
    pieces: int,
    threads: int,
    sums: Path,
) -> None:
    from ludochain.pipeline.pieces import Piece
    from ludochain.pipeline.store import simulations, write_arrays

    def played() -> Iterator["Tally"]:
        for variant, model, options in simulations(rules, models, study_seed, [seed], efforts):
            replicate = Piece(piece=piece, pieces=pieces, threads=threads, **options)
            with variant.blamed():
                variant.game.play(model, replicate)
            yield replicate.sums

    write_arrays(sums, played())


@stage
def tabulate(
    rules: Path,
    models: Path,
    exact: Path,
    tallies: list[Path],
    study_seed: int,
    seeds: list[str],
    efforts: str,
    compare: str,
    tables: Path,
) -> None:
    import pandas as pd

    from ludochain.config.study_keys import Compare
    from ludochain.pipeline.evaluate import record_rules
    from ludochain.pipeline.store import StoredTallies, read_models, read_rules
    from ludochain.tables.agreement import checked
    from ludochain.tables.findings import Findings
    from ludochain.tables.frames import frames_of, side_by_side
    from ludochain.tables.storage import opened, write_frames

    variants, replicates, found = read_rules(rules), StoredTallies(tallies, seeds), []
    built = read_models(models, variants)
    compared = Compare.model_validate_json(compare) if compare else None
    for number, (variant, effort) in enumerate(zip(variants, cycle(json.loads(efforts)))):
        findings = Findings(detailed=not variant.point)
        if replicates.seeds:
            variant.game.estimate(next(built), replicates.of(number), findings)
            effort = effort | {"seeds": replicates.seeds}
        record_rules(variant.game, variant.point, study_seed, effort, findings, compared)
        found.append((variant.experiment, variant.name, findings))
    solved = {}
    for path in sorted(exact.glob("*.parquet")):
        with opened(path) as file:
            solved[path.stem] = pd.read_parquet(file, page_checksum_verification=True)
    frames = side_by_side(solved, frames_of(found))
    with atomically(tables) as folder:
        write_frames(folder, checked(frames))


@stage
def run_batch(
    rules: Path, study_seed: int, seeds: list[str], efforts: str, compare: str, tables: Path
) -> None:
    with scratch_folder(tables.with_suffix(".stages")) as folder:
        models, exact = folder / "models", folder / "exact"
        tallies = [folder / seed for seed in seeds]
        build_chain(rules, models)
        solve_exactly(rules, models, exact)
        for seed, path in zip(seeds, tallies, strict=True):
            simulate_seed(rules, models, study_seed, seed, efforts, [], 1, path)
        tabulate(rules, models, exact, tallies, study_seed, seeds, efforts, compare, tables)


@stage
def merge_tables(stamp: Path, tables: list[Path], provenance: Path, headlines: Path) -> None:
    from ludochain.games.kinds import restore
    from ludochain.report import headlines as terminal
    from ludochain.tables.agreement import require_agreement
    from ludochain.tables.schema import COLUMNS
    from ludochain.tables.storage import Run, concatenate, read_frame
    from ludochain.tables.swept import swept_columns
    from ludochain.tables.views import Experiment

    wanted = read_json(stamp)
    parts = [Path(part) for part in wanted["parts"]]
    checks = read_frame("checks", parts)
    require_agreement(checks)
    swept = swept_columns(read_frame("variants", parts))
    run = Run(digest(wanted), list(COLUMNS))
    for table in tables:
        with with_receipt(table) as path:
            concatenate(path, table.stem, parts, swept, run)
    write_result(provenance, as_json(wanted))
    experiments = (Experiment(name, [tables[0].parent], restore) for name in wanted["seeds"])
    write_result(headlines, terminal.headlines(experiments, checks))


@stage
def check_claims(stamp: Path, tables: list[Path], claims: Path) -> None:
    from ludochain.claims.evaluate import Tables
    from ludochain.claims.models import restore_articles
    from ludochain.claims.verdicts import ledger
    from ludochain.tables.storage import opened, run_of, write_frame

    articles = restore_articles(read_json(stamp)["claims"])
    with opened(tables[0]) as file:
        run = run_of(file)
    with with_receipt(claims) as path:
        write_frame(path, "claims", ledger(articles, Tables.stored_in(tables[0].parent)), run)


@stage
def draw_figure(stamp: Path, figure: str, files: list[Path]) -> None:
    from ludochain.config.study_keys import Style
    from ludochain.figures.canvas import draw_or_explain, save
    from ludochain.figures.catalogue import figures_of
    from ludochain.games.kinds import restore
    from ludochain.tables.views import Experiment

    wanted = read_json(stamp)
    experiment = Experiment(wanted["experiment"], [Path(part) for part in wanted["parts"]], restore)
    drawing = draw_or_explain(figures_of(experiment)[figure], experiment, Style(**wanted["style"]))
    for file in files:
        with with_receipt(file) as path:
            save(drawing, path)


@stage
def write_macros(tables: list[Path], macros: Path) -> None:
    from functools import partial

    from ludochain.report import latex
    from ludochain.tables.storage import read_frame

    write_result(macros, latex.macros(partial(read_frame, folders=[tables[0].parent])))


@stage
def write_report(stamp: Path, page: Path) -> None:
    from ludochain.games.kinds import restore
    from ludochain.report import page as report

    write_result(page, report.page(read_json(stamp), page.parent, restore))
