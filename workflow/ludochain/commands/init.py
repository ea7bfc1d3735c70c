"""`ludochain init`: a starter study, whose Snakefile uses this workflow as a module."""

import os
import shutil
from pathlib import Path

from ludochain.errors import InputError
from ludochain.home import PROFILES, STARTER


def init(folder: Path) -> None:
    copies = {folder / path.name: path for path in sorted(STARTER.iterdir())}
    copies |= {folder / path.relative_to(PROFILES.parent): path for path in PROFILES.glob("*/*")}
    folders = sorted({parent for path in copies for parent in path.parents})
    in_the_way = [*copies, *(path for path in folders if not path.is_dir())]
    if taken := [str(path) for path in in_the_way if os.path.lexists(path)]:
        raise InputError(f"Nothing was written, since these exist already: {', '.join(taken)}.")
    for copy, original in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original, copy)
    print(f"Wrote a study in {folder}. Edit board.yaml and study.yaml, then run snakemake there.")
