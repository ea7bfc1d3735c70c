"""The memory guard sees each kind of limit."""

import os
import resource
import sys

import psutil
import pytest

from ludochain.model import allowance, capacity
from ludochain.model.capacity import Memory, OutOfMemory, explaining_memory_errors, free_memory

MB = 2**20
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these limits")


@on_linux
@pytest.mark.parametrize(("kind", "field"), [("RLIMIT_AS", "vms"), ("RLIMIT_DATA", "data")])
def test_ulimit_is_seen(monkeypatch, kind, field):
    # A real limit would bind the other tests in this process too.
    limit = getattr(psutil.Process().memory_info(), field) + 300 * MB
    limits = {getattr(resource, kind): limit}
    monkeypatch.setattr(resource, "getrlimit", lambda k: [limits.get(k, resource.RLIM_INFINITY)])
    assert free_memory() == pytest.approx(300 * MB, rel=0.1)


V1 = "memory.limit_in_bytes", "total_cache 999999999\ntotal_rss", "cgroup cgroup rw,memory"
V2 = "memory.max", "file 999999999\nanon", "cgroup2 cgroup2 rw"


@on_linux
@pytest.mark.parametrize(
    ("version", "member", "top", "limited"),
    [
        (V1, "4:memory:/slurm/job/step\n0::/", "/", "slurm/job"),
        (V1, "4:cpu,memory:/docker/a", "/docker/a", ""),
        (V2, "0::/slurm/job/step", "/", "slurm/job"),
        (V2, "0::/slurm/job/step", "/", "slurm/job/step"),
        (V2, "0::/", "/", ""),
    ],
)
def test_a_limit_on_the_cgroup_or_one_above_it_is_seen(
    tmp_path, monkeypatch, version, member, top, limited
):
    limit_file, usage, system = version
    mount = tmp_path / "mount"
    (mount / "slurm/job/step").mkdir(parents=True)
    (mount / "slurm/job/step" / limit_file).write_text("max\n")
    (mount / limited / limit_file).write_text(f"{400 * MB}\n")
    (mount / limited / "memory.stat").write_text(f"{usage} {100 * MB}\n")
    (tmp_path / "cgroup").write_text(member)
    (tmp_path / "mountinfo").write_text(f"40 36 0:36 {top} {mount} rw shared:9 - {system}\n")
    monkeypatch.setattr(allowance, "PROC", tmp_path)
    assert free_memory() == 300 * MB


@pytest.mark.parametrize(
    "variables",
    [{"SLURM_MEM_PER_NODE": "80"}, {"SLURM_MEM_PER_CPU": "20", "SLURM_CPUS_ON_NODE": "4"}],
)
def test_a_slurm_jobs_limit_is_seen_after_its_variables_are_removed(monkeypatch, variables):
    monkeypatch.setattr(os, "environ", dict(variables))
    allowance.pass_on_slurm_limit()
    for name in variables:
        del os.environ[name]
    assert free_memory() < 80 * MB


def test_work_that_outgrows_its_estimate_is_stopped(monkeypatch):
    held = 100 * MB
    monkeypatch.setattr(capacity, "_held", lambda: held)
    monkeypatch.setattr(capacity, "free_memory", lambda: 800 * MB - held)
    memory = Memory()
    memory.require(20 * MB, "a few states")
    held = 750 * MB
    with pytest.raises(OutOfMemory, match="more states would already take"):
        memory.require(40 * MB, "more states")


def test_an_allocation_that_fails_is_explained():
    with pytest.raises(OutOfMemory, match="does not fit in memory"), explaining_memory_errors():
        bytearray(2**62)
