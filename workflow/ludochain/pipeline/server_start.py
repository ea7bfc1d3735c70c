"""Start the job server from Snakemake's process, at no cost to a run that has nothing to do."""

import atexit
import gc
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress

from ludochain.pipeline.client import ADDRESS, PIPELINE
from ludochain.pipeline.server import LIBRARY_SETTINGS, SERVE, STDIN, serve

_is_offered = False


def offer() -> None:
    """Listen for jobs in Snakemake's process, and start the server when the first one comes."""

    def start(listener: socket.socket) -> None:
        with listener:
            select.select([listener], [], [])
            command = [*PIPELINE, SERVE, str(listener.fileno())]
            server = subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()])
        atexit.register(server.communicate)

    if listener := _listener():
        threading.Thread(target=start, args=[listener], daemon=True).start()


def offer_by_forking() -> Callable[[], None] | None:
    """The same before Snakemake or any rules are loaded, when the server can be a fork.

    It then shares the import of pandas, which Snakemake's plugin for Slurm is about to ask for.
    It gives a function that has the server import the rest at once, and not when a job needs it.
    """
    if "numpy" in sys.modules or not (listener := _listener()):
        return None
    os.environ.update(LIBRARY_SETTINGS)
    import pandas  # noqa: F401

    gc.freeze()
    waiting, lifeline = os.pipe()
    if (server := os.fork()) == 0:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.close(lifeline)
        os.dup2(waiting, STDIN)
        is_told = STDIN in select.select([STDIN, listener.fileno()], [], [])[0]
        if is_told and not os.read(STDIN, 1):
            os._exit(0)  # No job came.
        serve(listener.detach(), will_draw=is_told)
    listener.close()
    os.close(waiting)
    atexit.register(os.waitpid, server, 0)
    atexit.register(os.close, lifeline)

    def import_now() -> None:
        with suppress(BrokenPipeError):
            os.write(lifeline, b"-")

    return import_now


def _listener() -> socket.socket | None:
    """A socket that jobs know of. None if there already is one, or if there can be no server."""
    global _is_offered
    # Forking after the libraries are loaded is known to be safe only on Linux.
    if _is_offered or sys.platform != "linux":
        return None
    _is_offered = True
    folder, listener = tempfile.mkdtemp(prefix="ludochain-"), socket.socket(socket.AF_UNIX)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    try:
        listener.bind(address := f"{folder}/jobs")
    except OSError:  # A socket's path may have only about 100 characters.
        listener.close()
        return None
    listener.listen()
    os.environ[ADDRESS] = address
    return listener
