"""Translates an expression into calls of the checked operations. Anything unknown is refused.

An expression has no effects, since a function may change only a list that it made itself. So it
does not matter how often, or how early, a part of one is evaluated.
"""

import ast
import builtins
import inspect
import math
import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from types import ModuleType
from typing import Any

from ludochain.compiler import prelude
from ludochain.compiler.obstacle import Obstacle
from ludochain.compiler.scope import LOCAL, THE_STATE, Scope, own_function
from ludochain.model import dice
from ludochain.model.endings import ENDINGS
from ludochain.model.rules import Again, Choice

BINARY = {
    **{ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.Div: "divide"},
    **{ast.FloorDiv: "floor_divide", ast.Mod: "remainder", ast.Pow: "power"},
    **{ast.LShift: "shift_left", ast.RShift: "shift_right"},
    **{ast.BitAnd: "bit_and", ast.BitOr: "bit_or", ast.BitXor: "bit_xor"},
}
COMPARISONS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
CONVERSIONS = {int: "as_int", float: "as_float", operator.index: "whole", len: "length"}
OF_ITERABLES = {sum: prelude.total, any: prelude.any_of, all: prelude.all_of}
OF_NUMBERS: dict[Any, Any] = {
    math.comb: prelude.combinations,
    abs: prelude.absolute,
    divmod: prelude.quotient_and_remainder,
}
HELPERS = [getattr(dice, name) for name in dice.HELPERS]
METHODS = {"get": prelude.get, "bit_count": prelude.bit_count, "bit_length": prelude.bit_length}


def unknown(node: ast.AST) -> Obstacle:
    return Obstacle(f"typed code cannot have {ast.unparse(node)}")


class Expressions(Scope):
    def comprehension(
        self, loops: Sequence[ast.comprehension], item: ast.expr, until: bool | None = None
    ) -> str:
        """A call that gives the list. It stops after an item whose truth is `until`."""
        raise NotImplementedError

    def checked(self, operation: str, *arguments: str) -> str:
        return f"{operation}({', '.join([*arguments, self.site])})"

    def value(self, node: ast.expr) -> str:
        if (known := self.known(node)) is not LOCAL:
            return self.unit.constant(known)
        match node:
            case ast.Name(name):
                return THE_STATE if name in self.carried else self.variable(name)
            case ast.Tuple(parts) | ast.List(parts):
                return self._display(parts, "tuple" if type(node) is ast.Tuple else "list")
            case ast.ListComp(item, loops):
                return self.comprehension(loops, item)
            case ast.BinOp(left, op, right) if type(op) in BINARY:
                return self.checked(BINARY[type(op)], self.value(left), self.value(right))
            case ast.UnaryOp(ast.Not(), operand):
                return f"(not {self.test(operand)})"
            case ast.UnaryOp(ast.Invert(), operand):
                return self.checked("bit_xor", self.value(operand), self.unit.constant(-1))
            case ast.UnaryOp(op, operand):
                sign = self.unit.constant(-1 if type(op) is ast.USub else 1)
                return self.checked("multiply", self.checked("number", self.value(operand)), sign)
            case ast.BoolOp(op, [first, *rest]):
                # numba mishandles ":=", so the first value is found twice.
                kept, then = self.value(first), ast.BoolOp(op, rest) if rest[1:] else rest[0]
                test = f"{'not ' * (type(op) is ast.And)}truth({kept})"
                return f"({kept} if {test} else {self.value(then)})"
            case ast.IfExp(test, then, otherwise):
                return f"({self.value(then)} if {self.test(test)} else {self.value(otherwise)})"
            case ast.Compare():
                return f"({' and '.join(self._comparisons(node))})"
            case ast.Subscript(whole, ast.Slice(lower, upper, step)):
                cut = [self._index(each) if each else "None" for each in (lower, upper, step)]
                return self.checked("sliced", self.value(whole), *cut)
            case ast.Subscript(whole, index):
                return self.checked("item", self.value(whole), self._index(index))
            case ast.Attribute(whole, name):
                return f"field({self.value(whole)}, {name!r})"
            case ast.Call():
                return self._call(node)
        raise unknown(node)

    def test(self, node: ast.expr) -> str:
        if isinstance(node, ast.BoolOp):
            word = " and " if type(node.op) is ast.And else " or "
            return f"({word.join(map(self.test, node.values))})"
        return self.value(node) if isinstance(node, ast.Compare) else f"truth({self.value(node)})"

    def iterable(self, node: ast.expr) -> str:
        """What a loop can go through. Iterators are allowed nowhere else."""
        match node, self.known(node.func) if isinstance(node, ast.Call) else None:
            case ast.GeneratorExp(item, loops), _:
                return self.comprehension(loops, item)
            case ast.Call(_, ends, []), builtins.range if 0 < len(ends) < 4:
                return f"range({', '.join(self.checked('range_end', self.value(e)) for e in ends)})"
            case ast.Call(_, [items, *rest], keywords), builtins.enumerate:
                starts = [*rest, *(each.value for each in keywords if each.arg == "start")]
                if len(starts) == len(rest) + len(keywords) < 2:
                    first = [self.checked("range_end", self.value(each)) for each in starts]
                    return f"enumerate({', '.join([self.iterable(items), *first])})"
            case ast.Call(_, [_, *_] as several, []), builtins.zip:
                return f"zip({', '.join(map(self.iterable, several))})"
            case ast.Call(_, [items], []), builtins.reversed:
                return self.checked("sliced", self._sequence(items), "None", "None", "-1")
        return self.checked("iterable", self.value(node))

    def _list(self, node: ast.expr) -> str:
        """A new list of its items, which nothing else holds."""
        if isinstance(node, ast.GeneratorExp | ast.ListComp):
            return self.comprehension(node.generators, node.elt)
        if isinstance(node, ast.Call) and self.known(node.func) is sorted:
            return self.value(node)
        if (found := self.iterable(node)).startswith(("range(", "enumerate(", "zip(")):
            each = self.fresh()
            return self.comprehension([ast.comprehension(each, node, [], 0)], each)
        return self.checked("copied", found, "'list'")

    def _sequence(self, node: ast.expr) -> str:
        is_range = isinstance(node, ast.Call) and self.known(node.func) is range
        return self._list(node) if is_range else self.value(node)

    def _index(self, node: ast.expr) -> str:
        """A known index stays a literal, so that a tuple's parts may differ in type."""
        known = self.known(node)
        return str(known) if type(known) is int and abs(known) < 2**31 else self.value(node)

    def _display(self, parts: Sequence[ast.expr], kind: str) -> str:
        runs = []
        for starred, run in groupby(parts, lambda part: isinstance(part, ast.Starred)):
            if starred:
                runs += [self._tuple(each.value) for each in run if isinstance(each, ast.Starred)]
            else:
                runs.append(f"({''.join(f'{self.value(each)}, ' for each in run)})")
        found = runs[0] if runs else "nothing('tuple')"
        for run_text in runs[1:]:
            found = self.checked("add", found, run_text)
        return found if kind == "tuple" else self.checked("copied", found, "'list'")

    def _tuple(self, node: ast.expr) -> str:
        simple = isinstance(node, ast.Name | ast.Subscript | ast.Attribute)
        return self.checked("as_tuple", self.value(node) if simple else self.iterable(node))

    def _comparisons(self, node: ast.Compare) -> Iterator[str]:
        left = self.value(node.left)
        for op, operand in zip(node.ops, node.comparators, strict=True):
            if isinstance(op, ast.In | ast.NotIn) and len(node.ops) == 1:
                if isinstance(operand, ast.Set):
                    operand = ast.Tuple(operand.elts)
                found = self.checked("place_of", self._sequence(operand), left)
                yield f"{found} {'>=' if isinstance(op, ast.In) else '<'} 0"
            elif isinstance(op, ast.Is | ast.IsNot) and self.known(operand) is None:
                yield f"{left} is {'not ' * isinstance(op, ast.IsNot)}None"
                left = "None"
            elif type(op) in COMPARISONS:
                right = self.value(operand)
                yield self.checked("compare", left, repr(COMPARISONS[type(op)]), right)
                left = right
            else:
                raise unknown(node)

    def arguments(self, function: Callable[..., Any], node: ast.Call) -> list[str]:
        """A value for each of the function's parameters."""
        if any(isinstance(a, ast.Starred) for a in node.args) or not all(
            k.arg for k in node.keywords
        ):
            raise unknown(node)
        named = {str(each.arg): self._argument(each.value) for each in node.keywords}
        return self._bound(function, *map(self._argument, node.args), **named)

    def _argument(self, node: ast.expr) -> str:
        # The callee is typed alone, so an empty tuple cannot wait to learn what it will hold.
        empty = isinstance(node, ast.Tuple) and not node.elts
        return self.unit.constant(()) if empty else self.value(node)

    def _bound(self, function: Callable[..., Any], /, *given: str, **named: str) -> list[str]:
        signature = inspect.signature(function, follow_wrapped=False)
        try:
            bound = signature.bind(*given, **named).arguments
        except TypeError as error:
            raise Obstacle(f"{function.__name__}: {error}") from None
        return [
            bound[name] if name in bound else self.unit.constant(each.default)
            for name, each in signature.parameters.items()
        ]

    def _prelude(self, function: Any, *given: str) -> str:
        return self.call_of(function, self._bound(function, *given))

    def _call(self, node: ast.Call) -> str:
        callee = self.known(node.func)
        if callee is LOCAL and isinstance(node.func, ast.Attribute):
            return self._method(node, node.func)
        if any(callee is each for each in (Again, Choice, *ENDINGS.values())):
            raise Obstacle(f"{callee.__name__} is compiled only where it is yielded")
        if isinstance(callee, type) and issubclass(callee, tuple) and callee is not tuple:
            return f"{self.unit.named_tuple(callee)}({', '.join(self.arguments(callee, node))})"
        if (function := own_function(callee)) and callee not in HELPERS:
            if inspect.isgeneratorfunction(function):
                raise unknown(node)
            return self.call_of(function, self.arguments(function, node))
        if inspect.isbuiltin(callee) or isinstance(callee, type):
            if callee in (min, max, sorted):
                return self._ranking(callee, node)
            if not node.keywords and (found := self._builtin(callee, node.args)):
                return found
        if isinstance(node.func, ast.Attribute) and not isinstance(
            self.known(node.func.value), ModuleType
        ):
            return self._method(node, node.func)
        raise unknown(node)

    def _builtin(self, callee: Any, given: list[ast.expr]) -> str | None:
        match callee, given:
            case builtins.len, [ast.Call(inner, [items], [])] if self.known(inner) is set:
                return self.checked("length", self._prelude(prelude.distinct, self._list(items)))
            case builtins.bool, [one]:
                return self.test(one)
            case builtins.list, [one]:
                return self._list(one)
            case builtins.tuple, [one]:
                if isinstance(one, ast.Name):
                    return self._tuple(one)
                return f"frozen({self._list(one)})"
            case _, [one] if callee in CONVERSIONS:
                return self.checked(CONVERSIONS[callee], self._sequence(one))
            case builtins.any | builtins.all, [ast.GeneratorExp(item, loops)]:
                return self._prelude(
                    OF_ITERABLES[callee], self.comprehension(loops, item, callee is any)
                )
            case _, [items, *rest] if callee in OF_ITERABLES:
                return self._prelude(
                    OF_ITERABLES[callee], self._list(items), *map(self.value, rest)
                )
            case _ if callee in OF_NUMBERS:
                return self._prelude(OF_NUMBERS[callee], *map(self.value, given))
        return None

    def _ranking(self, callee: Any, node: ast.Call) -> str:
        options = {each.arg: each.value for each in node.keywords}
        key, given = options.pop("key", None), node.args
        reverse = options.pop("reverse", None) if callee is sorted else None
        default = options.pop("default", None) if callee is not sorted else None
        if options or not given or ((callee is sorted or default) and given[1:]):
            raise unknown(node)
        match given:
            case [first, second] if not key and ast.Starred not in (type(first), type(second)):
                a, b, sign = self.value(first), self.value(second), "<" if callee is max else ">"
                return f"({b} if {self.checked('compare', a, repr(sign), b)} else {a})"
            case [ast.Call(inner, [one], [])] if self.known(inner) is set and not key:
                items = keys = self._prelude(prelude.distinct, self._list(one))
            case _:
                items = self._list(listed := ast.List(given) if given[1:] else given[0])
                keys = self._keys(key, listed) if key else items
        if callee is not sorted:
            found = self._prelude(prelude.extreme, items, keys, self.unit.constant(callee is max))
            if not default:
                return found
            otherwise = self.value(default)
            found = f"({found} if truth({items}) else {otherwise})"
            # Python evaluates a default even if it is not needed, and that may raise an error.
            return f"({otherwise}, {found})[1]" if self.known(default) is LOCAL else found
        option = self.test(reverse) if reverse else self.unit.constant(False)
        if key:
            return self._prelude(prelude.in_order, items, keys, option)
        return self._prelude(prelude.in_own_order, items, option)

    def _keys(self, key: ast.expr, items: ast.expr) -> str:
        match key:
            case ast.Lambda(ast.arguments([], [one], None, [], [], None, []), body):
                each, key = ast.Name(one.arg), body
            case _:
                key = ast.Call(key, [each := self.fresh()], [])
        return self.comprehension([ast.comprehension(each, items, [], 0)], key)

    def _method(self, node: ast.Call, method: ast.Attribute) -> str:
        whole, given = self.value(method.value), [*map(self.value, node.args)]
        match method.attr, given, node.keywords:
            case "_replace", [], changes if all(each.arg for each in changes):
                for each in changes:
                    whole = f"replaced({whole}, {each.arg!r}, {self.value(each.value)})"
                return whole
            case "index", [wanted], []:
                return self.checked("index_of", whole, wanted)
            case "count", [wanted], []:
                return self._prelude(prelude.count, self.checked("ordered", whole), wanted)
            case "keys" | "values" | "items" as part, [], []:
                return f"view({whole}, {part!r})"
            case name, _, [] if name in METHODS:
                return self._prelude(
                    METHODS[name], f"dictionary({whole})" if name == "get" else whole, *given
                )
        raise unknown(node)
