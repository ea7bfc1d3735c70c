"""What a run mends before it starts: a dead run's lock, files cut short, and lost receipts."""

import fcntl
import os
import shutil
import socket
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ludochain.errors import DamageError
from ludochain.pipeline.atomic import CONTENTS, PARTIAL, read_json
from ludochain.pipeline.ownership import is_ours
from ludochain.pipeline.plan import Plan
from ludochain.pipeline.receipts import RESULTS, Receipt, read_receipt, write_receipt

LOCKS = Path(".snakemake/locks")
OWNER = Path(".snakemake/ludochain/owner")

#: What the last bytes of a whole file hold, and within how many bytes of its end.
ENDINGS = {
    ".parquet": (b"PAR1", 4),
    ".npz": (b"PK\x05\x06", 22),
    ".png": (b"IEND", 8),
    ".gif": (b"\x00;", 2),
    ".pdf": (b"%%EOF", 32),
    ".svg": (b"</svg>", 32),
    ".html": (b"</html>", 32),
    ".json": (b"}\n", 2),
}
TEXT_ENDING = b"\n", 1


def claim_folder() -> None:
    """Record this run as alive, and clear up after an earlier one on this host that was killed.

    Snakemake's lock does not name its owner. So the owner's host is noted in a file, on which every
    run holds an `flock` that the system releases however the process ends.
    """
    OWNER.parent.mkdir(parents=True, exist_ok=True)
    descriptor, host = os.open(OWNER, os.O_RDWR | os.O_CREAT, 0o666), socket.gethostname()
    # This fails if another run is alive, or if the file system cannot tell.
    with suppress(OSError):
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if our_locks() and OWNER.read_text(encoding="utf-8") == host:
            print("An earlier run on this host was killed. Removing its lock.", file=sys.stderr)
            for path in [*our_locks(), *partial_files()]:
                remove(path)
        if not our_locks():
            OWNER.write_text(host, encoding="utf-8")
    with suppress(OSError):
        fcntl.flock(descriptor, fcntl.LOCK_SH)


def our_locks() -> list[Path]:
    """Snakemake's lock files that list files of this workflow."""
    ours = b"results/variants/", b"results/stamps/"
    return [path for path in LOCKS.glob("*.lock") if any(map(path.read_bytes().__contains__, ours))]


def partial_files() -> list[Path]:
    return list(RESULTS.glob(f"**/{PARTIAL}{'[0-9a-f]' * 16}-*"))


def restore_receipts(plan: Plan) -> None:
    """Give one to each whole result that is known only by a signature."""
    results = [*map(Path, plan.receipted), *plan.stamps["report"].dropped_figures()]
    unlisted = (path for path in results if path.is_file() and not read_receipt(path))
    lacking = [path for path in unlisted if is_ours(path) and _file_is_whole(path)]
    # Other files are known by a JSON file that has no receipt, so those come last.
    for path in sorted(lacking, key=lambda path: path.suffix == ".json"):
        write_receipt(path, Receipt.of(path))


def remove_damaged(plan: Plan, dry_run: bool) -> None:
    """Snakemake makes a missing file again when it is needed, but trusts any file that exists.

    Every file of the plan must be known to be ours.
    """
    for path in _damaged(plan):
        action = "A run will delete it" if dry_run else "It has been deleted"
        print(f"warning: {path} is damaged. {action}, to be made again.", file=sys.stderr)
        if not dry_run:
            remove(path)


def _damaged(plan: Plan) -> Iterator[Path]:
    for path in map(Path, plan.outputs + plan.cached_files):
        with suppress(FileNotFoundError):
            if not (_folder_is_whole(path) if path.is_dir() else _file_is_whole(path)):
                yield path


def _file_is_whole(path: Path) -> bool:
    size = path.stat().st_size
    if receipt := read_receipt(path):
        return size == receipt.size
    ending, within = ENDINGS.get(path.suffix, TEXT_ENDING)
    with path.open("rb", buffering=0) as file:
        file.seek(max(0, size - within))
        return ending in file.read(within)


def _folder_is_whole(folder: Path) -> bool:
    sizes = {entry.name: entry.stat().st_size for entry in os.scandir(folder)}
    with suppress(FileNotFoundError, DamageError):
        return bool(read_json(folder / CONTENTS).items() <= sizes.items())
    return False


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
