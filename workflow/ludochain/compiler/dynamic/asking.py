"""Hands to Python an expression that compiled code cannot evaluate, as a question.

Its answer is kept for each distinct value of its arguments, so they should be few and small. A part
that compiled code can evaluate is therefore an argument: `turn.dice` rather than `turn`. A part
that itself needs Python stays in the question, so `Counter(sum(r) for r in product(...))` is one.
"""

import ast
import itertools
from copy import copy
from enum import Enum
from types import ModuleType
from typing import Any

from ludochain.compiler.dynamic import layout as v
from ludochain.compiler.dynamic.assembler import Word
from ludochain.compiler.dynamic.names import (
    Comprehension,
    bindings,
    free_names,
    own_nodes,
    read_late,
)
from ludochain.compiler.dynamic.purity import IMMUTABLE, is_users
from ludochain.compiler.dynamic.records import is_frozen
from ludochain.compiler.dynamic.scope import Scope, not_compiled
from ludochain.compiler.dynamic.unit import Routine
from ludochain.compiler.obstacle import Obstacle

#: What these give is only gone through, and is larger than what they are given.
LAZY = range, zip, enumerate, reversed, map, filter, iter, itertools.count
VIEWS = "items", "keys", "values"
NOT_VALUES = ast.FormattedValue, ast.keyword, ast.Lambda, ast.Slice, ast.Starred
#: Python evaluates every part of these, once.
UNCONDITIONAL = (
    *(ast.Attribute, ast.BinOp, ast.Call, ast.FormattedValue, ast.JoinedStr, ast.keyword),
    *(ast.List, ast.Set, ast.Slice, ast.Starred, ast.Subscript, ast.Tuple, ast.UnaryOp),
)


class Asking(Scope):
    def asked(self, node: ast.expr, at_once: bool = False) -> Word:
        """An iterator that is read `at_once` cannot see a later change to what it was given."""
        callee = self.known(node.func) if isinstance(node, ast.Call) else None
        if callee is itertools.count or callee is itertools.cycle:
            raise not_compiled(node, "It has no end, so use a range or a while loop")
        if isinstance(callee, type) and is_users(callee) and not _is_unchanging(callee):
            raise not_compiled(node, f"Make {callee.__name__} a frozen dataclass")
        with self.inner_scope():
            question = self._with_arguments(node)
            names = sorted(free_names(question) & self.variables.keys())
            number = self.unit.question(self.in_python([ast.Return(question)], names))
            if at_once:
                self.unit.read_at_once.add(number)
            elif name := self.changes_later(self.variables_of(read_late(question))):
                self.unit.reads_changing[number] = name
            code, result = self.code, self.code.temporary(self._without_asking(callee, question))
            with code.when(code.compare("eq", code.load(result), v.UNSET)):
                given = self.container(v.TUPLE, [*map(self.load, names)])
                code.store(result, code.call("ask", number, given))
        return code.load(result)

    def _without_asking(self, callee: Any, question: ast.expr) -> Word:
        """The runtime's own answer to a small call of `combinations`, or else UNSET.

        If `built_in.py` had it, the expression around the call would be compiled too. That may go
        through very many combinations, and is then better left to Python as a whole.
        """
        match question:
            case ast.Call(_, [ast.Name(), ast.Name() | ast.Constant()] as given, []):
                if callee is itertools.combinations:
                    return self.code.call("combinations", *map(self.value, given))
        return v.UNSET

    def in_python(self, body: list[ast.stmt], parameters: list[str]) -> Any:
        """The function of these parameters that Python makes of some statements."""
        node = ast.Module(body, [])
        if any(isinstance(each, ast.NamedExpr | ast.Yield) for each in own_nodes(node)):
            raise not_compiled(node, "Assign or yield on a line of its own")
        outer = free_names(node) - {*parameters, *(name for name, _ in bindings(node))}
        names = {name: self.known(ast.Name(name)) for name in outer}
        attributes = {each.attr for each in ast.walk(node) if isinstance(each, ast.Attribute)}
        for name, value in sorted(names.items()):
            if isinstance(value, Routine):
                raise Obstacle(f"Python would have to call {name}. Define it outside this function")
            if isinstance(value, ModuleType) and is_users(value):
                self.unit.codec.purity.admit(*map(vars(value).get, attributes))
            else:
                self.unit.codec.purity.admit(value)
        function = ast.parse(f"def _question_({', '.join(parameters)}): pass")
        vars(function.body[0])["body"] = body
        return self.unit.source.function_of(ast.unparse(function), names)

    def needs_python(self, node: ast.AST) -> bool:
        calls = (each for each in own_nodes(node) if isinstance(each, ast.Call))
        return not all(map(self.is_compiled, calls))

    def _with_arguments(self, node: Any) -> Any:
        """A copy in which each part that compiled code has evaluated is a variable."""
        node = copy(node)
        if isinstance(node, Comprehension):
            node.generators = [first := copy(node.generators[0]), *node.generators[1:]]
            first.iter = self._part(first.iter)
        elif isinstance(node, UNCONDITIONAL):
            for name, part in ast.iter_fields(node):
                if isinstance(part, list):
                    setattr(node, name, [*map(self._part, part)])
                elif name in ("func", "format_spec") and not isinstance(part, ast.Subscript):
                    setattr(node, name, part and self._with_arguments(part))
                elif isinstance(part, ast.expr):
                    setattr(node, name, self._part(part))
        return node

    def _part(self, node: Any) -> Any:
        read = free_names(node)
        statics = [self.statics.get(name) for name in read - self.variables.keys()]
        calls_local = any(isinstance(each, Routine) for each in statics)
        if isinstance(node, ast.Name) or not (calls_local or read & self.variables.keys()):
            return node
        if isinstance(node, NOT_VALUES):
            return self._with_arguments(node)
        if calls_local or not (self._is_lazy(node) or self.needs_python(node)):
            return self.held(self.value(node))
        return self._with_arguments(node)

    def _is_lazy(self, node: ast.expr) -> bool:
        if not isinstance(node, ast.Call):
            return isinstance(node, ast.GeneratorExp)
        if isinstance(node.func, ast.Attribute) and node.func.attr in VIEWS:
            return True
        return any(self.known(node.func) is each for each in LAZY)


def _is_unchanging(kind: type) -> bool:
    return is_frozen(kind) or issubclass(kind, (Enum, *IMMUTABLE))
