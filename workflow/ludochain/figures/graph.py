"""The transition graph of a small chain, with its classes marked.

Points are complex numbers, in inches. A few layouts are tried and the least tangled is kept. Each
arrow then takes the bend, and its label the place, that stays furthest from what is already there.
"""

import textwrap
from collections.abc import Iterator
from itertools import compress, cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Ellipse, Polygon
from scipy.sparse.csgraph import shortest_path

from ludochain.arrays import Array, Flags, Floats, Ints
from ludochain.figures.canvas import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, Plot, width_of
from ludochain.figures.figure import FEW_STATES, NothingToDraw
from ludochain.figures.marks import told_apart
from ludochain.tables.views import Experiment
from ludochain.tables.wording import counted

MOST_LABELLED = 70
ALONG = np.linspace(0, 1, 121)
MARGIN = 0.5


def transition_graph(experiment: Experiment, axes: Axes) -> Plot:
    variant = experiment.first
    states = variant.rows("by_class_member", "class")
    if not 0 < len(states) <= FEW_STATES:
        raise NothingToDraw(f"The graph is drawn for up to {FEW_STATES} listed states.")
    number = states["exact"].to_numpy(int)
    closed = variant.rows("by_class_member", "closed")["exact"].to_numpy(bool)
    arrows = pd.concat(variant.rows("by_state_pair", block) for block in ("q", "r", "recurrent"))
    origin, target = (np.searchsorted(states["state"], arrows[end]) for end in ("state", "to"))
    names = [textwrap.fill(name, 13) for name in told_apart(variant.labels(states["name"]), 26)]
    radii = np.array([*map(_radii, names)])

    width = width_of(axes) - 0.2
    room = complex(
        width - 2 * MARGIN - radii.real.max(), min(0.75 * width, 1.2 * len(names) ** 0.5)
    )
    points = min(
        (_fitted(layout, room) for layout in _layouts(origin, target, number)),
        key=lambda points: _tangle(points, radii, origin, target),
    )
    curves = _curves(points, radii, origin, target)
    if len(set(number)) > 1:
        within = np.where(number[origin] == number[target], number[origin], -1)
        _shade_classes(axes, points, radii, number, closed, curves, within)
    for curve, chance in zip(curves, arrows["exact"], strict=True):
        _draw_arrow(axes, curve, chance)
    if labelled := len(arrows) <= MOST_LABELLED:
        _label_arrows(axes, curves, [*map(_chance, arrows["exact"], arrows["fraction"])])
    for point, radius, name, ringed in zip(points, radii, names, closed, strict=True):
        for shrink in [0, 0.06][: 1 + ringed]:
            size = 2 * radius.real - shrink, 2 * radius.imag - shrink
            axes.add_patch(Ellipse(_xy(point), *size, fc="white", ec=INK, lw=0.8, zorder=4))
        axes.text(*_xy(point), name, ha="center", va="center", size=8, zorder=5)

    drawn = np.concatenate([*curves, points + radii, points - radii])
    low, high = drawn.imag.min() - 0.2, drawn.imag.max() + 0.2
    middle = drawn.real.min() + np.ptp(drawn.real) / 2
    half = max(width, np.ptp(drawn.real) + 0.3) / 2
    axes.set(xlim=(middle - half, middle + half), ylim=(low, high), aspect=1)
    axes.set_axis_off()
    caption = (
        "A class is a largest set of states that all lead to each other, and a closed class cannot "
        "be left. Where there are several, a band joins a class's states. A closed one's have two "
        f"rings. A thicker arrow is likelier{', and bears its chance' * labelled}."
    )
    data = arrows[["state", "name", "to", "to_name", "exact", "fraction"]]
    return Plot(_title(number, closed), caption, data, high - low + 0.9)


def _title(number: Ints, closed: Flags) -> str:
    if closed.all() and len(set(number)) == 1:
        return f"Every state leads to every other: one closed class of {len(number)}"
    count = len(set(number[closed]))
    classes = f"{count} closed class{'es' * (count > 1)}"
    return f"The chain has {counted(int((~closed).sum()), 'transient states')} and {classes}"


def _radii(name: str) -> complex:
    """Half the width and half the height of the ellipse around a name."""
    lines = name.split("\n")
    return complex(max(0.16, 0.09 + 0.036 * max(map(len, lines))), 0.09 + 0.07 * len(lines))


def _xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def _chance(value: float, fraction: object) -> str:
    decimal = f"{value:.3g}"
    simple = isinstance(fraction, str) and float(decimal) != value and len(fraction) <= 5
    return str(fraction) if simple else decimal


def _layouts(origin: Ints, target: Ints, number: Ints) -> Iterator[Array]:
    """One that keeps the graph's distances, rings, and rows that wind back and forth."""
    size = len(number)
    lengths = np.zeros((size, size))
    lengths[origin, target] = np.where(number[origin] == number[target], 1, 1.3)
    distance = shortest_path(lengths, directed=False)
    apart = np.isinf(distance)
    yield _keeping_distances(np.where(apart, distance[~apart].max() + 1, distance))
    for place in np.arange(size), np.argsort(np.argsort(number, kind="stable")):
        yield -np.exp(-2j * np.pi * place / size)
        row, column = np.divmod(place, across := int(np.ceil(np.sqrt(1.4 * size))))
        yield np.where(row % 2, across - 1 - column, column) - 1j * row


def _keeping_distances(distance: Floats) -> Array:
    """By stress majorisation, turned to be widest across, with the first state on the left."""
    size = len(distance)
    weight = np.divide(1, distance**2, out=np.zeros_like(distance), where=distance > 0)
    points = distance[0] + 1j * np.sin(np.arange(size) * 2.4)
    for _ in range(200 * (size > 1)):
        apart = points[:, None] - points
        wanted = points + distance * apart / np.maximum(abs(apart), 1e-9)
        points = (points + (weight * wanted).sum(axis=1) / weight.sum(axis=1)) / 2
    points -= points.mean()
    points *= np.exp(-0.5j * np.angle((points**2).sum()))
    return np.asarray(-points if points[0].real > 0 else points)


def _fitted(points: Array, room: complex) -> Array:
    """Stretched to fill the room, but to no more than 2 inches between neighbours."""
    nearest = np.sort(abs(points[:, None] - points))[:, 1:2].mean() if len(points) > 1 else 1
    across = min(room.real / max(np.ptp(points.real), 1e-9), 2 / nearest)
    down = min(room.imag / max(np.ptp(points.imag), 1e-9), 1.5 * across)
    return np.asarray(across * points.real + 1j * down * points.imag)


def _clearance(curve: Array, points: Array, radii: Array) -> Floats:
    """For each point of a curve and each state, the distance in radii of that state."""
    apart = curve[..., None] - points
    return np.asarray(np.hypot(apart.real / radii.real, apart.imag / radii.imag))


def _tangle(points: Array, radii: Array, origin: Ints, target: Ints) -> float:
    """A layout's penalty: for arrows that cross, arrows that pass over states, and close states."""
    a, b = points[np.unique(np.sort([origin, target], axis=0)[:, origin != target], axis=1)]
    side = [((ends - a[:, None]) * np.conj(b - a)[:, None]).imag for ends in (a, b)]
    straddles = side[0] * side[1] < -1e-9
    lines = a[:, None] + ALONG[::4] * (b - a)[:, None]
    over = (_clearance(lines, points, radii).min(axis=1, initial=np.inf) < 1.3).sum() - 2 * len(a)
    crowded = (3.6 - _clearance(points, points, radii)).clip(0) * (1 - np.eye(len(points)))
    return float((straddles & straddles.T).sum() / 2 + 3 * over + 2 * (crowded**2).sum())


def _curves(points: Array, radii: Array, origin: Ints, target: Ints) -> list[Array]:
    """Each arrow's points, from the rim of one state to the rim of the next."""
    pairs, found = list(zip(origin.tolist(), target.tolist(), strict=True)), dict[Any, Array]()
    # Loops come last, to take the room that is left.
    for a, b in sorted(pairs, key=lambda pair: pair[0] == pair[1]):
        others = ~np.isin(np.arange(len(points)), [a, b])
        if a == b:
            turns = np.exp(1j * np.pi * (0.5 + np.arange(16) / 8))
            rims = (radii[a].real * turns.real + 1j * radii[a].imag * turns.imag) + 0.07 * turns
            options = (
                points[a] + rims[:, None] - 0.12 * turns[:, None] * np.exp(-2j * np.pi * ALONG)
            )
            taken = np.concatenate([points[others], *(c[::6] for c in found.values()), [1e9]])
            room = abs(options[:, 60, None] - taken).min(axis=1).clip(0, 0.45)
        else:
            bends = np.array(
                [0.2, 0.35, 0.5] if (b, a) in pairs else [0, 0.2, -0.2, 0.4, -0.4, 0.6, -0.6]
            )
            bends = bends * min(1, 2.5 / abs(points[b] - points[a]))
            options = points[a] + (points[b] - points[a]) * (
                ALONG + 2j * bends[:, None] * ALONG * (1 - ALONG)
            )
            room = _clearance(options, points[others], radii[others]).min((1, 2), initial=1.6)
        curve = options[room.argmax()]
        outside = _clearance(curve, points[[a, b]], radii[[a, b]]).min(axis=1) > 1.03
        found[a, b] = curve[outside] if outside.sum() > 2 else curve
    return [found[pair] for pair in pairs]


def _shade_classes(
    axes: Axes,
    points: Array,
    radii: Array,
    number: Ints,
    closed: Flags,
    curves: list[Array],
    within: Ints,
) -> None:
    """A band along each class's own arrows, since an outline could take in other states.

    `within` gives the class in which each arrow stays, or -1.
    """
    shaded = [each for each in np.unique(number) if (number == each).sum() > 1]
    for each, colour in zip(shaded, cycle([BLUE, ORANGE, GREEN, PURPLE, RED])):
        pale, members = tuple(0.8 + 0.2 * np.array(to_rgb(colour))), np.flatnonzero(number == each)
        for point, radius in zip(points[members], radii[members] + 0.1 + 0.1j, strict=True):
            axes.add_patch(Ellipse(_xy(point), *_xy(2 * radius), fc=pale, lw=0, zorder=0))
        for curve in compress(curves, within == each):
            axes.plot(curve.real, curve.imag, c=pale, lw=15, solid_capstyle="round", zorder=0)
        kind = "Closed" if closed[members[0]] else "Transient"
        axes.plot([], [], c=pale, lw=8, label=f"{kind} class of {len(members)} states")


def _draw_arrow(axes: Axes, curve: Array, chance: float) -> None:
    head = 0.06 + 0.04 * chance
    shaft = curve[: max(2, np.flatnonzero(np.append(True, abs(curve - curve[-1]) > head))[-1] + 1)]
    back = head * np.exp(1j * np.angle(shaft[-2] - curve[-1]))
    corners = curve[-1] + back * np.array([0, 1 + 0.38j, 1 - 0.38j])
    axes.plot(shaft.real, shaft.imag, c=GREY, lw=0.5 + 1.3 * chance, solid_capstyle="butt")
    axes.add_patch(Polygon(np.column_stack([corners.real, corners.imag]), fc=INK, lw=0, zorder=3))


def _label_arrows(axes: Axes, curves: list[Array], labels: list[str]) -> None:
    taken = np.concatenate([curve[[0, -1]] for curve in curves])
    for i in np.argsort([abs(np.diff(curve)).sum() for curve in curves]):
        places = curves[i][(len(curves[i]) * np.array([0.5, 0.4, 0.6, 0.3, 0.7, 0.2])).astype(int)]
        lines = np.concatenate([*(c[::3] for c in curves if c is not curves[i]), [1e9]])
        room = abs(places[:, None] - taken).min(axis=1).clip(0, 0.3)
        place = places[(room + abs(places[:, None] - lines).min(axis=1).clip(0, 0.12)).argmax()]
        taken = np.append(taken, place)
        box = {"boxstyle": "round,pad=0.12", "fc": "white", "lw": 0, "alpha": 0.9}
        axes.text(*_xy(place), labels[i], ha="center", va="center", size=7, bbox=box, zorder=3.5)
