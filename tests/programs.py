"""Programs that some tests need, and that a user may not have."""

import os
import shutil

import pytest


def require(*programs, root=False):
    """Skips the test without them, except in CI, which must have them."""
    lacking = [name for name in programs if not shutil.which(name)]
    if lacking := lacking + ["root"] * (root and os.geteuid() != 0):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {', '.join(lacking)}")
