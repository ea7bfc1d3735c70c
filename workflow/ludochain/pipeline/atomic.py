"""Outputs that appear whole or not at all, whatever kills the job."""

import json
import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

from ludochain.errors import DamageError
from ludochain.fingerprint import digest

#: How the name of an output starts while it is being written.
PARTIAL = ".partial-"
#: A folder's list of its own files, with their sizes.
CONTENTS = "contents.json"

_unfinished: set[Path] = set()
_beginning = threading.Lock()


@contextmanager
def scratch_path(beside: Path) -> Iterator[Path]:
    """A free name for work on this output. What is put there is deleted however the job ends."""
    beside.parent.mkdir(parents=True, exist_ok=True)
    # An earlier attempt that was killed outright, as for lack of memory, could not clear up.
    prefix = f"{PARTIAL}{digest(beside.name)}-"
    for earlier in os.listdir(beside.parent):  # noqa: PTH208
        if earlier.startswith(prefix):
            _discard(beside.parent / earlier)
    with _beginning:
        _unfinished.add(scratch := beside.parent / f"{prefix}{os.urandom(4).hex()}-{beside.name}")
    try:
        yield scratch
    finally:
        _discard(scratch)
        _unfinished.discard(scratch)


def _discard(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()


@contextmanager
def atomically(final: str | Path) -> Iterator[Path]:
    """A path at which to write a file or a folder. It is moved into place if all goes well."""
    final = Path(final)
    with scratch_path(final) as partial:
        yield partial
        if partial.is_dir():
            sizes = {path.name: path.stat().st_size for path in sorted(partial.iterdir())}
            with (partial / CONTENTS).open("x", encoding="utf-8") as contents:
                json.dump(sizes, contents)
        for path in partial.iterdir() if partial.is_dir() else [partial]:
            # A full disk may be reported only now, and a crash could otherwise outrun the data.
            with path.open("rb+") as file:
                os.fsync(file)
        if final.is_dir():
            with scratch_path(final.with_name(f"{final.name}-replaced")) as replaced:
                final.rename(replaced)
        partial.replace(final)


def abandon(status: int) -> NoReturn:
    """Delete what is half written, and end the process. Any thread may call this."""
    with _beginning:
        for scratch in _unfinished.copy():
            _discard(scratch)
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
