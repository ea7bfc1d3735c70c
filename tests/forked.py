"""Run a command in a fork of a process that has imported its libraries.

Importing takes longer than the work of a small study. So the forks also share one job server, where
a user's run starts its own. A test of how processes start and stop needs `studies.shell` instead.
"""

import atexit
import multiprocessing
import os
import socket
import subprocess
import sys
from functools import cache
from importlib import import_module
from pkgutil import resolve_name, walk_packages
from tempfile import NamedTemporaryFile, TemporaryDirectory

PRELOADED = [
    "ludochain.cli",
    "ludochain.commands.run",
    "ludochain.pipeline.resources",
    "smart_open",
    "snakemake.cli",
    "snakemake.report.html_reporter",
    "snakemake_executor_plugin_slurm",
]


def run(folder, main, words, path=None):
    """Call the function that `main` names, with `path` first on Python's path."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(PRELOADED)
    words = [str(word) for word in words]
    with NamedTemporaryFile("r", encoding="utf-8") as said:
        arguments = folder, main, words, path, said.name, _job_server()
        process = context.Process(target=_in_the_fork, args=arguments)
        process.start()
        process.join()
        return subprocess.CompletedProcess(words, process.exitcode, said.read())


def _in_the_fork(folder, main, words, path, output, address):
    os.chdir(folder)
    for stream in 1, 2:
        os.dup2(os.open(output, os.O_WRONLY | os.O_APPEND), stream)
    if path:
        sys.path.insert(0, str(path))
        for name in [name for name in sys.modules if name.partition(".")[0] == "ludochain"]:
            del sys.modules[name]
    else:
        from ludochain.pipeline import client, server_start

        server_start.offer = lambda: os.environ.update({client.ADDRESS: address})
    try:
        resolve_name(main)(words)
    finally:
        atexit._run_exitfuncs()  # A fork would skip them.


@cache
def _job_server():
    """The address of a server that lasts as long as this process."""
    from ludochain.pipeline import server

    folder = TemporaryDirectory()
    atexit.register(folder.cleanup)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := f"{folder.name}/jobs")
        listener.listen()
        process = subprocess.Popen(
            [sys.executable, "-P", __file__, str(listener.fileno())],
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            env=os.environ | server.LIBRARY_SETTINGS,
        )
    atexit.register(process.communicate)
    return address


def _serve(descriptor):
    """Import every module first, where each job would import those of its own game."""
    import gc

    import ludochain
    from ludochain.pipeline import server

    gc.set_threshold(200_000)
    for module in walk_packages(ludochain.__path__, "ludochain."):
        if not module.name.endswith("__main__"):
            import_module(module.name)
    server.serve(descriptor)


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
