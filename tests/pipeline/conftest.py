import shutil

import pytest

from studies import STUDY, ludochain, set_up, write_study


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """The small study, run once. Tests that use it are in the xdist group "small study"."""
    folder = tmp_path_factory.mktemp("finished")
    set_up(folder)
    ludochain(folder, "run", "study.yaml", "-c2")
    return folder


@pytest.fixture(scope="session")
def shortened(finished, tmp_path_factory):
    """The same, run again without its second experiment, one of whose files a user had replaced."""
    folder = shutil.copytree(finished, tmp_path_factory.mktemp("shortened") / "study")
    (folder / "results/figures/spinner/sweep.csv").write_text("my own data\n")
    write_study(folder, STUDY | {"experiments": STUDY["experiments"][:1]})
    ludochain(folder, "run", "study.yaml")
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "study")
