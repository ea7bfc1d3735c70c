"""The job that draws a figure."""

from functools import lru_cache
from pathlib import Path

from ludochain.config.study_keys import Style
from ludochain.figures.canvas import draw_or_explain, save
from ludochain.figures.catalogue import figures_of
from ludochain.games.kinds import stored_presentation
from ludochain.pipeline.atomic import read_json
from ludochain.pipeline.receipts import with_receipt
from ludochain.tables.views import Experiment


def draw_figure(stamp: Path, figure: str, files: list[Path]) -> None:
    wanted = read_json(stamp)
    parts = tuple(Path(part) for part in wanted["parts"])
    experiment = _experiment(wanted["experiment"], parts)
    drawing = draw_or_explain(figures_of(experiment)[figure], experiment, Style(**wanted["style"]))
    for file in files:
        with with_receipt(file) as path:
            save(drawing, path)


@lru_cache(maxsize=1)
def _experiment(name: str, parts: tuple[Path, ...]) -> Experiment:
    """A worker's figures share the tables that they read. A part's name says all that it holds."""
    return Experiment(name, parts, stored_presentation)
