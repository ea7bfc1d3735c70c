"""No name in a figure's CSV file is a formula to a spreadsheet, and numbers stay numbers."""

import csv
from dataclasses import replace

import pandas as pd
import pytest

from drawing import draw, experiment_of
from ludochain.figures.canvas import save

LINK = '=HYPERLINK("x")'
FORMULAS = [LINK, "+a", "-1+2", "@SUM(1)", "\t=1", "\r=1", " =1"]
HARMLESS = ["-3", "+3", "-0.5", "-1e-05", "-1/3", "a=b", "a\r=1", "a\r\n=1", "é"]


@pytest.fixture(scope="module")
def drawing(tmp_path_factory):
    game = {"kind": "chain", "matrix": [[0.5, 0.5], [0.25, 0.75]], "states": [LINK, "-3"]}
    return draw("transition-graph", experiment_of(tmp_path_factory.mktemp("chain"), game))


def saved(drawing, folder):
    save(drawing, folder / "data.csv")
    with (folder / "data.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def test_a_states_name_stays_text(drawing, tmp_path):
    header, *rows = saved(drawing, tmp_path)
    assert {row[header.index("name")] for row in rows} == {f"'{LINK}", "-3"}
    assert LINK in set(drawing.data["name"])


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_only_formulas_are_marked_as_text_in_cells_and_headers(drawing, dtype, tmp_path):
    data = pd.DataFrame({"=a": pd.Series([*FORMULAS, *HARMLESS, None], dtype=dtype), -2: -1.5})
    cells = [*(f"'{each}" for each in FORMULAS), *HARMLESS, ""]
    expected = [["'=a", "-2"], *([cell, "-1.5"] for cell in cells)]
    assert saved(replace(drawing, data=data), tmp_path) == expected
