"""Sort the study's experiments under their games, and lay out each one's blocks for the page."""

import base64
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from PIL import Image

from ludochain.figures import catalogue
from ludochain.figures.figure import Figure
from ludochain.report import chain, general, learning
from ludochain.report.blocks import (
    Answers,
    Block,
    Card,
    Heading,
    Paragraph,
    Playable,
    Table,
    Widget,
)
from ludochain.report.comparison import findings, variants_table
from ludochain.tables.views import Experiment, Variant
from ludochain.tables.wording import counted, listed

MOST_NOTES = 20
MOST_MENTIONED = 3
OVERVIEW_ANSWERS = 4
MORE_FIGURES = Heading("More figures")
VARIANTS = Heading("The variants compared")
ALL_VARIANTS = Heading("Every variant")


@dataclass(frozen=True)
class Picture:
    """A figure as `canvas.save` left it: the fields of its JSON file, and where its files are."""

    title: str
    caption: str
    warning: str
    #: If not, the caption says why.
    drawn: bool
    #: Whether the title is part of the picture.
    titled: bool
    results: Path
    #: Each of its files, by its format, relative to `results`.
    files: dict[str, str]
    #: HTML to show in place of the picture.
    widget: str = ""

    @classmethod
    def read(cls, results: Path, paths: list[str]) -> Self:
        files = {Path(p).suffix[1:]: Path(p).relative_to("results").as_posix() for p in paths}
        about = json.loads((results / files.pop("json")).read_bytes())
        return cls(**about, results=results, files=files)

    @property
    def path(self) -> Path:
        return self.results / self.files.get("gif", self.files["png"])

    @property
    def source(self) -> str:
        """The picture itself, as a data URL."""
        encoded = base64.b64encode(self.path.read_bytes()).decode()
        return f"data:image/{self.path.suffix[1:]};base64,{encoded}"

    @property
    def size(self) -> tuple[int, int]:
        with Image.open(self.path) as image:
            return image.size


Shown = Answers | Paragraph | Table | Picture | Playable | Card


@dataclass
class Section:
    """One experiment."""

    experiment: Experiment
    folder: str
    #: As the study gives it.
    title: str | None
    answers: dict[str, str] = field(default_factory=dict)
    #: By heading. Those under "" are always in view.
    topics: dict[str, list[Shown]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    #: About fonts that the figures lacked.
    warnings: list[str] = field(default_factory=list)

    @property
    def has_cautions(self) -> bool:
        """Whether there is a note besides that on the engine, which every game in Python has."""
        rows = self.experiment.table("notes").query("topic == 'engine'").to_dict("records")
        return bool(set(self.notes) - set(_attributed(self.experiment, rows)))

    @property
    def anchor(self) -> str:
        return f"experiment-{self.folder}"

    @property
    def terms(self) -> list[str]:
        """What the swept keys' values mean, where their names do not say."""
        meanings = (
            self.experiment.first.presentation.meaning_of(key, value)
            for variant in self.experiment.variants
            for key, value in variant.point.items()
        )
        return [meaning for meaning in dict.fromkeys(meanings) if meaning]

    @property
    def rules(self) -> list[str]:
        first, count = self.experiment.first, len(self.experiment.variants)
        whose = [f"These are the rules with {first.mention}, the first of {count:,} variants."]
        return whose * (count > 1) + first.explanation + _effort(first)


@dataclass
class Chapter:
    """One game, with its experiments."""

    sections: list[Section]

    @property
    def title(self) -> str:
        first = self.sections[0]
        own = first.title if len(self.sections) == 1 else None
        return first.experiment.first.title or own or first.experiment.name

    @property
    def anchor(self) -> str:
        return f"game-{self.sections[0].folder}"

    @property
    def introduction(self) -> str:
        """The first sentence of the rules, and which variant the answers are for."""
        experiment = self.sections[0].experiment
        first, count = experiment.first, len(experiment.variants)
        which = f" Shown in detail is {first.mention}, the first of {count:,} variants."
        return first.explanation[0] + which * (count > 1 and not first.point)

    @property
    def answers(self) -> list[tuple[str, str]]:
        answers = self.sections[0].answers
        return list(answers.items())[: OVERVIEW_ANSWERS + (learning.WARNING in answers)]

    def heading_of(self, section: Section) -> str:
        """Empty for the first experiment, unless it has a title that differs from the game's."""
        if section.title and section.title != self.title:
            return section.title
        return "" if section is self.sections[0] else section.experiment.name


def chapters_of(sections: Iterable[Section]) -> list[Chapter]:
    chapters: list[Chapter] = []
    for section in sections:
        same = (c for c in chapters if _same_game(c.sections[0].experiment, section.experiment))
        if chapter := next(same, None):
            chapter.sections.append(section)
        else:
            chapters.append(Chapter([section]))
    return chapters


def _same_game(one: Experiment, other: Experiment) -> bool:
    """By title; or without one, by the rules apart from those that either experiment varies."""
    a, b = one.first, other.first
    if a.title or b.title:
        return a.title == b.title
    differing = {key for key in a.rules | b.rules if a.rules.get(key) != b.rules.get(key)}
    return all(
        any(
            v.rules.get(key) != each.first.rules.get(key)
            for each in (one, other)
            for v in each.variants
        )
        for key in differing
    )


def section_of(
    experiment: Experiment, about: Mapping[str, Any], results: Path, described: list[object]
) -> Section:
    """A game is not described again if its rules are among those already `described`."""
    first, several = experiment.first, len(experiment.variants) > 1
    in_full = not (first.point or (several and first.rules in described))
    blocks: list[Block] = [Answers.of({learning.WARNING: learning.warnings(experiment)})]
    if in_full:
        described.append(first.rules)
        blocks += first.presentation.describe(experiment)
    if several:
        blocks += [VARIANTS] * in_full
        blocks.append(findings(experiment, seats=not in_full))
        blocks += [catalogue.variants, catalogue.sweep, catalogue.sweep_seats]
        blocks.append(catalogue.sweep_options)
        blocks += [ALL_VARIANTS] * (not in_full)
        blocks.append(variants_table(experiment))
    blocks.append(general.SUMMARY)
    if in_full or not several:
        blocks += chain.summary(first)
    blocks.append(catalogue.convergence)
    section = Section(experiment, about["folder"], about["title"], notes=_notes(experiment))
    _arrange(section, blocks, about["figures"], results)
    return section


def _arrange(
    section: Section, blocks: list[Block], files: Mapping[str, list[str]], results: Path
) -> None:
    """Gather the blocks by heading, and put each figure where it is first named."""
    pictures = {name: Picture.read(results, paths) for name, paths in files.items()}
    section.warnings = [picture.warning for picture in pictures.values() if picture.warning]
    topics: dict[str, list[Shown]] = {"": []}
    topic = topics[""]
    for block in blocks:
        if isinstance(block, Heading):
            topic = topics.setdefault(block.text, [])
        elif isinstance(block, Answers) and topic is topics[""]:
            for question, answer in block.pairs:
                section.answers.setdefault(question, answer)
        elif isinstance(block, Figure | Widget):
            figure, html = (block.figure, block.html) if isinstance(block, Widget) else (block, "")
            if (picture := pictures.pop(figure.name, None)) and picture.drawn:
                topic.append(replace(picture, widget=html))
            elif picture:
                section.notes.append(f"The figure “{figure.name}” is not drawn. {picture.caption}")
        else:
            topic.append(block)
    topics[MORE_FIGURES.text] = [picture for picture in pictures.values() if picture.drawn]
    section.answers = {question: answer for question, answer in section.answers.items() if answer}
    section.topics = {heading: shown for heading, shown in topics.items() if shown}


def _effort(variant: Variant) -> list[str]:
    effort = variant.effort
    if not effort:
        return ["Not simulated."]
    asked = [key for key in ("games", "steps") if effort.get(key)]
    # A study may give both `games` and `steps`, of which most games use only one.
    trials = variant.presentation.glossary().get("games")
    used = [key for key in asked if trials or variant.value(key).estimate > 0] or asked
    names = {"games": trials or variant.trials, "steps": variant.step_unit}
    amounts = " and ".join(counted(effort[key], names[key]) for key in used)
    seeds = "one seed" if effort["seeds"] == 1 else f"each of {effort['seeds']:,} seeds"
    capped = effort.get("cap") and "games" in used
    cap = f", cut off at {counted(effort['cap'], variant.unit)}" if capped else ""
    return [f"Simulated: {amounts} on {seeds}{cap}."]


def _notes(experiment: Experiment) -> list[str]:
    """Each note once, with the variants that it concerns."""
    table = experiment.table("notes")
    notes = list(_attributed(experiment, table[table["topic"] != "fraction"].to_dict("records")))
    more = [f"… and {len(notes) - MOST_NOTES:,} more, in the table of notes."]
    return notes[:MOST_NOTES] + more * (len(notes) > MOST_NOTES)


def _attributed(experiment: Experiment, rows: list[dict[Any, Any]]) -> Iterator[str]:
    variants = {variant.name: variant for variant in experiment.variants}
    concerned: dict[str, dict[str, None]] = {}
    for row in rows:
        concerned.setdefault(row["note"], {})[row["variant"]] = None
    for note, names in concerned.items():
        mentions = [variants[name].mention for name in names]
        if len(names) == len(variants):
            yield note
        elif experiment.first.point:
            yield f"{note} {_at_points(mentions)}"
        else:
            yield f"{listed(mentions, most=MOST_MENTIONED)}: {note}"


def _at_points(mentions: list[str]) -> str:
    """A point's words may hold "and" and commas, so semicolons part one from the next."""
    parts = [f"with {mention}" for mention in mentions[:MOST_MENTIONED]]
    if more := len(mentions) - len(parts):
        parts.append(f"at {counted(more, 'more points')} of the sweep")
    if len(parts) > 1:
        parts[-1] = f"and {parts[-1]}"
    return f"This applies {'; '.join(parts)}."
