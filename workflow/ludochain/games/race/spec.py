"""The keys of `kind: race`."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, ValidationInfo, WithJsonSchema, field_validator, model_validator

from ludochain.config import limits
from ludochain.config.keys import AnyCase, Listed, Truth, Whole
from ludochain.config.sheets import SHEET_SUFFIXES
from ludochain.config.source import Source, refuse
from ludochain.config.values import keyed, says_none, whole
from ludochain.games.choosing import Choosing
from ludochain.games.dice import Dice, dice_in_words
from ludochain.games.race import words
from ludochain.games.race.jumps import JUMP_KEYS, loops, misplaced, read_jumps
from ludochain.games.race.writing import game_file
from ludochain.model.objective import LENGTH, Objective

COUNT_THE_SQUARES = 'Use "squares", the number of the last square: 100 on a 10 by 10 board.'


class Race(Choosing):
    """Tokens roll along a track, up ladders and down chutes. The first to finish wins."""

    kind: Annotated[Literal["race"], AnyCase] = "race"
    squares: Whole = Field(ge=1, le=limits.SQUARES, description="The finishing square.")
    start: Whole = Field(0, ge=0, description="Where tokens begin.")
    chained_jumps: Truth | None = Field(
        None, description="Whether a jump that ends on another's head is followed. Unset: no."
    )
    jumps: Annotated[dict[int, int], WithJsonSchema({"type": ["object", "array", "string"]})] = (
        Field(
            {},
            description="From square to square. Or give `ladders` with `snakes` or `chutes`.",
        )
    )
    fixed_jumps: Listed[Whole] = Field(
        (), description="The heads of the jumps that `ludochain tune` must leave in place."
    )
    dice: Dice = Field(
        default="d6",
        validate_default=True,
        description="`d15` or `15`, `2d6`, a list of faces, or weights by total: `{1: 1, 2: 4}`.",
    )
    choose_dice: Listed[Dice] = Field(
        (),
        exclude_if=lambda given: not given,
        description="In place of `dice`: the mover [chooses](choices.md) one of these before each "
        "roll. One player aims for the shortest game, and two to win.",
    )
    overshoot: Annotated[Literal["stay", "win", "bounce"], AnyCase] = Field(
        "stay",
        description="A roll past the finish moves nothing, wins, or bounces (never below `start`).",
    )
    jumps_taken: Annotated[Literal["at_once", "next_turn"], AnyCase] = Field(
        "at_once",
        description="With `next_turn` a token waits on the head, to jump before its next roll.",
    )
    roll_again_on: Listed[Whole] = Field(
        (), description="Totals that earn another roll in the turn, whether or not the token moved."
    )
    enter_on: Listed[Whole] = Field(
        (), description="Totals with which a token on `start` may move. Empty: any."
    )
    miss_turns: dict[int, int] = Field(
        {}, description="Square to the number of turns missed. Moving there ends the turn."
    )
    players: Whole = Field(1, ge=1, le=limits.PLAYERS, description="The first to finish ends it.")
    collision: Annotated[Literal["share", "bump"], AnyCase] = Field(
        "share", description="With `bump`, whoever stands where a token comes to rest starts again."
    )
    max_states: Whole = Field(
        2_000_000,
        ge=1,
        le=limits.STATES,
        description="With `bump` or `choose_dice`: past this many states, it is simulated only.",
    )

    merged_keys = ("jumps", "miss_turns")
    file_suffixes = SHEET_SUFFIXES
    file_keys: ClassVar[Mapping[str, str]] = {"jumps": 'the jumps of a board, with its "squares"'}
    advice: ClassVar[Mapping[str, str]] = dict.fromkeys(
        ("size", "board_size", "boardsize", "board", "length", "n"), COUNT_THE_SQUARES
    )

    @classmethod
    def keys(cls) -> list[str]:
        return [*super().keys(), *JUMP_KEYS[1:]]

    @classmethod
    def tidy(cls, layer: dict[str, Any], source: Source) -> dict[str, Any]:
        layer = layer | {
            key: None for key in (*JUMP_KEYS, "miss_turns") if says_none(layer.get(key))
        }
        # Of `ladders` and `chutes` only a null stays, for `overridden` to act on.
        tidied = {k: value for k, value in layer.items() if k not in JUMP_KEYS[1:] or value is None}
        if any(layer.get(key) is not None for key in JUMP_KEYS):
            tidied["jumps"] = read_jumps(layer, source)
        if (missed := tidied.get("miss_turns")) is not None:
            tidied["miss_turns"] = {}
            with source.reading("miss_turns"):
                tidied["miss_turns"] = keyed(missed, whole)
        return tidied

    @classmethod
    def overridden(cls, keys: dict[str, Any], layer: dict[str, Any]) -> dict[str, Any]:
        """`ladders: null` removes every ladder, and likewise chutes."""
        gone = {key == "ladders" for key in JUMP_KEYS[1:] if key in layer}
        before = (keys.get("jumps") or {}).items()
        kept = {head: end for head, end in before if end is None or (end > head) not in gone}
        rest = {key: value for key, value in layer.items() if key not in JUMP_KEYS[1:]}
        return super().overridden(keys | {"jumps": kept}, rest)

    @field_validator("start")
    @classmethod
    def _start_before_finish(cls, start: int, info: ValidationInfo) -> int:
        if start >= (last := info.data.get("squares", start + 1)):
            raise ValueError(f"{start} is not before the finish, which is {last}.")
        return start

    @field_validator("jumps", mode="before")
    @classmethod
    def _jumps_on_the_board(cls, written: Any, info: ValidationInfo) -> dict[int, int]:
        jumps = {whole(head): end for head, end in written.items() if end is not None}
        faults = [
            f"{head} has no end, and no jump starts on {head} that a null could remove."
            for head, end in written.items()
            if end is None
        ]
        faults += list(misplaced(jumps, info.data.get("squares", limits.SQUARES)))
        if info.data.get("chained_jumps") and not faults:
            faults += loops(jumps)
        refuse(faults)
        return {head: int(jumps[head]) for head in sorted(jumps)}

    @field_validator("fixed_jumps")
    @classmethod
    def _fixed_jumps_exist(cls, heads: tuple[int, ...], info: ValidationInfo) -> tuple[int, ...]:
        jumps = info.data.get("jumps", heads)
        refuse(f"no jump starts on {head}." for head in heads if head not in jumps)
        return tuple(sorted(set(heads)))

    @field_validator("dice")
    @classmethod
    def _not_too_many_moves(cls, dice: dict[int, int], info: ValidationInfo) -> dict[int, int]:
        _limit_moves(len(dice), info)
        return dice

    @field_validator("choose_dice")
    @classmethod
    def _choices_differ(cls, each: tuple[Dice, ...], info: ValidationInfo) -> tuple[Dice, ...]:
        labels = Counter(map(dice_in_words, each))
        refuse(f"{label} is listed more than once." for label, n in labels.items() if n > 1)
        _limit_moves(sum(map(len, each)), info)
        return each

    @field_validator("roll_again_on", "enter_on", mode="before")
    @classmethod
    def _words_for_no_totals(cls, written: Any, info: ValidationInfo) -> Any:
        usual = "any" if info.field_name == "enter_on" else "none"
        return () if str(written).strip().lower() == usual else written

    @field_validator("roll_again_on", "enter_on")
    @classmethod
    def _totals_can_be_rolled(
        cls, totals: tuple[int, ...], info: ValidationInfo
    ) -> tuple[int, ...]:
        if info.data.keys() >= {"dice", "choose_dice"}:
            dice = set[int]().union(*info.data["choose_dice"] or [info.data["dice"]])
            refuse(f"the dice never total {total}." for total in totals if total not in dice)
            if info.field_name == "roll_again_on" and set(totals) == dice:
                raise ValueError("every total earns another roll, so no turn would ever end.")
        return tuple(sorted(set(totals)))

    @field_validator("miss_turns", mode="before")
    @classmethod
    def _penalties_on_the_board(cls, written: Any, info: ValidationInfo) -> dict[int, int]:
        missed = {whole(square): whole(n) for square, n in written.items() if n is not None}
        last = info.data.get("squares", limits.SQUARES)
        faults = [
            f"{s} is not a square before the finish, {last}." for s in missed if not 0 <= s < last
        ]
        faults += [
            f"square {square} costs {n} turns, which is not between 0 and {limits.MISSED_TURNS:,}."
            for square, n in missed.items()
            if not 0 <= n <= limits.MISSED_TURNS
        ]
        faults += [f"square {s} has no number of turns." for s, n in written.items() if n is None]
        if sum(missed.values()) > limits.SQUARES:
            faults.append(f"the turns missed add up to more than {limits.SQUARES:,}.")
        refuse(faults)
        return {square: n for square, n in sorted(missed.items()) if n}

    @model_validator(mode="after")
    def _choices_are_settled(self) -> Self:
        self.settle_choices()
        return self

    @property
    def chooses(self) -> bool:
        return bool(self.choose_dice)

    def default_objective(self) -> Objective:
        return Objective(LENGTH, -1) if self.players == 1 else Objective()

    @property
    def tokens_meet(self) -> bool:
        return self.collision == "bump" and self.players > 1

    @property
    def has_lone_token(self) -> bool:
        """Whether a token's way over the board can be told apart from the others'."""
        return self.players == 1 or not self.chooses

    def headline(self) -> list[str]:
        return ["mean_length", "median_length", "length_q90", "min_length"]

    def unit(self) -> str:
        return "turns" if self.players == 1 else "rounds"

    def default_effort(self) -> Mapping[str, int]:
        games = max(500, min(100_000, 10**8 // self.squares))
        return {"games": games, "cap": max(100_000, 20 * self.squares), "lengths_only": False}

    def size(self) -> int:
        states = self.squares + 1
        if self.tokens_meet or not self.has_lone_token:
            states = min(states**self.players, self.max_states) * self.players
        return states * sum(map(len, self.choose_dice or [self.dice]))

    def steps_a_game(self) -> int:
        return self.players * max(40, self.squares // 3)

    def cautions(self) -> list[str]:
        return words.cautions(self)

    def explain(self) -> list[str]:
        return words.explain(self) + self.explain_choices()

    def as_file(self) -> str:
        return game_file(self)


def _limit_moves(totals: int, info: ValidationInfo) -> None:
    if (moves := totals * info.data.get("squares", 1)) > limits.MOVES:
        raise ValueError(f"squares × totals is {moves:,}, over the limit of {limits.MOVES:,}.")
