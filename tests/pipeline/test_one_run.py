"""What `read_results` gives is of one run, whatever happens to the folder afterwards."""

import shutil

import pytest

from ludochain import InputError, read_results
from studies import BOARD_MEAN, ROOT

pytestmark = pytest.mark.xdist_group("small study")

READS = {
    "a table": lambda results: results.by_turn,
    "a quantity": lambda results: results["mean_length"],
    "a plot": lambda results: results.plot("length", experiment="board"),
    "advice": lambda results: results.advise(0),
    "its text": repr,
}


@pytest.fixture
def later(shortened):
    return shortened / "results/tables"


def replace_tables(folder, source):
    shutil.rmtree(folder / "results/tables")
    shutil.copytree(source, folder / "results/tables", copy_function=shutil.copy)


@pytest.mark.parametrize("read", READS)
def test_results_say_that_they_are_gone_once_another_run_has_replaced_them(folder, later, read):
    results = read_results(folder / "results")
    variants = results.variants
    replace_tables(folder, later)
    with pytest.raises(InputError, match=r"these results are gone.* from another run"):
        READS[read](results)
    assert results.variants.equals(variants)


def test_so_do_results_from_the_first_release(folder, later):
    replace_tables(folder, ROOT / "tests/formats/1/tables")
    results = read_results(folder / "results")
    replace_tables(folder, later)
    with pytest.raises(InputError, match="these results are gone"):
        results["mean_length"]


def test_the_same_tables_written_again_are_still_read(folder, finished):
    results = read_results(folder / "results")
    replace_tables(folder, finished / "results/tables")
    assert results["mean_length"]["board", "plain"] == pytest.approx(BOARD_MEAN)


def test_during_a_merge_no_table_is_empty_or_of_the_run_before(folder, later):
    tables = folder / "results/tables"
    shutil.copy(later / "summary.parquet", tables)
    (tables / "by_turn.parquet").unlink()
    results = read_results(folder / "results")
    for table in "by_turn", "claims":
        with pytest.raises(InputError, match=f"not yet complete: .*{table}.parquet"):
            getattr(results, table)
    replace_tables(folder, later)
    assert set(results.by_turn.experiment) == {"board"}
    assert results.claims.empty
