"""Spells Python's values as words, and reads them back. `layout.py` has the format."""

import threading
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, Flag
from functools import partial
from itertools import chain, islice
from struct import pack, unpack
from typing import Any

from ludochain.compiler.dynamic import layout as v
from ludochain.compiler.dynamic import records
from ludochain.compiler.dynamic.numbering import Numbering, atom_name
from ludochain.compiler.dynamic.purity import IMMUTABLE, Purity, is_users
from ludochain.compiler.obstacle import Obstacle
from ludochain.compiler.workspace import EXPLANATIONS, Fault
from ludochain.model.bag import Bag
from ludochain.model.endings import ENDINGS, Win
from ludochain.model.rules import Again, Choice
from ludochain.model.sets import OrderedFrozenset, OrderedSet

MOST_ATOMS = 1_000_000
#: What is numbered, each in a range of its own.
NUMBERED = {
    "texts": range(1, 2 * MOST_ATOMS, 2),
    "fractions and the like": range(0, 2 * MOST_ATOMS, 2),
    "dataclasses": range(v.FIRST_RECORD, v.FIRST_NAMED),
    "NamedTuples": range(v.FIRST_NAMED, v.KINDS),
}


class Labels(Mapping[Hashable, Any]):
    """A policy's `choices` for Python, which is given only their labels."""

    def __init__(self, labels: Sequence[Hashable]) -> None:
        self.labels = labels
        #: The rules could catch the obstacle, and then give another answer than Python would.
        self.was_looked_into = False

    def __getitem__(self, label: Hashable) -> Any:
        self.was_looked_into = True
        raise Obstacle(EXPLANATIONS[Fault.LOOKS_AHEAD])

    def __contains__(self, label: object) -> bool:
        return label in self.labels

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.labels)

    def __len__(self) -> int:
        return len(self.labels)


class Remaining(tuple[Any, ...]):
    """The items that an iterator within an answer has left."""


def _dict_of(items: list[Any]) -> dict[Any, Any]:
    return dict(zip(items[::2], items[1::2], strict=True))


#: What makes each kind of container from its words' values.
MAKERS: dict[int, Callable[[list[Any]], Any]] = {
    v.TUPLE: tuple,
    v.LIST: list,
    v.DEQUE: deque,
    v.ITERATOR: iter,
    v.CHOICES: Labels,
    v.KEYS: lambda items: dict.fromkeys(items).keys(),
    v.VALUES: lambda items: dict(enumerate(items)).values(),
    v.PAIRS: lambda items: dict(items).items(),
    v.FROZENSET: OrderedFrozenset,
    v.SET: OrderedSet,
    v.BAG: lambda items: Bag(_dict_of(items)),
    v.DICT: _dict_of,
    v.ORDERED_DICT: lambda items: OrderedDict(_dict_of(items)),
    v.COUNTER: lambda items: Counter(_dict_of(items)),
}
KINDS: dict[type, int] = {
    type(make([])): kind for kind, make in MAKERS.items() if kind != v.ITERATOR
}
KINDS |= {set: v.SET, frozenset: v.FROZENSET, Remaining: v.ITERATOR}


class Codec:
    """It numbers atoms and classes as it meets them, on any thread."""

    def __init__(self, stored: Sequence[Sequence[int]] = ()) -> None:
        """`stored` has the digests of another process's `numberings`."""
        self.numberings = [
            Numbering(numbers, what, stored[index] if stored else ())
            for index, (what, numbers) in enumerate(NUMBERED.items())
        ]
        self._texts, self._others, self._dataclasses, self._named = self.numberings
        self.purity, self._lock = Purity(), threading.RLock()
        self.atoms: dict[int, Any] = {}
        self._factories: dict[Any, int] = {}
        self._words: dict[Hashable, int] = {}
        self.kinds, self.makers = dict(KINDS), dict(MAKERS)
        #: For each kind of record, its class and the names of its fields.
        self.records: dict[int, tuple[type, tuple[str, ...]]] = {}
        #: The containers among the constants, and the ordinals of those that a REFERENCE may name.
        self.shared: list[Any] = []
        self.ordinals: dict[int, int] = {}
        for atom in None, "":
            self.atom(atom)
        outcomes: list[type] = [Choice, Again, Win, *ENDINGS.values()]
        for kind in outcomes:
            self.kind_of_class(kind)

    def number(self, text: str) -> int:
        return self.atom(text) >> v.TAG_BITS

    def text(self, number: int) -> str:
        return self.atoms[number]  # type: ignore[no-any-return]

    def atom(self, value: Any) -> int:
        key = value if type(value) is str else self._key_of(value)
        if key not in self._words:
            with self._lock:
                if key not in self._words:
                    self._words[key] = self._new_atom(value)
        return self._words[key]

    def _key_of(self, value: Any) -> Any:
        """Two atoms have one key only if nothing can tell them apart."""
        kind = type(value)
        if kind in IMMUTABLE or _is_numpys_number(value):
            return kind, value if kind is int else repr(value)
        if records.is_frozen(kind):
            return kind, *self.spelt(tuple(records.fields_of(value, records.field_names(kind))))
        return id(value)

    def _new_atom(self, value: Any) -> int:
        if type(value) is str:
            number, tag = self._texts.new(value), v.SYMBOL
        else:
            number = self._others.new(f"{type(value).__name__} {atom_name(value)}")
            tag = v.SYMBOL if value is None or _equals_only_itself(value) else v.OBJECT
        self.atoms[number] = value
        return number << v.TAG_BITS | tag

    def kind_of_class(self, kind: type) -> int | None:
        if kind not in self.kinds and records.is_record(kind):
            with self._lock:
                if kind not in self.kinds:
                    numbering = self._named if issubclass(kind, tuple) else self._dataclasses
                    number = numbering.new(kind.__qualname__)
                    self.records[number] = kind, (names := records.field_names(kind))
                    self.makers[number] = partial(records.record_of, kind, names)
                    self.kinds[kind] = number
        return self.kinds.get(kind)

    def kind_of(self, value: Any) -> int | None:
        """None unless it is held as a container."""
        if type(value) is defaultdict:
            return self._kind_of_factory(value.default_factory)
        if type(value) is deque and value.maxlen is not None:
            return None
        return self.kind_of_class(type(value))

    def _kind_of_factory(self, factory: Any) -> int | None:
        """A lambda is made anew each time that its line is run, so it is known by its code."""
        if factory is None or getattr(factory, "__closure__", None):
            return None
        key = getattr(factory, "__code__", factory)
        with self._lock:
            if key not in self._factories:
                if (kind := v.FIRST_DEFAULT_DICT + len(self._factories)) == v.FIRST_RECORD:
                    return None
                self.purity.admit(factory)
                self.makers[kind] = lambda items: defaultdict(factory, _dict_of(items))
                self._factories[key] = kind
        return self._factories[key]

    def items_of(self, value: Any, kind: int) -> Sequence[Any]:
        """The values of a container's words."""
        if kind >= v.FIRST_RECORD:
            return records.fields_of(value, self.records[kind][1])
        if kind == v.BAG:
            return [*chain(*zip(value.distinct, value.counts, strict=True))]
        if v.DICTS >> kind & 1:
            return [*chain(*value.items())]
        return sorted(value, key=self.set_order) if v.SETS >> kind & 1 else list(value)

    def set_order(self, value: Any) -> tuple[Any, ...]:
        """The key that sorts as `set_order` in `runtime/comparisons.py` does."""
        if type(value) in (bool, float) or (type(value) is int and _fits(value)):
            return -2, value
        if (kind := self.kind_of(value)) is None:
            return -1, self.atom(value)
        items = self.items_of(value, kind)
        return v.TUPLE if kind >= v.FIRST_NAMED else kind, [*map(self.set_order, items)]

    def spelt(self, value: Any) -> list[int]:
        """The words of a state."""
        speller = Speller(self)
        speller.keeps_negative_zero = False
        return speller.spelt(value)

    def read(self, words: Iterable[int]) -> Any:
        return Reader(self, words).next()


def _fits(number: int) -> bool:
    return -v.INT_LIMIT <= number < v.INT_LIMIT


def _equals_only_itself(value: Any) -> bool:
    """Such a value must also be true."""
    kind: Any = type(value)
    is_true = not isinstance(value, Flag) and not any(
        {"__bool__", "__len__"} & vars(base).keys() for base in kind.__mro__
    )
    return is_true and kind.__eq__ is object.__eq__


def _is_numpys_number(value: Any) -> bool:
    return type(value).__module__ == "numpy" and type(value).__name__ != "ndarray"


class Speller:
    """Spells one value. A subclass may spell a container as a REFERENCE, or take note of it."""

    keeps_negative_zero = True

    def __init__(self, codec: Codec) -> None:
        self.codec, self.words = codec, list[int]()

    def spelt(self, value: Any) -> list[int]:
        self.spell((value,))
        return self.words

    def ordinal(self, container: Any, kind: int) -> int | None:
        return None

    def check(self, atom: Any) -> None:
        """An atom is kept as it is, so it must not be one that the rules make and then change."""
        kind = type(atom)
        if isinstance(atom, (*IMMUTABLE, Enum, type)) or _is_numpys_number(atom):
            return
        if records.is_frozen(kind) or id(atom) in self.codec.purity.met:
            return
        if isinstance(atom, Iterator):
            raise Obstacle(f"a {kind.__name__} is kept for later. Make it a tuple")
        if is_users(kind):
            raise Obstacle(f"a {kind.__name__} can change. Make its class a frozen dataclass")
        raise Obstacle(f"a {kind.__name__} is not compiled. Use tuples, lists, sets and dicts")

    def spell(self, values: Iterable[Any]) -> None:
        codec, words = self.codec, self.words
        for value in values:
            if type(value) is int and -v.INT_LIMIT <= value < v.INT_LIMIT:
                words.append(value << v.TAG_BITS)
            elif type(value) is str:
                words.append(codec.atom(value))
            elif type(value) is bool:
                words.append(v.TRUE if value else v.FALSE)
            elif type(value) is float:
                if value != value:
                    raise Obstacle(EXPLANATIONS[Fault.NOT_A_NUMBER])
                [bits] = unpack("q", pack("d", value if self.keeps_negative_zero else value + 0.0))
                halves = bits >> v.HALF_BITS, bits & v.HALF_MASK
                words += [half << v.TAG_BITS | v.FLOAT for half in halves]
            elif (kind := codec.kind_of(value)) is None:
                self.check(value)
                words.append(codec.atom(value))
            elif (ordinal := self.ordinal(value, kind)) is not None:
                words.append(ordinal << v.TAG_BITS | v.REFERENCE)
            else:
                items = value if kind == v.TUPLE else codec.items_of(value, kind)
                words.append(len(items) << v.FORM_BITS | kind << v.TAG_BITS | v.CONTAINER)
                self.spell(items)


class ConstantSpeller(Speller):
    """Numbers the containers in the order in which `read` in `runtime/spelling.py` meets them."""

    def ordinal(self, container: Any, kind: int) -> int | None:
        codec = self.codec
        if id(container) in codec.ordinals:
            return codec.ordinals[id(container)]
        if v.MUTABLE >> kind & 1 or (kind < v.FIRST_RECORD and len(container) > v.LONG):
            codec.ordinals[id(container)] = len(codec.shared)
        codec.shared.append(container)
        return None

    def check(self, atom: Any) -> None:
        """A function is looked into only if Python comes to be given it."""
        if not callable(atom):
            self.codec.purity.admit(atom)


class Reader:
    def __init__(self, codec: Codec, words: Iterable[int]) -> None:
        self.codec, self.words = codec, iter(words)

    def next(self) -> Any:
        return self.value(next(self.words))

    def items(self, header: int) -> list[Any]:
        words = islice(self.words, header >> v.FORM_BITS)
        return [self.value(word) if word & v.TAG else word >> v.TAG_BITS for word in words]

    def value(self, word: int) -> Any:
        tag, held = word & v.TAG, word >> v.TAG_BITS
        if tag == v.CONTAINER:
            kind = (word & v.FORM) >> v.TAG_BITS
            if kind == v.CALL:
                raise Obstacle(EXPLANATIONS[Fault.READ_TWICE])
            return self.codec.makers[kind](self.items(word))
        if tag in (v.SYMBOL, v.OBJECT):
            return self.codec.atoms[held]
        if tag == v.FLOAT:
            return unpack("d", pack("q", held << v.HALF_BITS | next(self.words) >> v.TAG_BITS))[0]
        if tag == v.REFERENCE:
            return self.codec.shared[held]
        if tag == v.SPECIAL:
            return None  # A variable of an enclosing function had no value yet.
        return bool(held) if tag == v.BOOL else held
