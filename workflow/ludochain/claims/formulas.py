"""The formulas that say which result answers a claim: `1 - by_turn.length_cdf(turn=72)`.

A formula looks like Python and is parsed as Python, but never run: it becomes a small tree that
holds only numbers, look-ups, arithmetic and the functions named here.
"""

import ast
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from ludochain.config.source import shown, unknown
from ludochain.tables.schema import LABELS, TABLES

LONGEST = 2_000
DEEPEST = 40
FUNCTIONS = ("abs", "sqrt", "sum", "max", "min", "argmax", "argmin", "rank", "first")
COLUMNS = ("exact", "estimate", "stderr")
OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.Pow: "pow",
    ast.LtE: "le",
    ast.GtE: "ge",
    ast.Eq: "eq",
}


class Lookup(NamedTuple):
    table: str
    quantity: str
    #: Each key with the values that it may have.
    where: tuple[tuple[str, tuple[Any, ...]], ...] = ()


class Apply(NamedTuple):
    function: str
    arguments: tuple["Formula", ...]


Formula = float | Lookup | Apply


def parse(text: str) -> Formula:
    try:
        if len(text) > LONGEST:
            raise ValueError(f"a formula may have up to {LONGEST:,} characters.")
        return _formula(ast.parse(text.strip(), mode="eval").body, depth=0)
    except (SyntaxError, RecursionError, OverflowError, MemoryError):
        raise ValueError(f"{shown(text)} is not a formula.") from None


def lookups(formula: Formula) -> Iterator[Lookup]:
    if isinstance(formula, Lookup):
        yield formula
    for argument in formula.arguments if isinstance(formula, Apply) else ():
        yield from lookups(argument)


def require_comparable(text: str, declared: Collection[tuple[str, str]], swept: bool) -> None:
    """Raise unless the formula can compare variants that have these tables and quantities."""
    if not (found := list(lookups(parse(text)))):
        raise ValueError(f"{shown(text)} names no quantity.")
    for table, quantity, where in found:
        if (table, quantity) not in declared:
            raise ValueError(_undeclared(table, quantity, declared))
        if swept and not TABLES[table].swept:
            raise ValueError(f"a sweep's points do not fill {table}. Name them under variants.")
        if "experiment" in dict(where):
            raise ValueError("variants are compared within their own experiment.")


def _undeclared(table: str, quantity: str, declared: Collection[tuple[str, str]]) -> str:
    if others := [other for other, name in declared if name == quantity]:
        keys = [key for key in TABLES[others[0]].keys if key not in ("name", "players")]
        call = f"{others[0]}.{quantity}({', '.join(f'{key}=…' for key in keys)})"
        return f"{quantity} is not in {table}. Write {call if keys else quantity}."
    if known := [name for other, name in declared if other == table]:
        return unknown("quantity", quantity, known)
    return f"this game has nothing in {table}."


def _formula(node: ast.expr, depth: int) -> Formula:
    def apply(function: str, *arguments: ast.expr) -> Apply:
        return Apply(function, tuple(_formula(each, depth + 1) for each in arguments))

    if depth > DEEPEST:
        raise ValueError(f"a formula may be nested up to {DEEPEST} deep.")
    match node:
        case ast.Constant(int() | float() as value):
            return float(value)
        case ast.UnaryOp(ast.USub(), operand):
            return apply("neg", operand)
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in OPERATORS:
            return apply(OPERATORS[type(op)], left, right)
        case ast.Call(ast.Name(function), [argument], []):
            if function not in FUNCTIONS:
                raise ValueError(unknown("function", function, FUNCTIONS))
            return apply(function, argument)
        case ast.Call(named, [], keywords):
            return _lookup(named, keywords)
        case _:
            return _lookup(node, [])


def _lookup(node: ast.expr, keywords: list[ast.keyword]) -> Lookup:
    match node:
        case ast.Name(quantity):
            table = "summary"
        case ast.Attribute(ast.Name(table), quantity):
            if table not in TABLES:
                raise ValueError(unknown("table", table, TABLES))
        case _:
            raise ValueError(f"{shown(ast.unparse(node))} is not allowed in a formula.")
    known = [*TABLES[table].keys, *LABELS, "column"]
    where = {}
    for keyword in keywords:
        if keyword.arg is None or keyword.arg not in known:
            raise ValueError(unknown(f"key of {table}", keyword.arg, known))
        where[keyword.arg] = tuple(_constants(keyword.value))
    if "column" in where and where["column"] not in [(column,) for column in COLUMNS]:
        raise ValueError(unknown("column", ", ".join(map(str, where["column"])), COLUMNS))
    return Lookup(table, quantity, tuple(where.items()))


def _constants(node: ast.expr) -> Iterator[Any]:
    for item in node.elts if isinstance(node, ast.List) else [node]:
        if not isinstance(item, ast.Constant):
            raise ValueError(f"{shown(ast.unparse(item))} must be a number, or text in quotes.")
        yield item.value
