"""A process that imports the libraries once, and forks the workers that run local jobs.

Importing takes a second, which is longer than most jobs' work. So a job's command, `client.py`,
passes its arguments and its standard streams to this server, and waits for the exit status. A job
on a cluster runs without the server.

A process's first job also pays for loading kernels and fonts, and for copying the memory that it
shares with the server. So a worker that has finished a job waits for another of the same *family*:
one batch's stages, or the figures. What one game's rules do to a process thus never reaches the
computing of another game. A job that sums up the study takes any worker.

`multiprocessing` has a fork server too, but only Python code in Snakemake's own process could use
it, and a rule's shell command could not.
"""

import ctypes
import marshal
import os
import select
import signal
import socket
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, NoReturn, Self

from ludochain.pipeline import client
from ludochain.pipeline.client import STREAMS

#: The command that runs a function of `jobs`.
JOB = [sys.executable, "-P", "-S", client.__file__]
SERVE = "--serve"
DRAW = "draw_figure"
SUMMARIES = {"merge_tables", "check_claims", "write_macros", "write_report"}
STDIN = STREAMS[0]
#: A worker that has needed more memory than this ends after its job, to give that memory back.
MOST_KEPT_MB = 600

#: The libraries read these as they are imported.
LIBRARY_SETTINGS = {
    # A job's threads are for our own loops, since the last digits of linear algebra would depend
    # on how many it had.
    **{f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "GOTO", "MKL", "NUMEXPR")},
    "VECLIB_MAXIMUM_THREADS": "1",
    # With a pool of its own, pyarrow could not use the memory that NumPy has freed.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}
#: Settings of `mallopt`, by their numbers: the size from which an allocation is mapped by itself,
#: and how much free memory is kept. By default glibc gives freed memory back at once, and takes a
#: page fault to have it again. For NumPy's temporary arrays that is a tenth of a job's time.
KEEP_MEMORY = {-3: 2**25, -1: 2**27}


class Request(NamedTuple):
    #: The job's standard streams. From the server to a worker, the client's connection follows.
    descriptors: list[int]
    folder: str
    words: list[str]

    @classmethod
    def receive(cls, source: socket.socket) -> Self:
        """Raises `EOFError` or `ConnectionError` if the other end has closed."""
        descriptors = socket.recv_fds(source, 1, len(STREAMS) + 1)[1]
        with source.makefile("rb") as file:
            return cls(descriptors, *marshal.load(file))

    def pass_on(self, channel: socket.socket, connection: socket.socket) -> None:
        socket.send_fds(channel, [b"-"], [*self.descriptors, connection.fileno()])
        channel.sendall(marshal.dumps((self.folder, self.words)))

    @property
    def family(self) -> Path | None:
        """A folder that stands for its family. None if it sums up the study."""
        if self.words[0] in SUMMARIES:
            return None
        if self.words[0] == DRAW:
            return Path(self.folder)
        # A batch has a folder of its own for its logs.
        return Path(self.folder, self.words[self.words.index("--log") + 1]).parent

    def close(self) -> None:
        for descriptor in self.descriptors:
            os.close(descriptor)


@dataclass
class Worker:
    family: Path | None
    draws: bool
    #: Requests go to the worker on this, and a byte comes back whenever it is ready for another.
    channel: socket.socket
    is_idle: bool = False


class Server:
    def __init__(self, listener: socket.socket) -> None:
        self.listener = listener
        self.workers: list[Worker] = []

    def serve(self) -> None:
        """Hand out jobs until Snakemake ends, and so closes this process's standard input."""
        while True:
            sockets = self.listener, *(worker.channel for worker in self.workers)
            ready = select.select([STDIN, *(each.fileno() for each in sockets)], [], [])[0]
            if STDIN in ready:
                break
            for worker in [each for each in self.workers if each.channel.fileno() in ready]:
                self._hear_from(worker)
            if self.listener.fileno() in ready:
                # A client or a worker may have been killed just now.
                with self.listener.accept()[0] as connection, suppress(EOFError, ConnectionError):
                    self._hand_out(Request.receive(connection), connection)
            _collect_children(os.WNOHANG)
        for worker in self.workers:
            worker.channel.close()
        _collect_children(0)

    def _hear_from(self, worker: Worker) -> None:
        worker.is_idle = False
        with suppress(ConnectionError):
            worker.is_idle = bool(worker.channel.recv(1))
        if not worker.is_idle:
            self._dismiss(worker)

    def _dismiss(self, worker: Worker) -> None:
        self.workers.remove(worker)
        worker.channel.close()

    def _hand_out(self, request: Request, connection: socket.socket) -> None:
        worker = self._take_idle(request.family) or self._fork(request, connection)
        worker.is_idle = False
        try:
            request.pass_on(worker.channel, connection)
        finally:
            request.close()

    def _take_idle(self, family: Path | None) -> Worker | None:
        """A worker for a job of this family, if one is free. Those that draw are worth most."""
        idle = sorted((each for each in self.workers if each.is_idle), key=lambda each: each.draws)
        for worker in idle:
            if worker.family == family:
                return worker
        if idle and family is None:
            worker = idle[-1]
            if not worker.draws:
                worker.family = None  # It is about to load every game's rules.
            return worker
        if idle:
            self._dismiss(idle[0])  # So there are never more workers than jobs at one time.
        return None

    def _fork(self, request: Request, connection: socket.socket) -> Worker:
        from ludochain.pipeline.worker import preload_drawing

        if draws := request.words[0] == DRAW:
            preload_drawing()
        ours, theirs = socket.socketpair()
        self.workers.append(worker := Worker(request.family, draws, ours))
        if os.fork() == 0:
            # A copy left open here would keep the other end from seeing that one has closed.
            request.close()
            for each in self.listener, connection, *(other.channel for other in self.workers):
                each.close()
            _work(theirs)
        theirs.close()
        return worker


def serve(descriptor: int, will_draw: bool = False) -> NoReturn:
    from ludochain.pipeline.worker import preload, preload_drawing

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with suppress(AttributeError):  # Only glibc has it.
        for setting, size in KEEP_MEMORY.items():
            ctypes.CDLL(None).mallopt(setting, size)
    preload()
    if will_draw:
        preload_drawing()
    with socket.socket(fileno=descriptor) as listener:
        Server(listener).serve()
    os._exit(0)


def _work(channel: socket.socket) -> NoReturn:
    """Run the jobs that the server sends, until one fails or takes much memory."""
    from ludochain.pipeline.worker import forget_job, peak_megabytes, run_job

    own_streams = [os.dup(number) for number in STREAMS]
    stays = True
    with suppress(EOFError, ConnectionError):
        while stays:
            request = Request.receive(channel)
            *streams, connection = request.descriptors
            _redirect(streams)
            os.chdir(request.folder)
            # The job stops with its command or with Snakemake, whose ends of these then close.
            status = run_job(request.words, lifelines=(connection, own_streams[0]))
            _redirect(own_streams)
            if stays := status == 0 and peak_megabytes() <= MOST_KEPT_MB:
                channel.sendall(b"-")  # This comes first, since the next job may follow at once.
            os.write(connection, bytes([status]))
            request.close()
            if stays:
                forget_job()
    os._exit(0)


def _redirect(streams: list[int]) -> None:
    for stream, number in zip(streams, STREAMS, strict=True):
        os.dup2(stream, number)


def _collect_children(options: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass
