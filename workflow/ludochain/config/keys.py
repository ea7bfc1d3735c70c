"""Pydantic models that read forgivingly and word their faults for the person who wrote the file."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Self, TypeVar, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetPydanticSchema,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

from ludochain.config.source import Source, collecting, shown, unknown
from ludochain.config.values import entries, listed, number, text, truth, whole, word

Item = TypeVar("Item")

Whole = Annotated[int, BeforeValidator(whole)]
Truth = Annotated[bool, BeforeValidator(truth)]
Text = Annotated[str, BeforeValidator(text), WithJsonSchema({"type": ["string", "number"]})]
Listed = Annotated[
    tuple[Item, ...],
    BeforeValidator(listed),
    # One value may stand for a list of one.
    GetPydanticSchema(
        get_pydantic_json_schema=lambda core, handler: {
            "anyOf": [handler(core), handler(core)["items"]]
        }
    ),
]
Number = Annotated[
    Fraction,
    PlainValidator(number),
    PlainSerializer(str),
    WithJsonSchema({"type": ["number", "string"]}),
]
# For a `Literal` of our own words: `Annotated[Literal["stay", "win"], AnyCase]`.
AnyCase = BeforeValidator(word)


class Keys(BaseModel):
    """Keys in any letter case. An empty value means the default, unless the key allows null."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    #: Hints for wrong keys that people often try, in place of "Did you mean…?".
    advice: ClassVar[Mapping[str, str]] = {}

    @classmethod
    def keys(cls) -> list[str]:
        """Every key that a file may use."""
        return list(cls.model_fields)

    @classmethod
    def required_keys(cls) -> set[str]:
        return {name for name, field in cls.model_fields.items() if field.is_required()}

    @classmethod
    def known_keys(cls, written: object, source: Source) -> dict[str, Any]:
        """The entries, with their keys normalised. An unknown or a repeated key is a fault."""
        found, known = {}, cls.keys()
        with source.reading():
            for spelling, value in entries(written):
                key = word(spelling)
                if key in found:
                    source.fault(f"the key {shown(spelling)} is given twice.")
                elif key in known or cls.model_config.get("extra") == "allow":
                    found[key] = value
                elif key in cls.advice:
                    source.fault(f"unknown key {shown(spelling)}. {cls.advice[key]}")
                else:
                    source.fault(unknown("key", spelling, known))
        return found

    @classmethod
    def read(cls, written: object, source: Source) -> Self | None:
        """The model, or None with its faults left in `source`."""
        try:
            return cls.model_validate(cls.known_keys(written, source), context=source)
        except ValidationError as failure:
            for error in failure.errors():
                place = ": ".join(_place(part) for part in error["loc"] if part != "[key]")
                source.fault(_explain(error), place)
            return None

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, written: Any) -> Any:
        if isinstance(written, cls):
            return written
        with collecting() as source:
            found = cls.known_keys(written, source)
        return {key: v for key, v in found.items() if v is not None or cls._allows_null(key)}

    @classmethod
    def _allows_null(cls, key: str) -> bool:
        field = cls.model_fields.get(key)
        return field is not None and type(None) in get_args(field.annotation)


def _place(part: int | str) -> str:
    return f"item {part + 1}" if isinstance(part, int) else part


def _explain(error: Mapping[str, Any]) -> str:
    context, given = error.get("ctx", {}), shown(error["input"])
    match error["type"]:
        case "value_error":
            return str(context["error"])
        case "missing":
            return "this key is required."
        case "literal_error":
            choices = context["expected"].replace(" or ", ", ").replace("'", "").split(", ")
            return unknown("choice", error["input"], choices)
        case "greater_than_equal":
            return f"{given} is too small: the least is {context['ge']:,}."
        case "less_than_equal":
            return f"{given} is over the limit of {context['le']:,}."
        case _:
            return f"{error['msg'].replace('Input should', f'{given} should', 1)}."
