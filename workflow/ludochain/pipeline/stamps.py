"""Stamp files, which keep the outputs that have fixed names up to date.

A stamp file lists all that its outputs depend on: the cached files, the options and a digest of the
code. It is rewritten whenever that list changes, and Snakemake then redoes whatever reads it.
Snakemake's `params` trigger would do the same, but only for as long as `.snakemake/` is kept.
"""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ludochain.errors import DamageError
from ludochain.fingerprint import digest
from ludochain.pipeline.atomic import as_json, read_json
from ludochain.pipeline.ownership import delete_if_ours
from ludochain.pipeline.receipts import write_result

CLOCK = ".snakemake/ludochain/clock"
FIGURES = Path("results/figures")


class Stamp:
    def __init__(self, name: str, content: dict[str, Any]) -> None:
        self.name, self.path = name, Path(f"results/stamps/{name}.json")
        self.content, self.key = content, digest(content)
        #: What the file held as the run began.
        self.earlier = self._read()
        self.is_current = digest(self.earlier) == self.key

    def _read(self) -> dict[str, Any]:
        with suppress(FileNotFoundError, IsADirectoryError, DamageError):
            if isinstance(held := read_json(self.path), dict):
                return held
        return {}

    def dropped_figures(self) -> list[Path]:
        """The files of the figures that have left the study. The report's stamp file lists them."""
        dropped = {*self.earlier.get("figure_files", ())} - {*self.content.get("figure_files", ())}
        paths = map(Path, dropped)
        return [path for path in paths if path.parent.parent == FIGURES and ".." not in path.parts]

    def write(self) -> None:
        delete_if_ours(self.dropped_figures())
        write_result(self.path, as_json(self.content))

    def is_met_by(self, output: str) -> bool:
        """Whether this output was made from the stamp file as it should now be."""
        if digest(self._read()) != self.key or not Path(output).exists():
            return False
        return self.path.stat().st_mtime <= Path(output).stat().st_mtime


def set_clock(stamps: Iterable[Stamp]) -> None:
    """Make the clock file newer than every output, if any stamp file is to be rewritten."""
    if not (all(stamp.is_current for stamp in stamps) and Path(CLOCK).exists()):
        # Snakemake disregards a newer input whose content is the same.
        Path(CLOCK).parent.mkdir(parents=True, exist_ok=True)
        Path(CLOCK).write_text(str(time.time_ns()))
