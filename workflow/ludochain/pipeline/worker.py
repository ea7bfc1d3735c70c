"""Run one job from its command line, and keep a log of it."""

import argparse
import gc
import inspect
import os
import resource
import select
import shlex
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, get_args, get_origin

from ludochain.errors import LudochainError
from ludochain.fingerprint import code_is_as_planned
from ludochain.games.python.loaded import load_rules
from ludochain.model.capacity import cores, explaining_memory_errors, free_memory, limit_threads
from ludochain.pipeline.atomic import abandon
from ludochain.pipeline.terminal import tolerate_any_locale

STOPS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP

#: The function that each rule runs. A job that is not forked from the server imports only its own.
JOBS = {
    "build_chain": "ludochain.pipeline.jobs.models:build_chain",
    "learn_policy": "ludochain.pipeline.jobs.models:learn_policy",
    "solve_exactly": "ludochain.pipeline.jobs.exact:solve_exactly",
    "simulate_seed": "ludochain.pipeline.jobs.simulate:simulate_seed",
    "simulate_piece": "ludochain.pipeline.jobs.simulate:simulate_piece",
    "tabulate": "ludochain.pipeline.jobs.tables:tabulate",
    "run_batch": "ludochain.pipeline.jobs.tables:run_batch",
    "merge_tables": "ludochain.pipeline.jobs.report:merge_tables",
    "write_macros": "ludochain.pipeline.jobs.report:write_macros",
    "write_report": "ludochain.pipeline.jobs.report:write_report",
    "check_claims": "ludochain.pipeline.jobs.claims:check_claims",
    "draw_figure": "ludochain.pipeline.jobs.figures:draw_figure",
}


def preload() -> None:
    """Import what most jobs need, for the server's forks to share."""
    import pyarrow.dataset  # noqa: F401
    import scipy.sparse.csgraph
    import scipy.sparse.linalg
    import scipy.special  # noqa: F401
    from numba.core.registry import cpu_target

    from ludochain.games import computation  # noqa: F401
    from ludochain.model import allowance  # noqa: F401
    from ludochain.pipeline.jobs import tables  # noqa: F401
    from ludochain.sampling import streams  # noqa: F401

    # numba leaves most of its importing to the first call of a compiled function, which does this.
    cpu_target.target_context.refresh()
    gc.freeze()


@cache
def preload_drawing() -> None:
    """Import what figures and the report need, which a run to `tables` does without."""
    import matplotlib.backends.backend_agg
    import matplotlib.backends.backend_pdf  # noqa: F401

    from ludochain.pipeline.jobs import figures, report  # noqa: F401

    gc.freeze()


def run_job(words: Sequence[str], lifelines: Sequence[int] = ()) -> int:
    """Run the job that `words` name, with the options that follow.

    Gives the exit status. The job is abandoned if any of the descriptors in `lifelines` closes.
    """
    with _stopping_cleanly(lifelines):
        return _run_and_log(words)


def forget_job() -> None:
    """Prepare a worker for its next job."""
    load_rules.cache_clear()  # Each job checks anew that the rules' inputs are as planned.
    gc.collect(1)  # A figure refers to itself, and would keep its pixels.


def _run_and_log(words: Sequence[str]) -> int:
    began, job = time.perf_counter(), resolve_name(JOBS[words[0]])
    tolerate_any_locale()
    arguments = _parse(job, words[1:])
    log: Path = arguments.pop("log")
    limit_threads(arguments["threads"])
    if "threads" not in inspect.signature(job).parameters:
        del arguments["threads"]
    with log.open("w", encoding="utf-8", errors="backslashreplace") as record:
        print(shlex.join(words), file=record)
        print(f"threads: {cores()}, free: {free_memory() / 2**20:.0f} MB", file=record, flush=True)
        try:
            _require_planned_code()
            with explaining_memory_errors():
                job(**arguments)
            _require_planned_code()
        except Exception as error:
            expected = isinstance(error, LudochainError | OSError)
            message = str(error) if expected else traceback.format_exc()
            print(f"\n{message}\n(log: {log})\n", file=sys.stderr)
            print(message, file=record)
            return 1
        finally:
            sys.stdout.flush()
        print(
            f"done in {time.perf_counter() - began:.2f} s, {peak_megabytes():.0f} MB", file=record
        )
    return 0


@contextmanager
def _stopping_cleanly(lifelines: Sequence[int]) -> Iterator[None]:
    """Leave nothing half written after Ctrl-C, or the SIGTERM that Slurm sends at a time limit.

    Python would run a handler only once a compiled loop had returned, so a thread waits instead.
    """
    signalled, notify = os.pipe()
    os.set_blocking(notify, False)
    signal.set_wakeup_fd(notify)
    # Under nohup, for one, a signal is to stay ignored.
    heeded = [number for number in STOPS if signal.getsignal(number) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, lambda number, frame: None) for number in heeded}

    def watch() -> None:
        while select.select([signalled, *lifelines], [], [])[0] == [signalled]:
            if not (received := os.read(signalled, 1)):
                return  # The job is over.
            if received[0] in STOPS:
                break
        abandon(128 + signal.SIGTERM)

    (watcher := threading.Thread(target=watch, daemon=True)).start()
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(-1)
        os.close(notify)
        watcher.join()
        os.close(signalled)


def _require_planned_code() -> None:
    if not code_is_as_planned():
        raise LudochainError("ludochain's code was edited during the run. Run it again.")


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**20


def _parse(job: Callable[..., None], words: Sequence[str]) -> dict[str, Any]:
    """Each parameter of the job is an option of the same name and type. Any job takes --threads."""
    parser = argparse.ArgumentParser(job.__name__, conflict_handler="resolve")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--log", type=Path, required=True)
    for name, parameter in inspect.signature(job).parameters.items():
        option, kind = f"--{name.replace('_', '-')}", parameter.annotation
        if get_origin(kind) is list:
            parser.add_argument(option, type=get_args(kind)[0], nargs="*", required=True)
        else:
            parser.add_argument(option, type=kind, required=True)
    return vars(parser.parse_args(words))
