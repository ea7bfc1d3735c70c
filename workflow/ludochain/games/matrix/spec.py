"""The keys of `kind: chain`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from os import PathLike
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, WithJsonSchema, model_validator

from ludochain.config.keys import AnyCase, Listed, Text, Whole
from ludochain.config.sheets import SHEET_SUFFIXES, read_workbook
from ludochain.config.source import Source, shown, some
from ludochain.config.values import keyed, text, word
from ludochain.games.discounting import Discounting
from ludochain.games.matrix.entries import (
    entry,
    is_number,
    readable,
    sums_to_one,
    total,
    visible_gap,
)
from ludochain.games.matrix.labels import quoted
from ludochain.games.matrix.reading import UNREAD, never_left, resolved_keys
from ludochain.games.matrix.rewards import Amounts

MOST_STEPS_FOLLOWED = 100_000
MOST_NAMED = 12


class Matrix(Discounting):
    """Any finite Markov chain, from its transition matrix."""

    kind: Annotated[Literal["chain"], AnyCase] = "chain"
    matrix: Annotated[
        dict[str, dict[str, str]], WithJsonSchema({"type": ["array", "object", "string"]})
    ] = Field(
        {},
        description="Nested lists, a mapping of mappings, `from`, `to`, `probability` rows, or the "
        "path of a CSV, Excel or Matrix Market file. Required, unless `sequences` is given.",
    )
    entries: Annotated[Literal["probabilities", "percent", "counts"], AnyCase] = Field(
        "probabilities", description="What the matrix holds. Counts are divided by their row's sum."
    )
    sequences: Annotated[None, WithJsonSchema({"type": ["array", "object", "string"]})] = Field(
        None,
        exclude=True,
        description="In place of `matrix`: observed paths, as lists or a file, to fit a matrix to.",
    )
    columns: Annotated[None, WithJsonSchema({"type": "object"})] = Field(
        None,
        exclude=True,
        description="Which columns of `sequences` to read, by their heads: `{id, time, state}`, "
        "`{from, to, count}`, `{path, count}` or `{states: [...]}`.",
    )
    sheet: Text | None = Field(
        None, exclude=True, description="The sheet to read, where a workbook has several."
    )
    states: Listed[Text] = Field((), description="Names. Unset: the matrix's labels, or 0, 1, ….")
    start: Annotated[
        str | dict[str, str] | None,
        WithJsonSchema({"type": ["string", "number", "object", "array", "null"]}),
    ] = Field(
        None,
        description="The state to start in, or the chance of each: a mapping from states, or a "
        "list in their order. Unset: the first.",
    )
    finish: Listed[Text] | None = Field(
        None, description="The states that end the game. Unset: every one that cannot be left."
    )
    rows: Annotated[Literal["from", "to"], AnyCase] = Field(
        "from", description="With `to`, each column holds the chances of leaving one state."
    )
    rewards: Annotated[dict[str, Amounts], WithJsonSchema({"type": "object"})] = Field(
        {},
        description="For each event, the amount earned on a step from each state: a mapping from "
        "states, a list in their order, or one amount for all. For amounts on transitions, a "
        "mapping of mappings or a matrix.",
    )
    horizon: Whole | None = Field(
        None,
        ge=1,
        le=MOST_STEPS_FOLLOWED,
        description="The steps for which the distribution is listed. Unset: until it has settled.",
    )

    merged_keys: ClassVar[tuple[str, ...]] = ("rewards",)
    file_suffixes = (*SHEET_SUFFIXES, ".mtx")
    trial: ClassVar[str] = "run"
    file_keys: ClassVar[Mapping[str, str]] = {
        "matrix": "a transition matrix",
        "sequences": "observed states",
    }
    advice: ClassVar[Mapping[str, str]] = dict.fromkeys(
        ("transitions", "transition_matrix", "p"), 'Put the chances under "matrix".'
    )

    @classmethod
    def tidy(cls, layer: dict[str, Any], source: Source) -> dict[str, Any]:
        layer = dict(layer)
        for key in "matrix", "sequences":
            named = layer.get(key)
            if isinstance(named, PathLike) or (isinstance(named, str) and "\n" not in named):
                layer[key] = UNREAD
                with source.reading(key):
                    layer[key] = read_workbook(source.folder / named)
        if (rewards := layer.pop("rewards", None)) is not None:
            with source.reading("rewards"):
                layer["rewards"] = keyed(
                    dict(rewards.items()) if hasattr(rewards, "columns") else rewards, text
                )
        return layer

    @classmethod
    def keys_for(cls, given: object, keys: Mapping[str, Any]) -> dict[str, Any] | None:
        is_matrix = isinstance(given, list | tuple) or hasattr(given, "shape")
        return {"matrix": given, **keys} if is_matrix else None

    @classmethod
    def overridden(cls, keys: dict[str, Any], layer: dict[str, Any]) -> dict[str, Any]:
        """A new matrix replaces the sequences, and the other way round."""
        for key, other in ("matrix", "sequences"), ("sequences", "matrix"):
            if layer.get(key) is not None and keys.get(other) is not None:
                keys = keys | dict.fromkeys([other, "entries", "columns", "sheet"])
        return super().overridden(keys, layer)

    @model_validator(mode="before")
    @classmethod
    def _resolve(cls, written: Any) -> Any:
        """The matrix, the names and the direction only make sense together."""
        if not isinstance(written, Mapping):
            return written
        return {**written, **resolved_keys(written)}

    def canonical(self) -> dict[str, Any]:
        rules = super().canonical()
        # Naming a state without a row under `finish` would silence the note about it.
        if not all(self.matrix.values()) and list(self.finish or ()) == never_left(self.matrix):
            rules["finish"] = None
        return rules

    def row(self, state: str) -> dict[str, str]:
        """A state without a row stays where it is."""
        return self.matrix[state] or {state: "1"}

    @cached_property
    def starts(self) -> dict[str, str]:
        """The chance of each state in which the chain may start."""
        return self.start if isinstance(self.start, dict) else {self.start or "": "1"}

    def is_one_value(self, key: str, value: Any) -> bool:
        """Numbers that sum to 1 are one `start`, unless they are all names of states."""
        if key != "start" or not hasattr(value, "__len__"):
            return False
        cells = [*map(str, value)]
        if not all(map(is_number, cells)) or set(cells) <= set(self.states):
            return False
        return sums_to_one([*map(entry, cells)])

    @cached_property
    def ends(self) -> bool:
        """Whether a finish can be reached, so that games have lengths."""
        seen, waiting = set(self.starts), list(self.starts)
        while waiting:
            onward = self.matrix[waiting.pop()].keys() - seen
            seen |= onward
            waiting += onward
        return not seen.isdisjoint(self.finish or ())

    def headline(self) -> list[str]:
        if self.ends:
            return ["mean_length", "finish_probability", "median_length", "min_length"]
        return ["settling_time", "second_eigenvalue", "closed_classes", "period"]

    def unit(self) -> str:
        return "steps"

    def default_effort(self) -> Mapping[str, int]:
        return {"games": 100_000, "cap": 100_000, "steps": 1_000_000}

    def size(self) -> int:
        return sum(map(len, self.matrix.values()))

    def cautions(self) -> list[str]:
        found = [self._rescaled(), self._never_left(), self._spelt_alike()]
        found += [self._rescaled_start(), self._starts_in_finish(), self._never_taken()]
        unearned = [
            s for s in self.finish or () if any(r.get(s, "0") != "0" for r in self.rewards.values())
        ]
        if unearned:
            found.append(
                f"no step is taken from a finish, so nothing is earned in {quoted(unearned)}."
            )
        found += super().cautions()
        return [caution for caution in found if caution]

    def _rescaled_start(self) -> str:
        if not (gap := visible_gap([*map(entry, self.starts.values())])):
            return ""
        return (
            f"the chances under start were rescaled to sum to 1. Their gap of {float(gap):.3g} is "
            "within the rounding of their decimals."
        )

    def _starts_in_finish(self) -> str:
        if not (over := [state for state in self.finish or () if state in self.starts]):
            return ""
        if len(self.starts) > 1:
            return f"the chain may start in a finish, {quoted(over)}. Its length is then 0."
        return (
            f"the chain starts in {quoted(over)}, which is a finish, so its length is 0. "
            'Name another state under "start".'
        )

    def _never_taken(self) -> str:
        """An amount on a transition that cannot happen may have from and to the wrong way round."""
        finish = set(self.finish or ())
        never = dict.fromkeys(
            f"{state} → {to}"
            for amounts in self.rewards.values()
            for state, by_target in amounts.items()
            if isinstance(by_target, dict) and state not in finish
            for to in by_target
            if to not in self.row(state)
        )
        return f"nothing is earned on {quoted(never)}, whose chance is 0." if never else ""

    def _rescaled(self) -> str:
        # Rows that sum to 1 are kept as fractions, so only these have a decimal point or exponent.
        gaps = {
            state: gap
            for state, row in self.matrix.items()
            if any("." in cell or "E" in cell for cell in row.values())
            and (gap := visible_gap([entry(cell) for cell in row.values()]))
        }
        if not gaps:
            return ""
        worst = max(gaps, key=gaps.__getitem__)
        return (
            f"{len(gaps):,} {'row was' if len(gaps) == 1 else 'rows were'} rescaled to sum to 1. "
            f"The largest gap is {float(gaps[worst]):.3g}, for state {shown(worst)}, which is "
            "within the rounding of its decimals."
        )

    def _never_left(self) -> str:
        fitted = self.entries == "counts"
        states = [s for s in never_left(self.matrix) if fitted or not self.matrix[s]]
        if not states:
            return ""
        one = len(states) == 1
        if fitted:
            cause = f"{'was' if one else 'were'} never seen to be left"
        else:
            cause = f"{'has' if one else 'have'} no row"
        effect = "a finish" if set(states) <= set(self.finish or ()) else "absorbing"
        return f"{quoted(states)} {cause}, so {'it' if one else 'each'} is taken to be {effect}."

    def _spelt_alike(self) -> str:
        """In observations, a second spelling makes a second state, and no sum shows it."""
        spellings = defaultdict(list)
        for state in self.states if self.entries == "counts" else ():
            spellings[word(state).rstrip(".")].append(state)
        alike = next((states for states in spellings.values() if states[1:]), None)
        return (
            f"{quoted(alike)} are spelt alike, but are counted as different states."
            if alike
            else ""
        )

    def explain(self) -> list[str]:
        chances = [f"{state} with {readable(entry(p))}" for state, p in self.starts.items()]
        start = some(chances, MOST_NAMED) if chances[1:] else self.start
        lines = [f"A chain of {len(self.states):,} states, which starts in {start}."]
        for state in self.states[:MOST_NAMED]:
            row = {to: entry(cell) for to, cell in self.row(state).items()}
            seen = total(row.values()) if self.entries == "counts" and self.matrix[state] else 0
            onward = [f"{to} with {readable(Fraction(p) / (seen or 1))}" for to, p in row.items()]
            basis = f" (of {readable(Fraction(seen))} seen)" if seen else ""
            lines.append(f"From {state}{basis}: {some(onward, MOST_NAMED)}.")
        if self.states[MOST_NAMED:]:
            lines.append(f"And {len(self.states) - MOST_NAMED:,} more states.")
        for event, amounts in self.rewards.items():
            lines.append(f"A step earns {event}: {some(_in_words(amounts), MOST_NAMED)}.")
        lines += self.explain_discount()
        ending = f"ends in {some(self.finish, MOST_NAMED)}" if self.finish else "has no finish"
        return [*lines, f"It {ending}."]


def _in_words(amounts: Amounts) -> Iterator[str]:
    for state, earned in amounts.items():
        if isinstance(earned, str):
            yield f"{readable(Fraction(earned))} from {state}"
        else:
            for to, amount in earned.items():
                yield f"{readable(Fraction(amount))} from {state} to {to}"
