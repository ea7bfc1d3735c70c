"""Outputs that appear whole or not at all, whatever kills the job."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp
from typing import Any


@contextmanager
def atomically(final: str | Path) -> Iterator[Path]:
    """A path at which to write a file or a folder. It is moved into place if all goes well."""
    final = Path(final)
    final.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(mkdtemp(prefix=".partial-", dir=final.parent))
    try:
        yield (partial := scratch / final.name)
        for path in partial.iterdir() if partial.is_dir() else [partial]:
            # A full disk may be reported only now, and a crash could otherwise outrun the data.
            with path.open("rb+") as file:
                os.fsync(file)
        if final.is_dir():
            final.rename(scratch / "replaced")
        partial.replace(final)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def write_text(final: str | Path, text: str) -> None:
    with atomically(final) as path:
        path.write_text(text, encoding="utf-8")


def write_json(final: str | Path, data: object) -> None:
    write_text(final, json.dumps(data, ensure_ascii=False, indent=1) + "\n")


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_text(encoding="utf-8"))
