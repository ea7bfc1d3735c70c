"""The values of compiled rules as numba sees them, and the means to write operations on them."""

import inspect
from collections import namedtuple
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple, NoReturn

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import RefType, iternext_impl
from numba.core.registry import cpu_target
from numba.extending import intrinsic, lower_builtin, lower_cast, models, register_model

from ludochain.compiled import write_few_turns
from ludochain.compiler import workspace
from ludochain.compiler.shapes import Fixed, Items, Shape, in_words, width
from ludochain.compiler.workspace import FAULTS, Fault

WORD = ir.IntType(64)
INT, BOOL, FLOAT = types.int64, types.boolean, types.float64

#: What the translated code may call.
OPERATIONS: dict[str, Any] = {}

#: Those of them for which a value that is sometimes None stays so.
TAKE_NONE = "truth", "events"

#: The type of an operation's result, and a function of a `Code` and the operands that writes it.
Typed = tuple[Any, Callable[..., Any]]


class TextType(types.Type):  # type: ignore[misc]
    """Text, held as its number in the `Codec`."""


TEXT = TextType("text")
SCALARS = {"int": INT, "bool": BOOL, "float": FLOAT, "str": TEXT, "None": types.none}


class ItemsType(types.IterableType):  # type: ignore[misc]
    def __init__(self, shape: Items) -> None:
        self.shape, self.item = shape, shape.item and type_of(shape.item)
        super().__init__(repr(shape))

    @property
    def iterator_type(self) -> Any:
        return _Iterator(self)

    def unify(self, _: Any, other: Any) -> Any:
        """A variable that is sometimes a tuple of known length can still be one of these."""
        if not isinstance(other, ItemsType) and not is_plain_tuple(other):
            return None
        theirs = other.shape if isinstance(other, ItemsType) else Items(None, "tuple")
        if theirs.kind != self.shape.kind or theirs.kind not in ("tuple", "list"):
            return None
        # Only a list that is not constant may be changed.
        if theirs.kind == "list" and theirs.constant != self.shape.constant:
            return None
        item = shared_item(self, other)
        return item and items_of(item, theirs.kind)


class _Iterator(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, items: ItemsType) -> None:
        self.items = items
        super().__init__(f"iter({items})", items.item or refuse("this is always empty"))


def _model(*members: tuple[str, Any]) -> Any:
    return lambda manager, kind: models.StructModel(manager, kind, members)


_ITEMS = ("first", types.CPointer(INT)), ("count", INT)
register_model(TextType)(lambda manager, kind: models.PrimitiveModel(manager, kind, WORD))
register_model(ItemsType)(_model(*_ITEMS))
register_model(_Iterator)(_model(*_ITEMS, ("place", types.EphemeralPointer(INT))))


@cache
def named_tuple(name: str, fields: tuple[str, ...]) -> type:
    """It stands for the rules' own class, which is made anew each time that they are run."""
    return namedtuple(name, fields, rename=True)


def type_of(shape: Shape) -> Any:
    if isinstance(shape, Fixed):
        kind = named_tuple(shape.name, shape.fields) if shape.name else None
        return types.BaseTuple.from_types([*map(type_of, shape.parts)], kind)
    return ItemsType(shape) if isinstance(shape, Items) else SCALARS[shape]


def shape_of(kind: Any) -> Shape:
    if isinstance(kind, types.BaseTuple):
        named = getattr(kind, "instance_class", None)
        return Fixed(
            tuple(map(shape_of, kind)), *((named.__name__, named._fields) if named else ())
        )
    if isinstance(kind, ItemsType):
        return kind.shape
    for name, scalar in SCALARS.items():
        if types.unliteral(kind) == scalar:
            return name  # type: ignore[return-value]
    if isinstance(kind, types.Optional):
        refuse("a value is sometimes None")
    return refuse(f"a {kind} is not compiled")


def described(*kinds: Any) -> str:
    return " and ".join(in_words(shape_of(kind)) for kind in kinds)


def refuse(what: str) -> NoReturn:
    raise TypingError(what)


def literal(kind: Any) -> Any:
    """After a refusal numba tries plain types, which must fail in a way that it knows."""
    if not isinstance(kind, types.Literal):
        raise TypingError("not a literal")
    return kind.literal_value


def is_number(kind: Any) -> bool:
    return types.unliteral(kind) in (INT, BOOL, FLOAT)


def is_plain_tuple(kind: Any) -> bool:
    return isinstance(kind, types.BaseAnonymousTuple)


def items_of(item: Any, kind: str) -> ItemsType:
    return ItemsType(Items(item and shape_of(item), kind))


def shared_item(*sequences: Any) -> Any:
    """The type that holds any item of these. Tuples' parts can be converted, but not `Items`'."""
    stored = {each.item for each in sequences if isinstance(each, ItemsType)} - {None}
    parts = [part for each in sequences if isinstance(each, types.BaseTuple) for part in each]
    if not stored and not parts:
        return None
    item = cpu_target.typing_context.unify_types(*stored, *parts)
    return None if item is None or stored - {item} else types.unliteral(item)


class Operand(NamedTuple):
    type: Any
    ir: Any


class Code:
    """Writes machine code into a function whose first argument is the workspace."""

    def __init__(self, context: Any, builder: Any, site: Any = None) -> None:
        self.context, self.builder, self.site = context, builder, site or WORD(0)
        self.work = builder.function.args[2]

    def require(self, holds: Any, fault: Fault = Fault.ERROR) -> None:
        b = self.builder
        with b.if_then(b.not_(holds), likely=False):
            b.ret(b.trunc(b.add(b.mul(self.site, WORD(FAULTS)), WORD(fault.value)), ir.IntType(32)))

    def cast(self, value: Operand, kind: Any) -> Any:
        return self.context.cast(self.builder, value.ir, value.type, kind)

    def at(self, pointer: Any, offset: Any) -> Any:
        return self.builder.gep(pointer, [WORD(offset) if isinstance(offset, int) else offset])

    def get(self, offset: Any) -> Any:
        return self.builder.load(self.at(self.work, offset))

    def put(self, offset: Any, word: Any) -> None:
        self.builder.store(word, self.at(self.work, offset))

    def reserve(self, cursor: int, words: Any, end: int) -> Any:
        """The offset of so many words in a region of the workspace."""
        b, first = self.builder, self.get(cursor)
        self.require(b.icmp_signed("<=", first, b.sub(WORD(end), words)), Fault.FULL)
        self.put(cursor, b.add(first, words))
        return first

    @contextmanager
    def loop(self, count: Any) -> Iterator[Any]:
        with cgutils.for_range(self.builder, count) as loop:
            write_few_turns(self.builder)
            yield loop.index

    def variable(self, initial: Any) -> Any:
        return cgutils.alloca_once_value(self.builder, initial)

    # Tuples and `Items`

    def parts(self, value: Operand) -> list[Operand]:
        return [
            Operand(t, self.builder.extract_value(value.ir, n)) for n, t in enumerate(value.type)
        ]

    def tuple_of(self, kind: Any, parts: list[Operand]) -> Any:
        return self.context.make_tuple(self.builder, kind, [*map(self.cast, parts, kind)])

    def first(self, items: Operand) -> Any:
        return self.builder.extract_value(items.ir, 0)

    def count(self, items: Operand) -> Any:
        fixed = isinstance(items.type, types.BaseTuple)
        return WORD(len(items.type)) if fixed else self.builder.extract_value(items.ir, 1)

    def items(self, kind: ItemsType, first: Any, count: Any) -> Operand:
        return Operand(kind, cgutils.make_anonymous_struct(self.builder, [first, count]))

    def address(self, items: Operand, index: Any) -> Any:
        return self.at(self.first(items), self.builder.mul(index, WORD(items.type.shape.stride)))

    def item(self, items: Operand, index: Any) -> Operand:
        return self.load(items.type.item, self.address(items, index))

    def allocated(self, kind: ItemsType, count: Any) -> Operand:
        self.require(self.builder.icmp_unsigned("<", count, WORD(workspace.SIZE)), Fault.FULL)
        words = self.builder.mul(count, WORD(kind.shape.stride))
        first = self.reserve(workspace.NEXT_SCRATCH, words, workspace.SIZE)
        return self.items(kind, self.at(self.work, first), count)

    def fill(self, items: Operand, index: Any, given: Operand) -> None:
        """Copy a sequence into another, from that index on."""

        def put(offset: Any, item: Operand) -> None:
            converted = Operand(items.type.item, self.cast(item, items.type.item))
            self.store(converted, self.address(items, self.builder.add(index, offset)))

        if isinstance(given.type, types.BaseTuple):
            for offset, part in enumerate(self.parts(given)):
                put(WORD(offset), part)
        elif given.type.item:
            with self.loop(self.count(given)) as offset:
                put(offset, self.item(given, offset))

    def copied(self, given: Operand, kind: ItemsType) -> Operand:
        self.fill(found := self.allocated(kind, self.count(given)), WORD(0), given)
        return found

    # Words

    def unless_none(self, given: Operand, write: Callable[[Operand], None]) -> None:
        """For a value that is sometimes None."""
        held = self.context.make_helper(self.builder, given.type, given.ir)
        with self.builder.if_then(cgutils.as_bool_bit(self.builder, held.valid)):
            write(Operand(given.type.type, held.data))

    def words(self, value: Operand) -> list[Any]:
        b, kind = self.builder, types.unliteral(value.type)
        if isinstance(kind, types.BaseTuple):
            return [word for part in self.parts(value) for word in self.words(part)]
        if isinstance(kind, ItemsType):
            return [b.ptrtoint(self.first(value), WORD), self.count(value)]
        if kind == FLOAT:  # Adding zero makes one word of 0.0 and -0.0.
            return [b.bitcast(b.fadd(value.ir, ir.DoubleType()(0)), WORD)]
        return [] if kind == types.none else [b.zext(value.ir, WORD) if kind == BOOL else value.ir]

    def store(self, value: Operand, pointer: Any) -> None:
        for offset, word in enumerate(self.words(value)):
            self.builder.store(word, self.at(pointer, offset))

    def load(self, kind: Any, pointer: Any) -> Operand:
        b = self.builder
        if isinstance(kind, types.BaseTuple):
            parts = []
            for part in kind:
                parts.append(self.load(part, pointer))
                pointer = self.at(pointer, width(shape_of(part)))
            return Operand(kind, self.tuple_of(kind, parts))
        if kind == types.none:
            return Operand(kind, self.context.get_dummy_value())
        word = b.load(pointer)
        if isinstance(kind, ItemsType):
            return self.items(
                kind, b.inttoptr(word, WORD.as_pointer()), b.load(self.at(pointer, 1))
            )
        if kind == FLOAT:
            return Operand(kind, b.bitcast(word, ir.DoubleType()))
        return Operand(kind, b.trunc(word, ir.IntType(1)) if kind == BOOL else word)


def operation(typer: Callable[..., Typed], name: str = "") -> Callable[..., Typed]:
    """Make a function of types callable by translated code.

    A last parameter named `site` gets the number of the line, for the faults that it may give.
    """
    given = inspect.signature(typer).parameters

    def definition(_: Any, *kinds: Any) -> Any:
        if typer.__name__ not in TAKE_NONE:  # numba then stops with an error if one is None.
            kinds = tuple(each.type if isinstance(each, types.Optional) else each for each in kinds)
        result, write = typer(*kinds)

        def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
            values = [*map(Operand, signature.args, operands)]
            code = Code(context, builder, values.pop().ir if "site" in given else None)
            found = write(code, *values)
            if isinstance(found, Operand):
                return code.cast(found, result)
            return context.get_dummy_value() if found is None else found

        return result(*kinds), generate

    first = inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    definition.__signature__ = inspect.Signature([first, *given.values()])  # type: ignore[attr-defined]
    definition.__name__ = name or typer.__name__
    OPERATIONS[definition.__name__] = intrinsic(prefer_literal=True)(definition)
    return typer


@lower_cast(ItemsType, ItemsType)  # type: ignore[untyped-decorator]
def _same_items(context: Any, builder: Any, given: Any, wanted: Any, value: Any) -> Any:
    return value


@lower_cast(types.BaseTuple, ItemsType)  # type: ignore[untyped-decorator]
def _tuple_as_items(context: Any, builder: Any, given: Any, wanted: Any, value: Any) -> Any:
    return Code(context, builder).copied(Operand(given, value), wanted).ir


@lower_builtin("getiter", ItemsType)  # type: ignore[untyped-decorator]
def _iterate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    first, count = cgutils.unpack_tuple(builder, operands[0], 2)
    index = cgutils.alloca_once_value(builder, WORD(0))
    return cgutils.make_anonymous_struct(builder, [first, count, index])


@lower_builtin("iternext", _Iterator)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.BORROWED)  # type: ignore[untyped-decorator]
def _next(context: Any, builder: Any, signature: Any, operands: Any, result: Any) -> None:
    code = Code(context, builder)
    (first, count, index) = cgutils.unpack_tuple(builder, operands[0], 3)
    result.set_valid(more := builder.icmp_signed("<", now := builder.load(index), count))
    with builder.if_then(more):
        result.yield_(code.item(code.items(signature.args[0].items, first, count), now).ir)
        builder.store(builder.add(now, WORD(1)), index)
