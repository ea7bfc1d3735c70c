"""Everything that the workflow's rules need to know about a study."""

import json
import platform
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from ludochain.config.names import folder_for
from ludochain.errors import LudochainError
from ludochain.fingerprint import LIBRARIES, library_version, presenting_digest
from ludochain.pipeline.batches import Batch, batches_of
from ludochain.pipeline.stamps import Stamp
from ludochain.pipeline.study import PlannedExperiment, Study
from ludochain.tables.schema import COLUMNS, FORMAT_VERSION

REPORT = "results/report.html"
HEADLINES = "results/headlines.txt"
MACROS = "results/numbers.tex"
PROVENANCE = "results/provenance.json"
CLAIMS = "results/tables/claims.parquet"
MERGED = [f"results/tables/{name}.parquet" for name in COLUMNS if name != "claims"]
#: The logs of the jobs that serve the whole study.
LOGS = "stamps", "report-stamp", "tables", "claims", "macros", "report"


class Wildcards(Protocol):
    def __getattr__(self, name: str) -> str: ...

    def get(self, name: str, default: str, /) -> str: ...


class Plan:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.experiments = {folder_for(each.name): each for each in study.experiments}

    @cached_property
    def batches(self) -> dict[str, dict[str, Batch]]:
        """The batches, by their experiment's folder and then by their own."""
        return {
            folder: {batch.name: batch for batch in batches_of(experiment, self.study)}
            for folder, experiment in self.experiments.items()
        }

    def batch(self, wildcards: Wildcards) -> Batch:
        """A job on a cluster plans again, and must not fill an old name from a new study."""
        batch = self.batches[wildcards.experiment][wildcards.batch]
        if any(wildcards.get(name, key) != key for name, key in batch.keys._asdict().items()):
            raise LudochainError("The study or the code has changed since this file was named.")
        return batch

    def efforts(self, wildcards: Wildcards) -> str:
        """The batch's options of `simulate`, as JSON."""
        return json.dumps(self.batch(wildcards).efforts)

    def chains(self, wildcards: Wildcards) -> list[str]:
        return self.batch(wildcards).chains

    def seeds(self, wildcards: Wildcards) -> list[str]:
        return self.batch(wildcards).seeds

    def pieces(self, wildcards: Wildcards) -> int:
        return self.batch(wildcards).pieces

    def piece_numbers(self, wildcards: Wildcards) -> range:
        return range(1, self.pieces(wildcards) + 1)

    def compare(self, wildcards: Wildcards) -> str:
        return self.batch(wildcards).compare

    def outdated_stamps(self, report: bool) -> list[str]:
        """The stamp files to be rewritten: the report's, or the others."""
        outdated = (stamp for stamp in self.stamps.values() if not stamp.is_current)
        return [str(stamp.path) for stamp in outdated if (stamp.name == "report") == report]

    def write_stamps(self, paths: Iterable[str]) -> None:
        for path in paths:
            self.stamps[Path(path).stem].write()

    def tables_of(self, folder: str) -> list[str]:
        return [batch.tables for batch in self.batches[folder].values()]

    @cached_property
    def parts(self) -> list[str]:
        """The folders of tables that are merged."""
        return [path for folder in self.experiments for path in self.tables_of(folder)]

    def figure_files(self, folder: str, name: str) -> list[str]:
        """The picture in each format, its data and its caption; for an animation, that too."""
        endings = [*self.study.style.formats, "csv", "json"]
        if name.endswith("-animation"):
            endings.append("gif")
        return [f"results/figures/{folder}/{name}.{ending}" for ending in endings]

    def figure_log(self, folder: str, name: str) -> str:
        return f"results/logs/{folder}/{name}.log"

    @cached_property
    def figures(self) -> list[str]:
        return [
            path
            for folder, experiment in self.experiments.items()
            for name in experiment.figures
            for path in self.figure_files(folder, name)
        ]

    @cached_property
    def outputs(self) -> list[str]:
        """Every result that has a fixed name."""
        return [*MERGED, CLAIMS, PROVENANCE, HEADLINES, *self.figures, MACROS, REPORT]

    @cached_property
    def receipted(self) -> list[str]:
        """The files that get a receipt: those results, and the stamp files."""
        return [*self.outputs, *(str(stamp.path) for stamp in self.stamps.values())]

    @cached_property
    def logs(self) -> list[str]:
        """Every log that has a fixed name."""
        of_figures = [
            self.figure_log(folder, name)
            for folder, experiment in self.experiments.items()
            for name in experiment.figures
        ]
        return [*(f"results/logs/{name}.log" for name in LOGS), *of_figures]

    @cached_property
    def cached_files(self) -> list[str]:
        batches = (batch for each in self.batches.values() for batch in each.values())
        return [f"{batch.folder}/{name}" for batch in batches for name in batch.files]

    @cached_property
    def stamps(self) -> Mapping[str, Stamp]:
        tables = Stamp("tables", self._for_tables())
        claims = Stamp("claims", {"claims": self.study.claims, "after": tables.key})
        macros = Stamp("macros", {"after": tables.key})
        figures = [
            Stamp(f"figures-{folder}", self._for_figures(folder, experiment))
            for folder, experiment in self.experiments.items()
        ]
        after = [stamp.key for stamp in (claims, *figures)]
        report = Stamp("report", self._for_report() | {"after": after})
        return {stamp.name: stamp for stamp in (tables, claims, macros, report, *figures)}

    def _for_tables(self) -> dict[str, Any]:
        packages = ["ludochain", "snakemake", *sorted(LIBRARIES.values())]
        return {
            "format": FORMAT_VERSION,
            "seed": self.study.seed,
            "seeds": {each.name: each.seeds for each in self.study.experiments},
            "versions": {"python": platform.python_version()}
            | {package: library_version(package) for package in packages},
            "code": presenting_digest(),
            "parts": self.parts,
        }

    def _for_figures(self, folder: str, experiment: PlannedExperiment) -> dict[str, Any]:
        return {
            "experiment": experiment.name,
            "parts": self.tables_of(folder),
            "style": self.study.style.model_dump(mode="json"),
            "code": presenting_digest(),
        }

    def _for_report(self) -> dict[str, Any]:
        sections = [
            {
                "experiment": experiment.name,
                "title": experiment.title,
                "folder": folder,
                "parts": self.tables_of(folder),
                "figures": {name: self.figure_files(folder, name) for name in experiment.figures},
            }
            for folder, experiment in self.experiments.items()
        ]
        return {
            "title": self.study.title,
            "sections": sections,
            "claims": self.study.claims,
            "figure_files": self.figures,
            "code": presenting_digest(),
        }
