"""Finds the two ways in which the order of evaluation could matter to compiled rules."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

Known = Callable[[ast.expr], Any]


def _stored(*nodes: ast.AST) -> Iterator[ast.expr]:
    for node in nodes:
        for each in ast.walk(node):
            if isinstance(each, ast.Name | ast.Subscript) and isinstance(each.ctx, ast.Store):
                yield each


def is_own_list(whole: ast.expr, function: ast.FunctionDef, known: Known) -> bool:
    """Whether it is a variable that only ever holds a new list, which no caller can see."""
    if not isinstance(whole, ast.Name):
        return False
    fresh = set()
    for node in ast.walk(function):
        match node:
            case ast.arg(whole.id):
                return False
            case ast.Starred(target):
                fresh.add(target)
            case ast.Assign(targets, value):
                fresh.update(*(_given_new_lists(target, value, known) for target in targets))
            case ast.AnnAssign(target, _, value) if value:
                fresh.update(_given_new_lists(target, value, known))
    stored = [each for each in _stored(function) if getattr(each, "id", None) == whole.id]
    return bool(stored) and fresh.issuperset(stored)


def _given_new_lists(target: ast.expr, value: ast.expr, known: Known) -> Iterator[ast.expr]:
    match target, value:
        case ast.Tuple(targets), ast.Tuple(values) if len(targets) == len(values):
            for pair in zip(targets, values, strict=True):
                yield from _given_new_lists(*pair, known)
        case _, ast.List() | ast.ListComp() | ast.BinOp() | ast.Subscript(_, ast.Slice()):
            yield target
        case _, ast.Call(callee) if known(callee) is list or known(callee) is sorted:
            yield target


def is_changed_while_read(loop: ast.For, known: Known) -> bool:
    """Python reads a generator or a reversed list as the loop goes, and compiled code before it."""
    stored, lazy = list(_stored(loop.target, *loop.body)), list(_lazy_parts(loop.iter, known))
    if lazy and any(isinstance(each, ast.Subscript) for each in stored):
        return True
    generators = [each for each in lazy if isinstance(each, ast.GeneratorExp)]
    read = {n.id for each in generators for n in ast.walk(each) if isinstance(n, ast.Name)}
    first = [each.generators[0].target for each in generators]
    read -= {each.id for each in _stored(*first) if isinstance(each, ast.Name)}
    return any(getattr(each, "id", None) in read for each in stored)


def _lazy_parts(items: ast.expr, known: Known) -> Iterator[ast.expr]:
    match items:
        case ast.GeneratorExp():
            yield items
        case ast.Call(callee) if known(callee) is reversed:
            yield items
        case ast.Call(callee, given) if known(callee) is zip or known(callee) is enumerate:
            for each in given:
                yield from _lazy_parts(each, known)
