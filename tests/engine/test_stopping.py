"""Ctrl-C stops compiled rules, even in an endless loop."""

import subprocess
import sys

from choosing import written

# Python never meets the loop, since no state that it samples is the 998th.
RULES = """
def start():
    return 0
def step(n, bad=-1):
    k = n
    while n == bad and k >= 0:
        k = (k * 7 + 1) % 10
    if n < 1_000:
        yield Choice("on"), k + 1
"""
PROGRAM = f"""
import os, signal, threading
import ludochain
from ludochain.sampling import direct

signal.signal(signal.SIGINT, signal.default_int_handler)
direct.HOPELESS_GAMES = 10**9
game = {written(RULES, engine="compiled", objective="minimise length")!r}
played = dict(games=5_000, threads=2, max_states=1, policy="random")
calls = [
    lambda **keys: ludochain.analyse(game, policy="random", **keys),
    lambda **keys: ludochain.analyse(game, value_only=True, **keys),
    lambda **keys: ludochain.simulate(game, **played, **keys),
]
for call in calls:
    call()
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        call(bad=998)
    except KeyboardInterrupt:
        print("stopped")
"""


def test_listing_solving_and_playing_all_stop_and_leave_no_thread_running():
    # The process cannot exit while one of its threads is still in the loop.
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True, timeout=300)
    assert printed.split() == ["stopped"] * 3
