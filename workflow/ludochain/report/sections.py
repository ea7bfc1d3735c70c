"""An experiment's section of the report: what its kind has to say, and what all kinds share."""

import base64
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from PIL import Image

from ludochain.report.blocks import Answers, Heading, Picture, Table
from ludochain.report.slider import slider_of
from ludochain.tables.views import Experiment, Variant
from ludochain.tables.wording import MISSING, best, number, quantity_name, with_error

MOST_VARIANTS = 1_000
MOST_NOTES = 20
MOST_DIFFERENCES = 12


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    caption: str
    address: str
    size: tuple[int, int]


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    about: str
    rules: list[str]
    blocks: list[object]
    notes: list[str]


def section_of(about: Mapping[str, Any], figures: Path, described: list[object]) -> Section:
    """A game is not described again if its rules are among those already `described`."""
    experiment = Experiment(about["experiment"], [Path(part) for part in about["parts"]])
    first, count = experiment.first, len(experiment.variants)
    read = {name: _figure(figures / about["folder"], name) for name in about["figures"]}
    unplaced = {name: figure for name, figure in read.items() if isinstance(figure, Figure)}
    written = []
    if not (first.point or (count > 1 and first.rules in described)):
        written = list(import_module(about["writer"]).describe(experiment))
        described.append(first.rules)
    blocks: list[object] = []
    for block in written:
        if not isinstance(block, Picture):
            blocks.append(block)
        elif figure := unplaced.pop(block.name.replace("_", "-"), None):
            blocks.append(_live(figure, first))
    if written and (unplaced or count > 1):
        blocks.append(Heading("Variants" if count > 1 else "More figures"))
    blocks += [_live(figure, first) for figure in unplaced.values()]
    if count > 1:
        blocks.append(_comparison(experiment))
    if written:
        blocks.append(_summary(first))
    undrawn = [f"{name} is not drawn. {why}" for name, why in read.items() if isinstance(why, str)]
    return Section(
        anchor=f"experiment-{about['folder']}",
        title=about["title"] or _title(experiment),
        about=f"Rules of {first.name}, the first of {count:,} variants" if count > 1 else "Rules",
        rules=first.explanation + _effort(first),
        blocks=([] if written else [_extremes(experiment)]) + blocks,
        notes=_notes(experiment) + undrawn,
    )


def _title(experiment: Experiment) -> str:
    title = experiment.first.title
    if title and len(experiment.variants) > 1:
        return f"{title}: {experiment.name}"
    return title or experiment.name


def _figure(folder: Path, name: str) -> Figure | str:
    """The figure with its picture inlined, or the reason why there is none."""
    about = json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))
    if not about["drawn"]:
        return str(about["caption"])
    ending = "gif" if name.endswith("-animation") else "png"
    path = folder / f"{name}.{ending}"
    address = f"data:image/{ending};base64,{base64.b64encode(path.read_bytes()).decode()}"
    with Image.open(path) as picture:
        return Figure(name, about["title"], about["caption"], address, picture.size)


def _live(figure: Figure, variant: Variant) -> object:
    """On a page, a board that the reader steps through does more than a film of it."""
    return (figure.name == "board-animation" and slider_of(variant)) or figure


def _effort(variant: Variant) -> list[str]:
    effort = variant.effort
    if not effort:
        return ["Not simulated."]
    amounts = " and ".join(
        f"{effort[key]:,} {key}" for key in ("games", "steps") if effort.get(key)
    )
    seeds = "one seed" if effort["seeds"] == 1 else f"each of {effort['seeds']:,} seeds"
    cap = f", cut off at {effort['cap']:,} {variant.unit}" if effort.get("cap") else ""
    return [f"Simulated: {amounts} on {seeds}{cap}."]


def _extremes(experiment: Experiment) -> Answers:
    quantity = experiment.first.headline[0]
    pairs = [
        (
            f"{end.capitalize()} {quantity_name(quantity)}",
            f"{best(variant.value(quantity))}, with {variant.name}",
        )
        for end, variant in experiment.extremes(quantity).items()
    ]
    return Answers([("Variants", f"{len(experiment.variants):,}"), *pairs])


def _summary(variant: Variant) -> Table:
    rows = []
    for row in variant.table("summary").to_dict("records"):
        if not (math.isnan(row["exact"]) and math.isnan(row["estimate"])):
            exact, simulated = number(row["exact"], 9), with_error(row["estimate"], row["stderr"])
            rows.append([quantity_name(row["quantity"]), exact, simulated])
    caption = f"Exact beside simulated, for {variant.name} (lengths in {variant.unit})"
    return Table(caption, ["Quantity", "Exact", "Simulated ± standard error"], rows)


def _comparison(experiment: Experiment) -> Table:
    first, variants = experiment.first, experiment.variants
    main, *others = first.headline[:3]
    differs = not first.point and len(variants) <= MOST_DIFFERENCES
    rows = []
    for variant in variants[:MOST_VARIANTS]:
        value = variant.value(main)
        row = [variant.name, number(value.exact, 6), with_error(value.estimate, value.stderr)]
        row += [best(variant.value(quantity)) for quantity in others]
        rows.append(row + [_difference(variant, first)] * differs)
    header = ["Variant", f"{quantity_name(main).capitalize()}, exact", "Simulated"]
    header += [quantity_name(quantity).capitalize() for quantity in others]
    caption = f"The {len(variants):,} variants"
    if len(variants) > MOST_VARIANTS:
        caption = (
            f"The first {MOST_VARIANTS:,} of {len(variants):,} variants (all are in the tables)"
        )
    return Table(caption, header + ["Rules that differ"] * differs, rows)


def _difference(variant: Variant, first: Variant) -> str:
    usual = first.explanation
    added = [line for line in variant.explanation if line not in usual]
    dropped = [f"Not so: {line}" for line in usual if line not in variant.explanation]
    return " ".join(added or dropped) or MISSING


def _notes(experiment: Experiment) -> list[str]:
    """Each note once, with the variants that it concerns."""
    notes = []
    for note, rows in experiment.table("notes").groupby("note", sort=False):
        names = list(dict.fromkeys(rows["variant"]))
        who = ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if names[3:] else "")
        notes.append(str(note) if len(names) == len(experiment.variants) else f"{who}: {note}")
    more = [f"… and {len(notes) - MOST_NOTES:,} more, in the table of notes."]
    return notes[:MOST_NOTES] + more * (len(notes) > MOST_NOTES)
