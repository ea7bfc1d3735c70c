import gc
import os

import pytest

# As in the pipeline's jobs. Tests run side by side, where idle BLAS threads spin on a busy core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# With so many libraries loaded, collecting at Python's usual rate takes a twentieth of the time.
gc.set_threshold(50_000)

#: The longest go first. The default study compiles most kernels, so beside it run tests of others.
FIRST = ["pipeline/test_default_study", "compiler", "config", "solve", "pipeline"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests run in one process, so that what they share is made once."""
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
    items.sort(key=lambda item: [not item.nodeid.startswith(f"tests/{each}") for each in FIRST])
