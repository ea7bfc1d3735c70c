"""`python -m ludochain.pipeline JOB --NAME VALUE… --log FILE`: run a function of `jobs`."""

import gc
import os
import sys

from ludochain.pipeline import server

# Most jobs are short. The collector's passes over freshly imported modules, and tearing those
# modules down at exit, would take a third of their time.
gc.set_threshold(200_000)
os.environ.update(server.LIBRARY_SETTINGS)
words = sys.argv[1:]
if words[0] == server.SERVE:
    server.serve(int(words[1]))

from ludochain.pipeline.worker import run_job  # noqa: E402

os._exit(run_job(words))
