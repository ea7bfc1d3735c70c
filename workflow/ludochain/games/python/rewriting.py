"""Two changes to a user's Python before it runs. Neither changes what the Python means.

A value that a generator returns is thrown away, and so is a generator that is called as a
statement. That is usually a slip, so such values are noted with their place.

A set is iterated in an order that differs between processes. So every expression that can make a
set, whatever it is called, gives one of those in `model/sets.py`.
"""

import ast
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from ludochain.model.endings import ENDINGS
from ludochain.model.rules import Line
from ludochain.model.sets import ordered_class, ordered_items, ordered_result

DROPPED = "__dropped__"
CLASS, RESULT, ITEMS = "__ordered_class__", "__ordered_result__", "__ordered_items__"
#: These also make a set of a dict's keys or items.
SET_OPERATORS = ast.BitAnd, ast.BitOr, ast.BitXor, ast.Sub
#: These never give one of Python's own sets, so it saves time not to look.
NEVER_SETS = {
    *("Again", "Choice", *ENDINGS, "abs", "all", "any", "bool", "enumerate", "frozenset"),
    *("int", "len", "list", "range", "set", "sorted", "tuple", "zip"),
    *("Counter", "dict", "divmod", "float", "Fraction", "reversed", "round", "str"),
}


def hooks(dropped: list[tuple[Any, Line]]) -> dict[str, Callable[..., Any]]:
    """The functions that rewritten code calls. It adds what it throws away to `dropped`."""

    def drop(value: Any, file: str, line: int) -> Any:
        dropped.append((value, (file, line)))
        return value

    return {DROPPED: drop, CLASS: ordered_class, RESULT: ordered_result, ITEMS: ordered_items}


def generators_in(sources: Iterable[str]) -> set[str]:
    nodes = (node for source in sources for node in ast.walk(ast.parse(source)))
    return {node.name for node in nodes if isinstance(node, ast.FunctionDef) and _yields(node)}


def rewritten(file: str, sources: dict[str, str], generators: Collection[str]) -> ast.Module:
    """One of the rules' files. `generators` names the generator functions that it may call."""
    trees = {name: ast.parse(source, name) for name, source in sources.items()}
    nodes = [node for tree in trees.values() for node in ast.walk(tree)]
    statements = {node.value for node in nodes if isinstance(node, ast.Expr)}
    heeded = {
        _callee(node.value)
        for node in nodes
        if isinstance(node, ast.YieldFrom) and node not in statements
    }
    # What `x = yield from helper()` takes is not dropped, and an unknown callee could be any.
    unheeded = set(generators) - heeded if heeded <= set(generators) else {"step"}
    tree = _NotingDrops(file, generators, unheeded).visit(trees[file])
    own = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    tree = _OrderingSets(NEVER_SETS | own).visit(tree)
    return ast.fix_missing_locations(tree)  # type: ignore[no-any-return]


class _NotingDrops(ast.NodeTransformer):
    def __init__(self, file: str, generators: Collection[str], unheeded: set[str]) -> None:
        self.file, self.generators, self.unheeded = file, generators, unheeded

    def visit(self, node: Any) -> Any:
        self.generic_visit(node)
        match node:
            case ast.FunctionDef(name) if name in self.unheeded and _yields(node):
                for each in _own_nodes(node):
                    if isinstance(each, ast.Return) and each.value:
                        each.value = self._dropped(each.value)
            case ast.Expr(call) if _callee(call) in self.generators:
                node.value = self._dropped(call)
        return node

    def _dropped(self, value: ast.expr) -> ast.expr:
        return _call(DROPPED, value, ast.Constant(self.file), ast.Constant(value.lineno))


class _OrderingSets(ast.NodeTransformer):
    def __init__(self, trusted: Collection[str]) -> None:
        """What the `trusted` functions give needs no look."""
        self.trusted = trusted

    def visit(self, node: Any) -> Any:
        match node:
            case ast.pattern():  # It can hold no call, and makes no set.
                return node
            case ast.FunctionDef(decorator_list=[*given]) if any(map(_is_numbas, given)):
                return node
            case ast.Compare(_, [ast.In() | ast.NotIn()], [ast.Set(members)]):
                # Python builds such a set only once, and no order can show.
                node.left, members[:] = self.visit(node.left), map(self.visit, members)
                return node
            case ast.Call(ast.Name(name)) if name in self.trusted:
                return self.generic_visit(node)
        bases = list(getattr(node, "bases", ()))
        self.generic_visit(node)
        match node:
            case ast.Name("set" | "frozenset", ast.Load()):
                return _call(CLASS, node)
            case ast.Set() | ast.SetComp() | ast.Call():
                return _call(RESULT, node)
            case ast.BinOp(_, operator, other) if _may_make_a_set(operator, other):
                return _call(RESULT, node)
            case ast.For() | ast.comprehension():
                node.iter = _call(ITEMS, node.iter)
            case ast.YieldFrom() | ast.Starred(ctx=ast.Load()):
                node.value = _call(ITEMS, node.value)
            case ast.ClassDef() if len(bases) > 1:  # Another base may have a metaclass of its own.
                node.bases = bases
        return node


def _is_numbas(decorator: ast.expr) -> bool:
    """numba compiles a function's own code, and could not call our hooks."""
    return bool(re.search(r"jit\b|\bnumba\b", ast.unparse(decorator)))


def _may_make_a_set(operator: ast.operator, other: ast.expr) -> bool:
    is_number = isinstance(other, ast.Constant) and not isinstance(other.value, str)
    return isinstance(operator, SET_OPERATORS) and not is_number


def _call(function: str, first: ast.expr, *more: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(function, ast.Load()), [first, *more], []), first)


def _callee(node: ast.AST) -> str:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""


def _yields(function: ast.FunctionDef) -> bool:
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in _own_nodes(function))


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Those of a function, without those of the functions within it."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            yield child
            yield from _own_nodes(child)
