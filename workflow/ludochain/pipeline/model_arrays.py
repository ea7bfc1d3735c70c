"""A model, or what stands in for one, as named arrays for a file without pickles."""

from collections.abc import Callable
from dataclasses import fields, replace
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np

from ludochain.arrays import Array
from ludochain.model.descriptions import Descriptions
from ludochain.model.endings import number_of, numbered
from ludochain.model.model import Built, Marks, Model, Offers
from ludochain.model.objective import Objective
from ludochain.model.rules import Rules
from ludochain.model.teams import Teams
from ludochain.model.unlisted import Bounded, Unlisted
from ludochain.policies.built_in import BUILT_IN, Learned, Written
from ludochain.policies.learning_record import LearningRecord
from ludochain.policies.protocol import Lineup, with_policy
from ludochain.policies.solution import Solution

Arrays = dict[str, Array]

_MARKS = "events", "labels"
#: The fields that are neither arrays nor plain values.
_NESTED = (
    *(*_MARKS, "name", "describe", "offers", "endings"),
    *("discount", "objective", "solution", "bounded", "learning"),
)


def as_arrays(built: Built) -> Arrays:
    """States that are not plain numbers are stored as their names."""
    plain = {name: getattr(built, name) for name in _plain_fields(type(built))}
    if isinstance(built, Model):
        arrays = {name: np.asarray(value) for name, value in plain.items()} | _model_parts(built)
    else:
        arrays = _prefixed("unlisted", plain)
        if built.bounded:
            arrays |= _prefixed("bounded", built.bounded._asdict())
    if built.discount:
        arrays["discount"] = np.array(str(built.discount))
    if built.objective:
        arrays |= _prefixed("objective", built.objective._asdict())
    if built.learning:
        arrays |= _prefixed("learning", built.learning._asdict())
    if solution := built.solution:
        arrays |= _prefixed("choosing" if solution.model else "large", _solution_parts(solution))
    if solution and (choosing := solution.model):
        choosing = replace(choosing, describe=None)  # The chain has the descriptions.
        if isinstance(built, Model) and built.states is choosing.states:
            choosing = replace(choosing, states=np.empty(0))  # They are named and stored only once.
        arrays |= _prefixed("choosing/model", as_arrays(choosing))
    return arrays


def is_of_choices(name: str) -> bool:
    """Whether only exact answers need this array: it is of choices, or describes the states."""
    return name.startswith(("choosing/", "described/"))


def _solution_parts(solution: Solution) -> Arrays:
    learned = next((each for each in solution.lineup if isinstance(each, Learned)), None)
    return {
        "lineup": np.array([policy.name for policy in solution.lineup]),
        "written": np.array([isinstance(policy, Written) for policy in solution.lineup]),
        **_prefixed("found", solution.as_arrays()),
        **_prefixed("learned", learned.as_arrays() if learned else {}),
    }


def _plain_fields(kind: type[Built]) -> list[str]:
    return [each.name for each in fields(kind) if each.name not in _NESTED]


def _model_parts(model: Model) -> Arrays:
    # A win that many seats share has a number too long for an array of integers.
    arrays = {"endings": np.array([str(number_of(ending)) for ending in model.endings], str)}
    if model.states.dtype.kind in "OV":
        arrays["states"] = np.array(model.names(np.arange(len(model.states))))
    for kind in _MARKS:
        for name, marks in getattr(model, kind).items():
            for part, values in marks._asdict().items():
                arrays[f"{kind} {part}/{name}"] = np.asarray(values)
    if model.offers:
        arrays |= _prefixed("offers", model.offers._asdict())
    if model.describe:
        arrays |= _prefixed("described", model.describe().as_arrays())
    return arrays


def from_arrays(arrays: Arrays, rules: Callable[[], Rules[Any]]) -> Built:
    """The rules are asked for only if they are needed, as to name states that are numbers."""
    stored: dict[str, Any] = {key: a if a.ndim else a.item() for key, a in arrays.items()}
    found = _under("unlisted", stored) or {name: stored[name] for name in _plain_fields(Model)}
    found["team_of_seat"] = tuple(found["team_of_seat"].tolist())
    if "discount" in stored:
        found["discount"] = Fraction(stored["discount"])
    if objective := _under("objective", stored):
        found["objective"] = Objective(**objective)
    if learning := _under("learning", stored):
        found["learning"] = LearningRecord(**learning)
    if parts := _under("choosing", arrays) or _under("large", arrays):
        if "model/states" in parts and not len(parts["model/states"]):
            parts["model/states"] = arrays["states"]
        found["solution"] = _solution(parts, found["objective"], rules)
    if "endings" not in stored:
        bounded = _under("bounded", stored)
        return Unlisted(**found, bounded=Bounded(**bounded) if bounded else None)
    found["endings"] = tuple(numbered(int(number)) for number in stored["endings"])
    for kind in _MARKS:
        found[kind] = {
            name: Marks._make(stored[f"{kind} {part}/{name}"] for part in Marks._fields)
            for name in _under(f"{kind} size", stored)
        }
    if offers := _under("offers", arrays):
        found["offers"] = Offers(**offers)
    if described := _under("described", arrays):
        found["describe"] = cache(partial(Descriptions.from_arrays, **described))
    return Model(**found, name=str if found["states"].dtype.kind == "U" else rules().name)


def _solution(arrays: Arrays, objective: Objective, rules: Callable[[], Rules[Any]]) -> Solution:
    # These need numba, which a game without choices does not wait for.
    from ludochain.policies.large import LargeSolution
    from ludochain.policies.listed import ListedSolution

    named = zip(arrays["lineup"].tolist(), arrays["written"], strict=True)
    lineup: Lineup = [Written(name) if written else BUILT_IN[name] for name, written in named]
    known = _under("found", arrays)
    if learned := _under("learned", arrays):
        from ludochain.policies.learned import LearnedSolution, restored

        lineup = with_policy(lineup, restored(learned, objective, rules))
        if "model/indptr" not in arrays and not any(policy.plays_best for policy in lineup):
            return LearnedSolution(lineup, Teams.of(len(lineup), known["team_of_seat"].tolist()))
    if choosing := _under("model", arrays):
        model = from_arrays(choosing, rules)
        assert isinstance(model, Model)
        return ListedSolution(model, objective, lineup, known)
    return LargeSolution.restored(known, objective, lineup, rules)


def _prefixed(part: str, values: dict[str, Any]) -> Arrays:
    return {f"{part}/{key}": np.asarray(v) for key, v in values.items() if v is not None}


def _under(part: str, values: dict[str, Any]) -> dict[str, Any]:
    return {k.partition("/")[2]: v for k, v in values.items() if k.startswith(f"{part}/")}
