"""How the learned policy did against each opponent, as its learning went on."""

from itertools import cycle
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, NullLocator

from ludochain.figures.canvas import BLUE, GREY, Plot, split
from ludochain.figures.figure import NothingToDraw
from ludochain.figures.marks import percent_ticks, shortened, simulated_points
from ludochain.tables.decisions import aim_of
from ludochain.tables.learning import against_random, checkpoints
from ludochain.tables.views import Experiment
from ludochain.tables.wording import PERCENT, titled

MOST_PANELS, COLUMNS = 6, 3
STYLES = ["--", ":", "-."]


def learning_curve(experiment: Experiment, axes: Axes) -> Plot:
    variant = experiment.first
    if (rows := checkpoints(variant)).empty:
        raise NothingToDraw("It is drawn for the first variant, in which no policy was learned.")
    aim, is_alone = aim_of(variant), variant.teams.count == 1
    curves = [own for _, own in rows.groupby("against", sort=False)]
    # The last is against the policy's final self, which shows best whether it is still improving.
    shown = curves[-1:] if is_alone else [*curves[:-1][: MOST_PANELS - 1], curves[-1]]
    lines = -(-len(shown) // COLUMNS)
    panels = split(axes, lines, min(COLUMNS, len(shown)))
    for panel, curve in zip(panels, shown, strict=False):
        panel.plot(curve["moves"], curve["estimate"], color=BLUE, lw=1.1)
        simulated_points(panel, curve["moves"], curve["estimate"], curve["stderr"])
        if is_alone:
            for other, style in zip(curves[1:-1][:MOST_PANELS], cycle(STYLES)):
                label, value = other[["label", "baseline"]].iloc[0]
                panel.axhline(value, color=GREY, lw=0.9, ls=style, label=shortened(label))
        else:
            level = curve["baseline"].iloc[0]
            panel.axhline(level, color=GREY, lw=0.9, ls="--", label="as good as the opponent")
            panel.set_title(fill(f"Against {shortened(curve['label'].iloc[0], 36)}", 24))
        panel.set_xscale("log")
        panel.xaxis.set_major_formatter(EngFormatter(sep=""))
        panel.xaxis.set_minor_locator(NullLocator())
        panel.set_xticks(curve["moves"].iloc[::-2].map(lambda moves: float(f"{moves:.2g}")))
        panel.set_xlabel("Moves of self-play")
        panel.grid(axis="y")
        if aim.unit == PERCENT:
            percent_ticks(panel.yaxis)
    for unused in panels[len(shown) :]:
        unused.set_visible(False)
    for first in panels[::COLUMNS]:
        first.set_ylabel(titled(aim.words.partition(" (")[0], aim.unit))
    whom = "" if is_alone else f", as a mean over the {variant.side}s, when all others play one way"
    caption = (
        f"The learned policy's {aim.words} at each stage{whom}. A curve that is still moving at "
        "its right end means that more moves would give better play."
    )
    data = rows[["moves", "against", "estimate", "stderr", "baseline"]]
    return Plot(against_random(variant), caption, data, 1 + 2.5 * lines)
