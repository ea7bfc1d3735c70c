"""Draw a figure in the common style, on a new matplotlib figure or on given axes, and save it.

A figure's function takes an `Experiment` and one `Axes`, draws on it, and returns a `Plot`. For
several panels it calls `split`. The title and the legend are added here. `$` is plain text in this
style, so a user's names are never taken for mathematics.
"""

import json
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.figure
import matplotlib.style
import numpy as np
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import Collection
from matplotlib.gridspec import GridSpec, SubplotSpec
from matplotlib.lines import Line2D
from matplotlib.text import Text
from PIL.Image import Image, frombuffer
from PIL.PngImagePlugin import PngInfo

from ludochain.config.study_keys import Style
from ludochain.figures.figure import Figure, NothingToDraw
from ludochain.figures.font_files import embedding_only_glyphs, open_buffered
from ludochain.figures.fonts import add_fallbacks, require_font
from ludochain.figures.spreadsheet import write_csv
from ludochain.tables.views import Experiment

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PURPLE, INK, GREY, PALE = "#56B4E9", "#CC79A7", "#1A1A1A", "#767676", "#E4E4E4"

DPI = 200
SETTINGS: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler(color=[BLUE, RED, GREEN, ORANGE, PURPLE, SKY, INK]),
    "axes.titlelocation": "left",
    "axes.titlesize": 9,
    "font.size": 9,
    "grid.color": PALE,
    "grid.linewidth": 0.6,
    "hatch.linewidth": 0.5,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "pdf.fonttype": 42,
    "savefig.dpi": DPI,
    "svg.hashsalt": "ludochain",
    "text.color": INK,
    # At this resolution hinting cannot be seen, and it doubles the time that text takes.
    "text.hinting": "no_hinting",
    "text.parse_math": False,
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}
# Without a date, the same figure is the same bytes.
METADATA = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}
FULL_SIZE = 5.5  # inches of width, from which text has its full size
TITLE_LINE = 0.17  # inches
DEFAULT_STYLE = Style()


@dataclass(frozen=True)
class Plot:
    #: The answer that the figure shows.
    title: str
    caption: str
    #: What is plotted, to be saved beside the picture.
    data: pd.DataFrame
    #: In inches, with a title of up to two lines.
    height: float = 3.6
    #: For an animation: makes the pictures, each with the milliseconds for which it is shown.
    frames: Callable[[], list[tuple[Image, int]]] | None = None


@dataclass(frozen=True, kw_only=True)
class Drawing(Plot):
    """A plot with its matplotlib objects."""

    figure: matplotlib.figure.Figure
    panels: list[Axes]
    style: Style
    #: Empty, unless a name has characters that no installed font can draw.
    warning: str


@contextmanager
def _styled(style: Style) -> Iterator[None]:
    """Starts from matplotlib's defaults, so that a user's matplotlibrc changes nothing."""
    require_font(style.font)
    own: dict[Any, Any] = {"font.family": list(dict.fromkeys([style.font, DEFAULT_STYLE.font]))}
    with matplotlib.style.context(["default", SETTINGS, own]), warnings.catch_warnings():
        # `Drawing.warning` says this once, where matplotlib would for every character.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        open_buffered(own["font.family"])
        yield


def draw(
    figure: Figure, experiment: Experiment, axes: Axes | None = None, style: Style = DEFAULT_STYLE
) -> Drawing:
    """Given `axes`, the figure's panels divide their space. Raises `NothingToDraw`."""
    return _drawing(lambda first: figure.load()(experiment, first), axes, style)


def draw_or_explain(figure: Figure, experiment: Experiment, style: Style) -> Drawing:
    """If there is nothing to draw, a one-line notice that says why, and has no data."""
    try:
        return draw(figure, experiment, style=style)
    except NothingToDraw as reason:
        notice = Plot(f"Not drawn. {reason}", str(reason), pd.DataFrame(), 1)
    style = style.model_copy(update={"titles": True})
    with _styled(style):
        # With no axes there is nothing to lay out.
        blank = matplotlib.figure.Figure()
        _add_title(blank, notice, style)
        warning = _set_fonts(_texts(blank))
    return Drawing(**vars(notice), figure=blank, panels=[], style=style, warning=warning)


def _drawing(paint: Callable[[Axes], Plot], given: Axes | None, style: Style) -> Drawing:
    with _styled(style):
        axes = given or new_axes(style.width / _scale(style))
        figure = axes.get_figure(root=True)
        assert figure
        others = set(figure.axes) - {axes}
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
        axes.tick_params(grid_color=PALE)
        plot = paint(axes)
        panels = [panel for panel in figure.axes if panel not in others]
        (_finish_axes if given else _finish_figure)(panels, plot, style)
        texts = [text for part in (panels if given else [figure]) for text in _texts(part)]
        warning = _set_fonts(texts)
    return Drawing(**vars(plot), figure=figure, panels=panels, style=style, warning=warning)


def _set_fonts(texts: list[Text]) -> str:
    """Gives a warning if no installed font has some of their characters."""
    for text in texts:
        text.set_parse_math(False)
        # A ligature makes a PDF embed its font twice.
        text.set_fontfeatures(["-liga"])
    return add_fallbacks(texts)


def _scale(style: Style) -> float:
    """A narrow figure is drawn wider and then shrunk, since full-size labels would not fit."""
    return float(min(1, style.width / FULL_SIZE) ** 0.75)


def _shrink(panels: list[Axes], scale: float) -> None:
    for artist in {artist for panel in panels for artist in panel.findobj()}:
        if isinstance(artist, Text):
            artist.set_fontsize(scale * float(artist.get_fontsize()))
        elif isinstance(artist, Line2D):
            artist.set(ms=scale * artist.get_markersize(), lw=scale * artist.get_linewidth())
        elif isinstance(artist, Collection):
            artist.set_linewidth(list(scale * np.ravel(artist.get_linewidth())))
    for panel in panels:
        panel.xaxis.label.set_wrap(True)


def new_axes(width: float, height: float = Plot.height) -> Axes:
    return matplotlib.figure.Figure((width, height), layout="constrained").add_subplot()


def _texts(part: Axes | matplotlib.figure.Figure) -> list[Text]:
    return [text for text in part.findobj(Text) if text.get_text()]


def _finish_figure(panels: list[Axes], plot: Plot, style: Style) -> None:
    figure = panels[0].figure
    assert isinstance(figure, matplotlib.figure.Figure)
    if (scale := _scale(style)) < 1:
        _shrink(panels, scale)
    _add_title(figure, plot, style)
    if marks := _legend_entries(panels):
        # In characters, of which a mark and its gaps take about 9.
        room, widths = 16.5 * style.width / scale, [9 + len(label) for label in marks]
        columns = len(marks) if sum(widths) < room else max(1, int(room // max(widths)))
        figure.legend(
            marks.values(), marks, loc="outside lower center", ncols=columns, fontsize=8 * scale
        )


def _add_title(figure: matplotlib.figure.Figure, plot: Plot, style: Style) -> None:
    """This also sets the figure's size, which depends on the title's lines."""
    scale = _scale(style)
    lines = _wrapped(plot.title, style.width / scale) if style.titles else []
    if lines:
        figure.suptitle("\n".join(lines), x=0.01, ha="left", size=10 * scale, weight="bold")
    extra = max(0, len(lines) - 2) if lines else -1
    figure.set_size_inches(style.width, scale * (plot.height + TITLE_LINE * extra))


def _finish_axes(panels: list[Axes], plot: Plot, style: Style) -> None:
    """The rest of the figure is the caller's, so the title and the legend go on the panels."""
    first = panels[0]
    if marks := _legend_entries(panels):
        max(panels, key=width_of).legend(marks.values(), marks).set_in_layout(False)
    if style.titles:
        own = [text for side in ("left", "center") if (text := first.get_title(side))]
        lines = _wrapped(plot.title, sum(map(width_of, _top_row(panels))))
        first.set(anchor="N", zorder=1)  # The title may run on above the other panels.
        first.set_title("", loc="center")
        first.set_title("\n".join(lines + own), loc="left", weight="bold")


def _top_row(panels: list[Axes]) -> list[Axes]:
    top = panels[0].get_position(original=True).y1
    return [panel for panel in panels if panel.get_position(original=True).y1 >= top - 1e-9]


def _wrapped(title: str, width: float) -> list[str]:
    """A title's lines. An estimate stays with its error, and a name is not split at a hyphen."""
    joined = title.replace(" ± ", "\0±\0")
    lines = textwrap.wrap(joined, max(20, int(11.1 * width)), break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines]


def _legend_entries(panels: list[Axes]) -> dict[str, Any]:
    """Each label once, from the panels that have no legend of their own."""
    marks: dict[str, Any] = {}
    for axes in panels:
        if not axes.get_legend():
            handles, labels = axes.get_legend_handles_labels()
            for label, handle in zip(labels, handles, strict=True):
                marks.setdefault(label, handle)
    return marks


def _cell(axes: Axes) -> SubplotSpec:
    box = axes.get_position(original=True)
    free = GridSpec(1, 1, axes.get_figure(root=True), box.x0, box.y0, box.x1, box.y1)
    return axes.get_subplotspec() or free[0]


def width_of(axes: Axes) -> float:
    """The inches that these axes and their labels may fill."""
    cell, figure = _cell(axes), axes.figure
    usual = figure.subplotpars.right - figure.subplotpars.left
    share = min(1, cell.get_position(figure).width / usual)  # type: ignore[arg-type]
    return float(share * figure.bbox.width / figure.dpi)


def split(
    axes: Axes,
    rows: int = 1,
    columns: int = 1,
    *,
    share: str = "",
    heights: Sequence[float] | None = None,
    widths: Sequence[float] | None = None,
) -> list[Axes]:
    """Panels in the space of these axes, row by row. They `share` "x", "y" or "xy"."""
    if rows == columns == 1:
        return [axes]
    grid = _cell(axes).subgridspec(rows, columns, height_ratios=heights, width_ratios=widths)
    axes.set_subplotspec(grid[0])
    shared: dict[str, Any] = {f"share{axis}": axes for axis in share}
    panels = [axes, *(axes.figure.add_subplot(grid[n], **shared) for n in range(1, rows * columns))]
    for index, panel in enumerate(panels):
        panel.spines[["top", "right"]].set_visible(False)
        if "x" in share and index < (rows - 1) * columns:
            panel.tick_params(labelbottom=False)
        if "y" in share and index % columns:
            panel.tick_params(labelleft=False)
    return panels


def save(drawing: Drawing, path: Path) -> None:
    """The picture in the format that the suffix names; or its data (CSV), or its words (JSON)."""
    if path.suffix == ".csv":
        write_csv(drawing.data, path)
    elif path.suffix == ".json":
        about = {"title": drawing.title, "caption": drawing.caption, "warning": drawing.warning}
        flags = {"drawn": not drawing.data.columns.empty, "titled": drawing.style.titles}
        path.write_text(json.dumps(about | flags, ensure_ascii=False) + "\n", encoding="utf-8")
    else:
        _render(drawing, path)


def _render(drawing: Drawing, path: Path) -> None:
    figure = drawing.figure
    with _styled(drawing.style), embedding_only_glyphs():
        if path.suffix == ".gif" and drawing.frames:
            (first, *rest), times = zip(*drawing.frames(), strict=True)
            first.save(path, save_all=True, append_images=rest, duration=list(times), loop=0)
            return
        # It is laid out once for all formats, on the PNG's canvas, which keeps the texts' sizes.
        canvas = figure.canvas
        if not isinstance(canvas, FigureCanvasAgg):
            figure.set_dpi(DPI)
            canvas = FigureCanvasAgg(figure)
        if engine := figure.get_layout_engine():
            _pin_missing_labels(figure)
            engine.execute(figure)
            figure.set_layout_engine(None)
        if path.suffix == ".png":
            _save_png(canvas, path)
        else:
            figure.savefig(path, metadata=METADATA.get(path.suffix))


def _save_png(canvas: FigureCanvasAgg, path: Path) -> None:
    """Without alpha and with light compression, it takes half of `savefig`'s time."""
    pixels, size = canvas.print_to_buffer()  # type: ignore[no-untyped-call]
    made_by = PngInfo()
    made_by.add_text("Software", "Matplotlib")  # `pipeline/ownership.py` looks for this.
    image = frombuffer("RGBA", size, pixels).convert("RGB")
    image.save(path, compress_level=3, dpi=(DPI, DPI), pnginfo=made_by)


def _pin_missing_labels(figure: matplotlib.figure.Figure) -> None:
    """To place an axis's label, even an empty one, each pass measures all its ticks' labels."""
    for axes in figure.axes:
        for axis in axes.xaxis, axes.yaxis:
            if not axis.get_label_text():
                axis.set_label_coords(0, 0)
