"""The keys of `kind: model`."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, WithJsonSchema, model_validator

from ludochain.config.keys import AnyCase, Keys, Listed, Text, Whole
from ludochain.config.source import Source, unknown
from ludochain.config.values import text
from ludochain.games.choosing import Choosing
from ludochain.games.discounting import Discounting
from ludochain.model.objective import WIN, Objective


class Contents(Keys):
    """What is known of a file without opening it again."""

    digest: Text = ""
    states: Whole = 0
    branches: Whole = 0
    #: The states at which there is a choice.
    decisions: Whole = 0
    #: The first few initial states.
    initial: Listed[Whole] = ()
    labels: Listed[Text] = ()
    rewards: Listed[Text] = ()


class CheckerModel(Choosing, Discounting):
    """A Markov chain or a decision process from a model checker's file."""

    kind: Annotated[Literal["model"], AnyCase] = "model"
    file: str = Field(
        description="A `.drn`, `.tra` or `.umb` file, relative to the game file. It may also end "
        "in `.gz` or `.xz`."
    )
    finish: Text | None = Field(None, description="A label. Reaching it ends the game in a win.")
    start: Whole | None = Field(
        None, ge=0, description="The number of the state to start in. Unset: the initial state."
    )
    contents: Annotated[Contents, WithJsonSchema({"type": "object"})] = Field(
        default_factory=Contents, description="Filled in: the file's digest, sizes and labels."
    )

    file_suffixes = (".drn", ".tra", ".umb")
    trial: ClassVar[str] = "run"
    file_keys: ClassVar[Mapping[str, str]] = {"file": "a model checker's model"}

    @classmethod
    def tidy(cls, layer: dict[str, Any], source: Source) -> dict[str, Any]:
        layer = {key: value for key, value in layer.items() if key != "contents"}
        if layer.get("file") is not None:
            named, layer["file"], layer["contents"] = layer["file"], "", {}
            with source.reading("file"):
                path = source.folder / (named if isinstance(named, Path) else text(named))
                layer |= {"file": str(path.resolve()), "contents": _contents(path.resolve())}
        return layer

    @model_validator(mode="after")
    def _fit_the_file(self) -> Self:
        found = self.contents
        if not found.digest:
            return self  # The file could not be read, which has been reported.
        if self.finish is not None and self.finish not in found.labels:
            raise ValueError(f"finish: {unknown('label', self.finish, found.labels)}")
        if self.start is None and len(found.initial) != 1:
            count = "several initial states" if found.initial else "no initial state"
            raise ValueError(f"start: the file has {count}. Give the number of one to start in.")
        if self.start is not None and self.start >= found.states:
            raise ValueError(f"start: there are {found.states:,} states, numbered from 0.")
        self.settle_choices()
        return self

    @property
    def first(self) -> int:
        return self.contents.initial[0] if self.start is None else self.start

    @property
    def chooses(self) -> bool:
        return self.contents.decisions > 0

    @property
    def goal(self) -> Objective:
        """As in a model checker, a total on the way to the finish must get there."""
        goal = super().goal
        is_total = goal.event != WIN or WIN in self.contents.rewards
        return goal._replace(must_win=self.finish is not None and goal.sign < 0 and is_total)

    def headline(self) -> list[str]:
        return ["value", *super().headline()] if self.chooses else super().headline()

    def unit(self) -> str:
        return "steps"

    def size(self) -> int:
        return self.contents.branches

    def default_effort(self) -> Mapping[str, int]:
        return {"games": 100_000, "cap": 100_000, "steps": 1_000_000}

    def explain(self) -> list[str]:
        found, what = self.contents, "decision process" if self.chooses else "chain"
        lines = [
            f"A Markov {what} of {found.states:,} states from {Path(self.file).name}, which "
            f"starts in state {self.first}."
        ]
        if self.finish:
            lines.append(f"Reaching a state labelled {self.finish} is a win.")
        lines.append("It ends in any state that cannot be left.")
        if found.rewards:
            lines.append(f"Its rewards are {', '.join(found.rewards)}.")
        return lines + self.explain_choices() + self.explain_discount()


def _contents(path: Path) -> dict[str, Any]:
    # The readers need numpy, which a study without such a file is planned without.
    from ludochain.model.formats.files import digest_of

    return _summary(path, digest_of(path))


@lru_cache(maxsize=16)
def _summary(path: Path, digest: str) -> dict[str, Any]:
    from ludochain.model.formats.files import read_model

    model = read_model(path)
    return {
        "digest": digest,
        "states": model.size,
        "branches": len(model.target),
        "decisions": model.decisions,
        "initial": model.initial[:2].tolist(),
        "labels": list(model.labels),
        "rewards": list(model.rewards),
    }
