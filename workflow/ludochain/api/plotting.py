"""The pipeline's figures, drawn for a notebook."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes

from ludochain.config.source import Source, unknown
from ludochain.config.study_keys import Style
from ludochain.config.values import word
from ludochain.errors import InputError
from ludochain.figures import canvas, catalogue
from ludochain.figures.figure import Figure, NothingToDraw
from ludochain.tables.views import Experiment


def drawable(experiment: Experiment) -> Iterator[str]:
    """Only drawing a figure tells whether the tables have what it needs."""
    for figure in _candidates(experiment):
        with suppress(NothingToDraw):
            canvas.draw(figure, experiment)
            yield figure.name


def _candidates(experiment: Experiment) -> list[Figure]:
    first, *others = experiment.variants
    if first.point:
        return [catalogue.sweep, catalogue.sweep_seats, catalogue.sweep_options]
    # A kind's own figure replaces a general one of the same name.
    own = {
        each.name: each for each in first.presentation.figures([variant.game for variant in others])
    }
    comparisons = [catalogue.variants] if others else []
    return [*own.values(), *comparisons, catalogue.convergence]


def plot(
    experiment: Experiment, name: str | None, axes: Axes | None, style: Mapping[str, Any]
) -> Axes:
    source = Source("plot", Path())
    look = Style.read(style, source)
    source.refuse_if_faulty()
    assert look
    if name is None and (name := next(drawable(experiment), None)) is None:
        raise InputError("these results have nothing to draw. Their notes may say why.")
    figure = catalogue.figures_of(experiment).get(word(name).replace("_", "-"))
    if figure is None:
        raise InputError(unknown("figure", name, drawable(experiment)))
    try:
        drawing = canvas.draw(figure, experiment, axes, look)
    except NothingToDraw as reason:
        raise InputError(f"{figure.name} cannot be drawn. {reason}") from None
    if drawing.warning:
        warnings.warn(drawing.warning, stacklevel=3)
    if axes is None:
        from matplotlib import pyplot

        pyplot.figure(drawing.figure)  # so that Jupyter and pyplot.show() display it
    return drawing.panels[0]
