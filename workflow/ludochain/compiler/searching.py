"""Finds an item: by bisection in a constant set or dict, at once in a range, or one by one."""

from typing import Any

from numba import types
from numba.core import cgutils

from ludochain.compiler.arithmetic import holds
from ludochain.compiler.shapes import Fixed, Items
from ludochain.compiler.values import INT, WORD, Code, ItemsType, Operand, shape_of

#: The views of a dict differ from this, since their items are spaced apart.
RANGE = Items("int", "view", constant=True)


def search(code: Code, items: Operand, wanted: Operand) -> Any:
    """The index of the first item that is equal, or -1."""
    b, found = code.builder, code.variable(WORD(-1))
    if isinstance(items.type, types.BaseTuple):
        for position, part in reversed(list(enumerate(code.parts(items)))):
            b.store(b.select(holds(code, part, "==", wanted), WORD(position), b.load(found)), found)
    elif items.type.shape.kind == "keys" and _is_exact(items.type.shape.item, wanted.type):
        if isinstance(wanted.type, ItemsType):  # It can be a key only if it has the keys' length.
            size = len(items.type.item)
            with b.if_then(b.icmp_signed("==", code.count(wanted), WORD(size))):
                parts = [code.item(wanted, WORD(position)) for position in range(size)]
                _bisect(code, items, [word for part in parts for word in code.words(part)], found)
        else:
            _bisect(code, items, code.words(wanted), found)
    elif items.type.shape == RANGE and wanted.type == INT:
        _in_range(code, items, wanted, found)
    elif items.type.item:
        _scan(code, items, wanted, found)
    return b.load(found)


def _scan(code: Code, items: Operand, wanted: Operand, found: Any) -> None:
    b = code.builder
    with code.loop(count := code.count(items)) as back:
        index = b.sub(b.sub(count, back), WORD(1))
        equal = holds(code, code.item(items, index), "==", wanted)
        b.store(b.select(equal, index, b.load(found)), found)


def _in_range(code: Code, items: Operand, wanted: Operand, found: Any) -> None:
    """If its step is 1, an item's index is its distance from the first."""
    b, count = code.builder, code.count(items)
    with b.if_then(b.icmp_signed(">", count, WORD(0))):
        last = b.sub(count, WORD(1))
        low, high = (code.item(items, index).ir for index in (WORD(0), last))
        rises = b.icmp_signed("<=", low, high)
        with b.if_else(b.and_(rises, b.icmp_signed("==", b.sub(high, low), last))) as branches:
            by_ones, otherwise = branches
            with by_ones:
                index = b.sub(wanted.ir, low)
                b.store(b.select(b.icmp_unsigned("<", index, count), index, WORD(-1)), found)
            with otherwise:
                _scan(code, items, wanted, found)


def _is_exact(key: Any, wanted: Any) -> bool:
    """Whether equal values have equal words."""
    if isinstance(shape := shape_of(wanted), Items) and shape.kind == "tuple" and shape.item:
        shape = Fixed((shape.item,) * len(getattr(key, "parts", ())))
    return key == shape and "Items" not in repr(key)


def _bisect(code: Code, items: Operand, words: list[Any], found: Any) -> None:
    b, low, high = code.builder, code.variable(WORD(0)), code.variable(code.count(items))
    test, halve, done = (b.append_basic_block() for _ in range(3))
    b.branch(test)
    b.position_at_end(test)
    b.cbranch(b.icmp_signed("<", b.load(low), b.load(high)), halve, done)
    b.position_at_end(halve)
    middle = b.lshr(b.add(b.load(low), b.load(high)), WORD(1))
    index = b.load(code.at(code.address(items, middle), items.type.shape.stride - 1))
    less, equal = cgutils.false_bit, cgutils.true_bit
    for offset, word in enumerate(words):
        own = b.load(code.at(code.address(items, index), offset))
        less = b.or_(less, b.and_(equal, b.icmp_signed("<", own, word)))
        equal = b.and_(equal, b.icmp_signed("==", own, word))
    b.store(b.select(equal, index, b.load(found)), found)
    b.store(b.select(less, b.add(middle, WORD(1)), b.load(low)), low)
    b.store(b.select(less, b.load(high), middle), high)
    b.branch(test)
    b.position_at_end(done)


def required(code: Code, items: Operand, wanted: Operand) -> Any:
    code.require(code.builder.icmp_signed(">=", index := search(code, items, wanted), WORD(0)))
    return index
