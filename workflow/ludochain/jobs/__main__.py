"""`python -m ludochain.jobs LOG STAGE ARGUMENTS…`: run a stage, and keep a log of it."""

import gc
import os
import sys
import time
import traceback
from importlib import import_module
from pathlib import Path

from ludochain.errors import LudochainError
from ludochain.fingerprint import code_is_as_planned


def main(log: str, stage: str, *arguments: str) -> None:
    began = time.perf_counter()
    with Path(log).open("w", encoding="utf-8") as record:
        print(stage, *arguments, file=record, flush=True)
        try:
            import_module(f"ludochain.jobs.{stage}").main(*arguments)
            if not code_is_as_planned():
                raise LudochainError("ludochain's code was edited during the run. Run it again.")
        except Exception as error:
            expected = isinstance(error, LudochainError | OSError | MemoryError)
            message = (str(error) or "Out of memory.") if expected else traceback.format_exc()
            print(f"\n{message}\n(log: {log})\n", file=sys.stderr)
            print(message, file=record)
            raise SystemExit(1) from None
        print(f"done in {time.perf_counter() - began:.2f} s", file=record)


# Most jobs last about a second, of which the collector's passes over freshly imported modules, and
# tearing those modules down, would take a third.
gc.set_threshold(200_000)
main(*sys.argv[1:])
sys.stdout.flush()
os._exit(0)
