"""Operations on tuples, lists and constant tables, with every index checked."""

from dataclasses import replace
from typing import Any

from numba import types
from numba.core import cgutils
from numba.cpython import slicing

from ludochain.compiler import workspace
from ludochain.compiler.arithmetic import add_numbers, multiply_numbers, range_end, whole
from ludochain.compiler.searching import required, search
from ludochain.compiler.shapes import Fixed, Items, width
from ludochain.compiler.values import (
    INT,
    TEXT,
    WORD,
    Code,
    ItemsType,
    Operand,
    Typed,
    described,
    is_number,
    items_of,
    literal,
    operation,
    refuse,
    shared_item,
    type_of,
)


def _same(code: Code, value: Operand, *_: Operand) -> Any:
    return value.ir


def _kind(given: Any, *allowed: str) -> str:
    kind = given.shape.kind if isinstance(given, ItemsType) else ""
    kind = "tuple" if isinstance(given, types.BaseTuple) else kind
    if kind not in (allowed or ("tuple", "list", "keys", "view")):
        refuse(f"this is not compiled for {described(given)}")
    return kind


def _holding(kind: str, *sequences: Any) -> ItemsType:
    item = shared_item(*sequences)
    if item is None and any(getattr(each, "item", each) for each in sequences):
        refuse(f"the items of {described(*sequences)} differ in type")
    return items_of(item, kind)


def _item_type(given: Any) -> Any:
    return _holding("tuple", given).item or refuse("this is always empty")


def _addressable(code: Code, given: Operand) -> Operand:
    """A tuple is put on the stack, so the result must not outlive the operation."""
    if isinstance(given.type, ItemsType):
        return given
    kind, count = _holding("tuple", given.type), len(given.type)
    first = cgutils.alloca_once(code.builder, WORD, size=max(1, count * kind.shape.stride))
    code.fill(found := code.items(kind, first, WORD(count)), WORD(0), given)
    return found


def _place(code: Code, items: Operand, index: Operand) -> Any:
    b, position, count = code.builder, code.cast(index, INT), code.count(items)
    position = b.select(b.icmp_signed("<", position, WORD(0)), b.add(position, count), position)
    code.require(b.icmp_unsigned("<", position, count))
    return position


def _gathered(
    code: Code, kind: ItemsType, given: Operand, first: Any, count: Any, step: Any
) -> Operand:
    b, found, given = code.builder, code.allocated(kind, count), _addressable(code, given)
    if kind.item:
        with code.loop(count) as index:
            code.store(
                code.item(given, b.add(first, b.mul(index, step))), code.address(found, index)
            )
    return found


# Making them


@operation
def text(number: Any) -> Typed:
    return TEXT, _same


@operation
def nothing(kind: Any) -> Typed:
    result = items_of(None, literal(kind))
    return result, lambda code, _: code.allocated(result, WORD(0))


@operation
def appended(items: Any, last: Any, site: Any) -> Typed:
    result = _holding("list", items, types.Tuple([last]))

    def write(code: Code, given: Operand, value: Operand) -> Operand:
        b, count, given = code.builder, code.count(given), Operand(result, given.ir)
        first = code.variable(code.first(given))
        top = code.at(code.work, code.get(workspace.NEXT_SCRATCH))
        # It can grow where it is, unless something has been put after it.
        with b.if_then(b.icmp_unsigned("!=", code.address(given, count), top)):
            b.store(code.first(code.copied(given, result)), first)
        code.store(
            Operand(result.item, code.cast(value, result.item)),
            code.first(code.allocated(result, WORD(1))),
        )
        return code.items(result, b.load(first), b.add(count, WORD(1)))

    return result, write


@operation
def copied(given: Any, kind: Any, site: Any) -> Typed:
    _kind(given)
    result = _holding(literal(kind), given)
    return result, lambda code, value, _: code.copied(value, result)


@operation
def frozen(given: Any) -> Typed:
    """A list that nothing else holds, as a tuple in the same memory."""
    return _holding("tuple", given), _same


@operation
def as_tuple(given: Any, site: Any) -> Typed:
    if isinstance(given, types.BaseTuple):
        result = types.Tuple(list(given))
        return result, lambda code, value: code.tuple_of(result, code.parts(value))
    if _kind(given) == "tuple":
        return given, _same
    return _holding("tuple", given), lambda code, value: code.copied(
        value, _holding("tuple", given)
    )


@operation
def add(left: Any, right: Any, site: Any) -> Typed:
    if is_number(left) or is_number(right) or TEXT in (left, right):
        return add_numbers(left, right)
    if isinstance(left, types.BaseTuple) and isinstance(right, types.BaseTuple):
        both = types.Tuple([*left, *right])
        return both, lambda code, a, b: code.tuple_of(both, code.parts(a) + code.parts(b))
    result = _holding(_kind(right, _kind(left, "tuple", "list")), left, right)

    def write(code: Code, first: Operand, second: Operand) -> Operand:
        found = code.allocated(result, code.builder.add(code.count(first), code.count(second)))
        code.fill(found, WORD(0), first)
        code.fill(found, code.count(first), second)
        return found

    return result, write


@operation
def multiply(left: Any, right: Any, site: Any) -> Typed:
    if is_number(left) == is_number(right):
        return multiply_numbers(left, right)
    given, times = (right, left) if is_number(left) else (left, right)
    result, _ = _holding(_kind(given, "tuple", "list"), given), whole(times, site)

    def write(code: Code, *operands: Operand) -> Operand:
        b, (items, count) = code.builder, operands[:: -1 if is_number(left) else 1]
        repeats = code.cast(count, INT)
        repeats = b.select(b.icmp_signed("<", repeats, WORD(0)), WORD(0), repeats)
        code.require(b.icmp_signed("<", repeats, WORD(workspace.SIZE)), workspace.Fault.FULL)
        found = code.allocated(result, b.mul(repeats, code.count(items)))
        with code.loop(repeats) as repeat:
            code.fill(found, b.mul(repeat, code.count(items)), items)
        return found

    return result, write


@operation
def sliced(given: Any, lower: Any, upper: Any, step: Any, site: Any) -> Typed:
    ends = [each for each in (lower, upper, step) if each != types.none]
    if isinstance(given, types.BaseTuple) and all(isinstance(e, types.Literal) for e in ends):
        cut = slice(*(getattr(each, "literal_value", None) for each in (lower, upper, step)))
        if cut.step != 0:
            part = types.Tuple(list(given)[cut])
            return part, lambda code, value, *_: code.tuple_of(part, code.parts(value)[cut])
    result = _holding(_kind(given, "tuple", "list"), given)
    checks = {each: range_end(each, site)[1] for each in ends}

    def write(code: Code, value: Operand, *bounds: Operand) -> Operand:
        b, cut = code.builder, code.context.make_helper(code.builder, types.slice3_type)
        first, last, stride = (
            checks[v.type](code, v) if v.type in checks else None for v in bounds
        )
        cut.step = stride or WORD(1)
        code.require(b.icmp_signed("!=", cut.step, WORD(0)))
        back, far = b.icmp_signed("<", cut.step, WORD(0)), (WORD(2**62), WORD(-(2**62)))
        cut.start, cut.stop = first or b.select(back, *far), last or b.select(back, *far[::-1])
        slicing.fix_slice(b, cut, code.count(value))
        return _gathered(code, result, value, cut.start, slicing.get_slice_length(b, cut), cut.step)

    return result, write


@operation
def unpacked(given: Any, names: Any, star: Any, site: Any) -> Typed:
    """The values for so many names, of which the one at `star` takes a list. Without one, -1."""
    size = literal(names)
    starred = literal(star)
    fixed = isinstance(given, types.BaseTuple)
    _kind(given)
    if fixed and (len(given) != size if starred < 0 else len(given) < size - 1):
        refuse(f"{described(given)} does not have a part for each name")
    if fixed and starred < 0:
        return given, _same
    after = size - 1 - starred
    middle = types.Tuple(list(given)[starred : len(given) - after]) if fixed else given
    rest = _holding("list", middle)
    indices = [n if starred < 0 or n < starred else n - size for n in range(size)]
    kinds = [
        rest if n == starred else given[p] if fixed else _item_type(given)
        for n, p in enumerate(indices)
    ]

    def write(code: Code, value: Operand, *_: Operand) -> Any:
        b, count = code.builder, code.count(value)
        code.require(
            b.icmp_signed("==" if starred < 0 else ">=", count, WORD(size - (starred >= 0)))
        )

        def part(name: int, position: int) -> Operand:
            if name != starred:
                index = b.add(count, WORD(position)) if position < 0 else WORD(position)
                return code.parts(value)[position] if fixed else code.item(value, index)
            if fixed:
                between = code.parts(value)[starred : len(given) - after]
                return code.copied(Operand(middle, code.tuple_of(middle, between)), rest)
            return _gathered(
                code, rest, value, WORD(starred), b.sub(count, WORD(size - 1)), WORD(1)
            )

        return code.tuple_of(types.Tuple(kinds), [part(*each) for each in enumerate(indices)])

    return types.Tuple(kinds), write


# Reading them


@operation
def length(given: Any, site: Any) -> Typed:
    _kind(given)
    return INT, Code.count


@operation
def iterable(given: Any, site: Any) -> Typed:
    _kind(given)
    if isinstance(given, ItemsType | types.UniTuple):
        return given, _same
    result = items_of(_item_type(given) if len(given) else INT, "tuple")
    return result, lambda code, value: code.copied(value, result)


@operation
def ordered(given: Any, site: Any) -> Typed:
    _kind(given, "tuple", "list")
    return given, _same


@operation
def unchanging(given: Any) -> Typed:
    if isinstance(given, ItemsType) and given.shape.kind == "list":
        refuse("a list is changed in place")
    return given, _same


@operation
def item(given: Any, index: Any, site: Any) -> Typed:
    if isinstance(given, ItemsType) and given.shape.value:
        return _lookup(given)
    if isinstance(given, ItemsType) and given.shape.kind == "view" and not given.shape.constant:
        refuse("a policy is compiled only if it decides by the state and the labels")
    if not (
        isinstance(given, ItemsType) and given.shape.kind == "view" and not given.shape.spacing
    ):
        _kind(given, "tuple", "list")  # or else a range
    whole(index, site)
    known = getattr(index, "literal_value", None)
    if (
        isinstance(given, types.BaseTuple)
        and known is not None
        and -len(given) <= known < len(given)
    ):
        return given[known], lambda code, value, _: code.parts(value)[known]
    return _item_type(given), lambda code, v, i: code.item(
        _addressable(code, v), _place(code, v, i)
    )


@operation
def set_item(given: Any, index: Any, value: Any, site: Any) -> Typed:
    if _kind(given, "list") and given.shape.constant:
        refuse("a table from outside the function is changed")
    whole(index, site)
    kind = _holding("list", given, types.Tuple([value])).item

    def write(code: Code, items: Operand, position: Operand, new: Operand) -> None:
        code.store(
            Operand(kind, code.cast(new, kind)), code.address(items, _place(code, items, position))
        )

    return types.none, write


def _field(given: Any, name: Any) -> int:
    if literal(name) not in (fields := getattr(given, "fields", ())):
        refuse(f"{described(given)} has no field {literal(name)}")
    return list(fields).index(literal(name))


@operation
def field(given: Any, name: Any) -> Typed:
    index = _field(given, name)
    return given[index], lambda code, value, _: code.parts(value)[index]


@operation
def replaced(given: Any, name: Any, new: Any) -> Typed:
    index = _field(given, name)
    kinds = [new if n == index else kind for n, kind in enumerate(given)]
    result = types.BaseTuple.from_types(kinds, given.instance_class)

    def write(code: Code, value: Operand, _: Operand, part: Operand) -> Any:
        parts = code.parts(value)
        return code.tuple_of(result, [*parts[:index], part, *parts[index + 1 :]])

    return result, write


# Searching them


@operation
def place_of(given: Any, wanted: Any, site: Any) -> Typed:
    _kind(given)
    return INT, search


@operation
def index_of(given: Any, wanted: Any, site: Any) -> Typed:
    _kind(given, "tuple", "list")
    return INT, required


def _lookup(table: ItemsType) -> Typed:
    assert table.shape.value
    kind, offset = type_of(table.shape.value), width(table.shape.item)
    return kind, lambda code, t, key: code.load(
        kind, code.at(code.address(t, required(code, t, key)), offset)
    )


@operation
def dictionary(given: Any) -> Typed:
    if not isinstance(given, ItemsType) or not given.shape.value:
        refuse(f"this is compiled for a constant dict, and not for {described(given)}")
    return given, _same


@operation
def view(given: Any, part: Any) -> Typed:
    if literal(part) == "keys" and isinstance(given, ItemsType) and not given.shape.constant:
        _kind(given, "view")  # a policy's choices
        return given, _same
    shape: Items = dictionary(given)[0].shape
    assert shape.item
    assert shape.value
    each = {"keys": shape.item, "values": shape.value, "items": Fixed((shape.item, shape.value))}
    result = ItemsType(replace(shape, item=each[literal(part)], kind="view", value=None))
    offset = width(shape.item) * (literal(part) == "values")
    return result, lambda code, t, _: code.items(
        result, code.at(code.first(t), offset), code.count(t)
    )
