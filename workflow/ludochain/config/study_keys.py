"""The keys of a study file."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, GetPydanticSchema, WithJsonSchema

from ludochain.config import limits
from ludochain.config.keys import AnyCase, Keys, Listed, Text, Truth, Whole
from ludochain.config.source import shown
from ludochain.config.values import number, text, word

UNITS_AN_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72.27}
NARROWEST, WIDEST = 3, 20  # inches
NUMBER_OR_TEXT = WithJsonSchema({"type": ["number", "string"]})


def _inches(written: object) -> float:
    amount, unit, *_ = *re.split(r"\s*(in|cm|mm|pt)$", text(written).lower()), "in"
    inches = float(number(amount)) / UNITS_AN_INCH[unit]
    if not NARROWEST <= inches <= WIDEST:
        raise ValueError(
            f"{shown(written)} is not between {NARROWEST} and {WIDEST} inches. "
            "For another unit, write as in 85mm, 12cm or 345pt."
        )
    return inches


class Style(Keys):
    """How a study's figures are drawn."""

    width: Annotated[float, BeforeValidator(_inches), NUMBER_OR_TEXT] = Field(
        6.5, description="In inches, from 3 to 20; or with a unit: `85mm`, `12cm`, `345pt`."
    )
    font: Text = Field("DejaVu Sans", description="An installed font's name, or `serif`.")
    format: Listed[Annotated[Literal["pdf", "svg", "png"], AnyCase]] = Field(
        ("pdf",), description="Any of `pdf` (the default) and `svg`. A PNG is always written."
    )
    titles: Truth = Field(True, description="Whether each figure's answer is drawn above it.")

    @property
    def formats(self) -> list[str]:
        return list(dict.fromkeys(["png", *self.format]))


def _real(written: object) -> float:
    if abs(value := number(written)) > 1e300:
        raise ValueError("this number is too large.")
    return float(value)


def _best(written: object) -> str | float:
    if (spelt := word(written)) in ("least", "greatest"):
        return spelt
    try:
        return _real(written)
    except ValueError:
        raise ValueError(f"{shown(written)} is not least, greatest or a number.") from None


class Compare(Keys):
    """What an experiment's variants are ranked and plotted by."""

    by: Text = Field(description="A quantity of `summary`, or a [formula](claims.md#formulas).")
    label: Text | None = Field(None, description='Its name, in words that can follow "the".')
    unit: Text | None = Field(None, description="Its unit, in the plural; `%` for a chance.")
    level: Annotated[float, BeforeValidator(_real), NUMBER_OR_TEXT] | None = Field(
        None, description="A value to mark, such as `50%`: a line, or a heat map's contour."
    )
    best: Annotated[str | float, BeforeValidator(_best), NUMBER_OR_TEXT] | None = Field(
        None, description="What ranks first: `least`, `greatest`, or the nearest to a number."
    )


#: `compare: mean_length` is short for `compare: {by: mean_length}`.
Compared = Annotated[
    Compare,
    BeforeValidator(lambda given: given if isinstance(given, Mapping | Compare) else {"by": given}),
    GetPydanticSchema(
        get_pydantic_json_schema=lambda core, handler: {
            "anyOf": [{"type": "string"}, handler(core)]
        }
    ),
]


class ExperimentKeys(Keys):
    """One game, under one or more variants of its rules."""

    name: Any = Field(None, description="Unique in the study. By default, the game's file name.")
    title: Text | None = Field(None, description="A heading for the report.")
    game: Any = Field(description="A bundled name, a path, or the game itself as a mapping.")
    variants: Any = Field(
        None, description="Names, each with the keys that it overrides. By default one, `base`."
    )
    sweep: Any = Field(
        None,
        description="Keys, each with a list or a range, `{from: 2, to: 100, step: 1}`. "
        "Every combination is a variant.",
    )
    simulate: Any = Field(None, description="How much to simulate, or `false` for not at all.")
    compare: Compared | None = Field(
        None, description="The quantity or formula by which variants are compared."
    )
    figures: Listed[Text] | None = Field(
        None, description="The names of the figures to draw. By default, all that apply."
    )


class StudyKeys(Keys):
    """A list of experiments, and the claims to check against their results."""

    title: Text | None = Field(None, description="The report's heading.")
    seed: Whole = Field(1, ge=0, le=limits.SEED, description="The root of every random stream.")
    scale: Whole = Field(
        1, ge=1, le=10**6, description="Multiplies the games and steps of every simulation."
    )
    style: Style = Field(Style(), description="The figures' width, font, format and titles.")
    min_job_seconds: Whole = Field(
        2,
        ge=0,
        le=60,
        description="Work that is estimated to take less shares a job. With 0, each stage of each "
        "named variant has its own.",
    )
    max_job_minutes: Whole = Field(
        240,
        ge=4,
        le=10**6,
        description="The most time that a job asks of a cluster. A longer simulation is split.",
    )
    experiments: Any = Field(description="A list of experiments.")
    claims: Any = Field(None, description="A list of files of claims, or of their contents.")
