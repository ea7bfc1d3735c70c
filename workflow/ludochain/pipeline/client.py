"""A rule's shell command: have the server run a job, and end with the job's exit status.

It starts once for each job, so it runs without `site` and imports only what is written in C. Where
there is no server, as on a cluster, it becomes a full Python that runs the job itself.
"""

import _socket
import marshal
import posix
import sys

ADDRESS = "LUDOCHAIN_SERVER"
STREAMS = 0, 1, 2
#: Jobs run in this Python environment, whose libraries' versions are in the cache keys.
PIPELINE = [sys.executable, "-P", "-m", "ludochain.pipeline"]


def request(connection: _socket.socket, words: list[str]) -> int:
    """Send the standard streams, the working folder and the words. Gives the exit status."""
    streams = b"".join(number.to_bytes(4, sys.byteorder) for number in STREAMS)
    try:
        connection.sendmsg([b"-"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
        connection.sendall(marshal.dumps((posix.getcwd(), words)))
        status = connection.recv(1)
    except ConnectionError:
        status = b""
    except KeyboardInterrupt:
        return 130
    if not status:
        print(f"\nThe job {words[0]} was killed, perhaps for lack of memory.\n", file=sys.stderr)
        return 1
    return status[0]


def main(words: list[str]) -> None:
    connection = _socket.socket(_socket.AF_UNIX)
    address = posix.environ.get(ADDRESS.encode())
    if address and connection.connect_ex(address) == 0:
        posix._exit(request(connection, words))
    posix.execv(sys.executable, [*PIPELINE, *words])


if __name__ == "__main__":
    main(sys.argv[1:])
