"""The `Model` of compiled rules. It is the one that `model/explore.py` makes of them in Python."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from ludochain.arrays import Array, Flags, Floats, Ints
from ludochain.compiler import workspace as w
from ludochain.config.values import numerators
from ludochain.engine import comparison, texts
from ludochain.engine.listing import Listing
from ludochain.engine.part import Part
from ludochain.engine.program import Program
from ludochain.model.capacity import cores
from ludochain.model.explore import completed, shrunk
from ludochain.model.model import WEIGHT_BITS, Marks, Model, Offers
from ludochain.model.moves import within_moves
from ludochain.model.names import name_of
from ludochain.model.payoffs import endings_numbered


class _Columns(NamedTuple):
    """Those of a `Part`, as a model has them."""

    width: Ints
    choice: Flags
    target: Ints
    probability: Floats
    weight: Ints
    ends_turn: Flags
    label: Ints
    call: Ints
    answers: Floats


class _Piece:
    """A part is converted as soon as it is listed, so that its room can be used again."""

    def __init__(self, program: Program, part: Part, repeats: Ints | None) -> None:
        probability, weight, self.rounded = _weights(part.weight, part.width, repeats)
        kept = part.width, part.choice, part.target, part.ends_turn
        width, choice, target, ends_turn = (each.copy() for each in kept)
        offered = (each.copy() for each in (part.label, part.call, part.answers))
        self.columns = [*_Columns(width, choice, target, probability, weight, ends_turn, *offered)]
        self.size = len(target)
        self.suspects = program.source.suspect_weights(part.weight)[:1]
        self.marks: dict[int, Marks] = {}
        for name, transition, amount in _by_name(part):
            kind = np.int32 if program.codec.text(name) in program.rules.labels else np.float64
            self.marks[name] = Marks(transition, amount.astype(kind, copy=False))


def _by_name(part: Part) -> Iterator[tuple[int, Ints, Floats]]:
    """Each name among a part's marks, with copies of their transitions and amounts."""
    if len(part.name) and part.name.min() == part.name.max():
        yield int(part.name[0]), part.marked.copy(), part.amount.copy()
        return
    for name in np.flatnonzero(np.bincount(part.name)).tolist():
        own = np.flatnonzero(part.name == name)
        yield name, part.marked[own], part.amount[own]


def _pieces(listing: Listing) -> list[_Piece]:
    """The states' and then the calls'. A second core converts a batch while the next is listed."""

    def converted(parts: Sequence[tuple[Part, Ints | None]]) -> list[_Piece]:
        return [_Piece(listing.program, part, repeats) for part, repeats in parts]

    batches: list[Future[list[_Piece]]] = []
    unfinished = 1 if cores() > 1 else 0
    with ThreadPoolExecutor(1) as aside:
        for parts in listing.batches():
            batches.append(aside.submit(converted, parts))
            if len(batches) > unfinished:
                batches[-1 - unfinished].result()
    return [batch.result()[side] for side in range(2) for batch in batches]


def model_of(program: Program) -> Model:
    """Raises `TooLarge`, `Obstacle`, or the error that Python meets."""
    listing, rules, source = Listing(program), program.rules, program.source
    pieces, states = _pieces(listing), listing.states
    program.check_distinct(states)
    firsts = np.cumsum([0, *(piece.size for piece in pieces)])
    # Each column is taken from the pieces as it is joined, to hold little more than one copy.
    part = _Columns._make(
        np.concatenate([piece.columns.pop(0) for piece in pieces]) for _ in _Columns._fields
    )
    indptr = np.append(0, np.cumsum(part.width, dtype=np.int64))
    if len(part.width) > len(states):
        np.subtract(len(states) - 1, part.target, out=part.target, where=part.target < 0)
    rounded = any(piece.rounded for piece in pieces)
    kind = states.kinds(len(states))
    endings, ending = endings_numbered(np.pad(kind, (0, len(part.width) - len(states))))
    offers = None
    if len(part.label):
        offers, inexact = _offers(listing, part)
        rounded |= inexact
    packed, name = _named(listing)
    model = Model(
        indptr,
        part.target,
        part.probability,
        part.weight,
        part.ends_turn,
        packed,
        ending,
        endings,
        part.choice,
        rounded=rounded,
        name=name,
        offers=offers,
    )
    # Python also runs the states that might get a caution: a plain finish, or a tiny weight.
    finishes = np.flatnonzero((part.width[: len(states)] == 0) & (kind == w.PLAYING))
    comparison.compare_among(program, states, listing.outcomes, also=finishes[:1].tolist())
    suspects = [first + at for first, p in zip(firsts, pieces, strict=False) for at in p.suspects]
    for transition in suspects[:1]:
        state = within_moves(model, part.probability)[0][model.origin[[transition]]]
        comparison.compare(program, states.rows(state).tolist(), whole=True)
    names = sorted({name for piece in pieces for name in piece.marks})
    marks = {program.codec.text(name): _joined(name, pieces, firsts) for name in names}
    source.met(list(marks), any(each.decides for each in endings))
    return completed(replace(model, events=marks), rules, partial(_decoded, program, packed))


def _decoded(program: Program, packed: Array) -> list[Any]:
    """The states themselves, from a user's rules' states as `_named` keeps them."""
    if packed.dtype == object:
        return list(packed)
    return program.states(packed[:, None].view(np.int64))


def _joined(name: int, pieces: Sequence[_Piece], firsts: Ints) -> Marks:
    """One event's or label's marks, which are taken from the pieces that begin at `firsts`."""
    kind, transitions, values = np.int32 if firsts[-1] < 2**31 else np.int64, [], []
    for piece, first in zip(pieces, firsts, strict=False):
        if marks := piece.marks.pop(name, None):
            transition: Any = marks.transition.astype(kind, copy=False)
            transitions.append(np.add(transition, kind(first), out=transition))
            values.append(marks.value)
    return Marks(np.concatenate(transitions), np.concatenate(values))


def _weights(given: Floats, counts: Ints, repeats: Ints | None = None) -> tuple[Floats, Ints, bool]:
    """Probabilities, whole weights, and whether any was rounded.

    `counts` are the nodes' sizes. Each weight is taken once, or as many times as `repeats` says.
    """
    counts = counts[counts > 0]
    firsts = np.cumsum(counts) - counts
    weight = given.astype(np.int64)
    fractional, summed = weight != given, given
    if repeats is not None:
        weight, summed = weight * repeats, given * repeats
    totals = np.add.reduceat(summed, firsts)
    probability = np.repeat(totals, counts)
    np.divide(summed, probability, out=probability)
    # Floats add and divide whole numbers as Python does, while the totals are small.
    awkward: Flags = totals * counts >= 2.0**53
    if rounded := bool(fractional.any()):
        awkward |= np.logical_or.reduceat(fractional, firsts)

    @cache
    def exactly(row: bytes, times: bytes) -> tuple[list[float], list[int]]:
        nonlocal rounded
        whole = numerators([*map(Fraction, np.frombuffer(row).tolist())])
        if times:
            whole = [*map(mul, whole, np.frombuffer(times, np.int64).tolist())]
        total = sum(whole)
        chances = [each / total for each in whole]
        if (total * len(whole)) >> WEIGHT_BITS:
            whole, inexact = shrunk(whole)
            rounded |= inexact
        return chances, whole

    for first, count in zip(firsts[awkward].tolist(), counts[awkward].tolist(), strict=True):
        own = slice(first, first + count)
        times = b"" if repeats is None else repeats[own].tobytes()
        probability[own], weight[own] = exactly(given[own].tobytes(), times)
    return probability, weight, rounded


def _offers(listing: Listing, part: _Columns) -> tuple[Offers, bool]:
    program, counts = listing.program, part.width[part.choice]
    names, label, call = texts.named(program, listing.labels, listing.calls)
    weights, rounded = np.empty(part.answers.T.shape, np.int64), False
    for row, given, policy in zip(weights, part.answers.T, program.policies.values(), strict=True):
        # Most policies give only zeros and ones.
        if ((given == 0) | (given == 1)).all():
            row[:] = given
        else:
            _, row[:], inexact = _weights(given, counts)
            rounded |= inexact and policy.in_use
    titles = np.array(list(program.policies), str)
    return Offers(label[part.label], call[part.call], names, titles, weights), rounded


def _named(listing: Listing) -> tuple[Array, Callable[[Any], str]]:
    """The states as the model keeps them, and what names one."""
    program, states = listing.program, listing.states
    rules, rows = program.rules, states.rows(np.arange(len(states)))
    if program.source.packed:
        ended = rows[:, 0] >> w.KIND_SHIFT != w.PLAYING
        return program.source.packed(rows[:, 1:], ended), rules.name
    if not program.has_distinct_names(states, rows):
        return rules.packed([*map(program.state, rows.tolist())]), rules.name

    pattern = program.name_pattern()

    def name(row: bytes) -> str:
        words = memoryview(row).cast("q")
        if pattern and words[0] >> w.KIND_SHIFT == w.PLAYING:
            return pattern % tuple(words[1:])
        return name_of(program.state(words))

    return rows.view(f"V{8 * rows.shape[1]}")[:, 0], name
