"""Outputs that appear whole or not at all, whatever kills the job."""

import json
import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, NoReturn

from ludochain.errors import DamageError
from ludochain.fingerprint import digest

#: How the name of a folder starts while an output is being written in it.
PARTIAL = ".partial-"
#: A folder's list of its own files, with their sizes.
CONTENTS = "contents.json"

_unfinished: set[Path] = set()
_beginning = threading.Lock()


@contextmanager
def scratch_folder(beside: Path) -> Iterator[Path]:
    """An empty folder for work on this output, which is deleted however the job ends."""
    beside.parent.mkdir(parents=True, exist_ok=True)
    # An earlier attempt that was killed outright, as for lack of memory, could not clear up.
    prefix = f"{PARTIAL}{digest(beside.name)}-"
    for earlier in os.scandir(beside.parent):
        if earlier.name.startswith(prefix):
            shutil.rmtree(earlier, ignore_errors=True)
    with _beginning:
        _unfinished.add(scratch := Path(mkdtemp(prefix=prefix, dir=beside.parent)))
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        _unfinished.discard(scratch)


@contextmanager
def atomically(final: str | Path) -> Iterator[Path]:
    """A path at which to write a file or a folder. It is moved into place if all goes well."""
    final = Path(final)
    with scratch_folder(final) as scratch:
        yield (partial := scratch / final.name)
        if partial.is_dir():
            sizes = {path.name: path.stat().st_size for path in sorted(partial.iterdir())}
            with (partial / CONTENTS).open("x", encoding="utf-8") as contents:
                json.dump(sizes, contents)
        for path in partial.iterdir() if partial.is_dir() else [partial]:
            # A full disk may be reported only now, and a crash could otherwise outrun the data.
            with path.open("rb+") as file:
                os.fsync(file)
        if final.is_dir():
            final.rename(scratch / "replaced")
        partial.replace(final)


def abandon(status: int) -> NoReturn:
    """Delete what is half written, and end the process. Any thread may call this."""
    with _beginning:
        for scratch in _unfinished.copy():
            shutil.rmtree(scratch, ignore_errors=True)
        os._exit(status)


def write_text(final: str | Path, text: str) -> None:
    with atomically(final) as path:
        path.write_text(text, encoding="utf-8")


def as_json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, indent=1) + "\n"


def write_json(final: str | Path, data: object) -> None:
    write_text(final, as_json(data))


def read_json(path: str | Path) -> Any:
    try:
        return json.loads(Path(path).read_text(encoding="utf-8"))
    except ValueError:
        raise DamageError(path) from None
