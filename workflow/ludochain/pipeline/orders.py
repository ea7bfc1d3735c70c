"""Keep the outputs that have stable names as current as those named by a digest.

Such a job reads an *order*: a file named by a digest of all that the job depends on. A new order
replaces the one before it, so it is always newer than outputs made from any other, even when a
study is changed back to what it once was.
"""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ludochain.fingerprint import digest
from ludochain.pipeline.atomic import read_json, write_json, write_text

NOW = ".snakemake/ludochain/now"
FIGURES = Path("results/figures")


@dataclass(frozen=True)
class Order:
    slot: str
    content: dict[str, Any]

    @cached_property
    def path(self) -> str:
        return f"results/orders/{self.slot}/{digest(self.content)}.json"

    @cached_property
    def is_placed(self) -> bool:
        """As the run begins."""
        return Path(self.path).exists()

    def place(self) -> None:
        for earlier in Path(self.path).parent.glob("*.json"):
            self._remove_dropped_figures(read_json(earlier))
            earlier.unlink()
        write_json(self.path, self.content)

    def _remove_dropped_figures(self, earlier: dict[str, Any]) -> None:
        kept = set(self.content.get("figure_files", ()))
        for path in (Path(name) for name in earlier.get("figure_files", ()) if name not in kept):
            if path.parent.parent == FIGURES and ".." not in path.parts:
                path.unlink(missing_ok=True)
                if path.parent.is_dir() and not any(path.parent.iterdir()):
                    path.parent.rmdir()

    def is_met_by(self, output: str) -> bool:
        paths = Path(self.path), Path(output)
        return all(map(Path.exists, paths)) and paths[0].stat().st_mtime <= paths[1].stat().st_mtime


def mark_the_time(orders: Iterable[Order]) -> str:
    """A file that is newer than every output, if any order is still to be placed."""
    if not (all(order.is_placed for order in orders) and Path(NOW).exists()):
        write_text(NOW, str(time.time_ns()))
    return NOW
