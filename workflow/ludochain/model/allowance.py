"""The limits that the system puts on this process's memory, as the bytes that each still allows."""

import os
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

PROC = Path("/proc/self")
#: For each version of cgroups, by its type of file system: the file of the limit, and the entries
#: of `memory.stat` that count against it. The rest is cached files, which the system can drop.
CGROUPS = {
    "cgroup2": ("memory.max", ("anon", "shmem")),
    "cgroup": ("memory.limit_in_bytes", ("total_rss", "total_shmem")),
}
#: A Slurm job's megabytes, under a name that Snakemake does not remove before it calls `srun`.
JOB_MEGABYTES = "LUDOCHAIN_JOB_MB"


def allowances() -> Iterator[int]:
    yield int(psutil.virtual_memory().available)
    yield from _under_slurm()
    # macOS has no cgroups, and does not enforce `ulimit -v`.
    if sys.platform == "linux":
        yield from _under_ulimit()
        yield from _under_cgroups()


def _under_ulimit() -> Iterator[int]:
    """`ulimit -v` and `ulimit -d` count what is mapped, whether or not it has been used."""
    mapped = psutil.Process().memory_info()
    for kind, used in (resource.RLIMIT_AS, mapped.vms), (resource.RLIMIT_DATA, mapped.data):
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            yield limit - used


def _under_cgroups() -> Iterator[int]:
    for kind, folder in _cgroups():
        limit_file, counted = CGROUPS[kind]
        # A group without a limit has no such file, or the word "max" in it.
        with suppress(OSError, ValueError):
            limit = int((folder / limit_file).read_text())
            usage = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
            yield limit - sum(int(usage.get(entry, 0)) for entry in counted)


def _cgroups() -> Iterator[tuple[str, Path]]:
    """The type and the folder of this process's cgroup, and of each one above it."""
    try:
        memberships, mounts = (
            os.fsdecode((PROC / name).read_bytes()).splitlines() for name in ("cgroup", "mountinfo")
        )
    except OSError:
        return
    groups = {}
    for _, controllers, group in (line.split(":", 2) for line in memberships):
        if not controllers:
            groups["cgroup2"] = PurePosixPath(group)
        elif "memory" in controllers.split(","):
            groups["cgroup"] = PurePosixPath(group)
    for mount in mounts:
        place, _, system = mount.partition(" - ")
        kind, options = system.split()[0], system.split()[-1].split(",")
        if kind in groups and (kind == "cgroup2" or "memory" in options):
            # A container is shown only the groups from its own down.
            top, folder = place.split()[3:5]
            own = groups[kind]
            below = own.relative_to(top) if own.is_relative_to(top) else PurePosixPath()
            yield from ((kind, Path(folder, each)) for each in (below, *below.parents))


def _under_slurm() -> Iterator[int]:
    """A cluster without cgroups adds up the memory of a job's processes, to kill it if need be."""
    if megabytes := slurm_megabytes():
        used, process = 0, psutil.Process()
        with suppress(psutil.Error):
            for each in process, *process.parents():
                if each.name() == "slurmstepd":
                    break
                used += each.memory_info().rss
        yield megabytes * 2**20 - used


def slurm_megabytes() -> int:
    """What this job was given on this node, or 0 if there is no job or no limit."""

    def number(variable: str) -> int:
        text = os.environ.get(variable, "")
        return int(text) if text.isdecimal() else 0

    by_cpu = number("SLURM_MEM_PER_CPU") * number("SLURM_CPUS_ON_NODE")
    return number("SLURM_MEM_PER_NODE") or by_cpu or number(JOB_MEGABYTES)


def pass_on_slurm_limit() -> None:
    """Let the processes that this one starts know the job's limit."""
    os.environ[JOB_MEGABYTES] = str(slurm_megabytes())
