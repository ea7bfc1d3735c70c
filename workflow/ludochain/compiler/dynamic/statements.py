"""Translates a function. A helper that cannot be translated is run by Python, if it is pure."""

import ast
import inspect
from collections import Counter
from collections.abc import Sequence
from inspect import Parameter
from typing import Any

from ludochain.compiler.dynamic import layout as v
from ludochain.compiler.dynamic.assembler import Assembler, Word
from ludochain.compiler.dynamic.expressions import OPERATORS
from ludochain.compiler.dynamic.names import (
    Definition,
    bindings,
    body_of,
    free_names,
    own_nodes,
    parameters_of,
)
from ludochain.compiler.dynamic.patterns import Patterns
from ludochain.compiler.dynamic.scope import Item, not_compiled
from ludochain.compiler.dynamic.unit import Routine, Unit
from ludochain.compiler.obstacle import Obstacle
from ludochain.compiler.scope import LOCAL

IN_A_HELPER = "Move it into a function that does not yield"
ADVICE = {
    ast.Try: "Yield after it, and do not leave it by return, break or continue",
    ast.Global: "Keep what changes in the state",
    ast.Nonlocal: "Return the new value instead",
    ast.ClassDef: "Define it outside this function",
}
LEAVING = ast.Break, ast.Continue, ast.Return, ast.Yield, ast.YieldFrom


class Function(Patterns):
    def __init__(self, unit: Unit, routine: Routine, code: Assembler) -> None:
        super().__init__(unit, routine, code)
        self.obstacles: list[Obstacle] = []
        #: For each loop that is open, where `continue` and `break` go.
        self.loops: list[tuple[str, str]] = []
        #: In a generator, where what it yields is to go.
        self.into: Word = 0

    def translated(self, routine: Routine) -> Routine:
        if not routine.symbol:
            # What stops an inner function stops the one that it is in, which Python may then run.
            (self.obstacles if routine.depth else self.unit.obstacles).extend(
                translate(self.unit, routine)
            )
        return routine

    def write_body(self) -> None:
        code, routine = self.code, self.routine
        self._find_names()
        own = [*routine.signature.parameters]
        given: Sequence[Word] = code.parameters
        if routine.is_generator:
            self.into, call = code.parameters
            given = [code.call("part", call, n + 1) for n in range(len(own + routine.captured))]
        for name, word in zip(own, given, strict=False):
            self.store(name, word)
        for variable, word in zip(routine.captured, given[len(own) :], strict=True):
            code.store(variable, word)
        code.call("check_depth")
        code.call("unless_stopped")
        self.statements(body_of(routine.node))
        code.leave(v.NONE)

    def _find_names(self) -> None:
        """A name that is only ever imported or defined is known without running anything."""
        routine, body = self.routine, body_of(self.routine.node)
        bound = Counter([*routine.signature.parameters, *(name for name, _ in bindings(*body))])
        self.variables |= {name: f"{name}.{routine.depth}" for name in bound}
        inner: dict[str, Definition] = {}
        for node in own_nodes(*body):
            match node:
                case ast.Import(names) | ast.ImportFrom(_, names):
                    self._import(node, [name for name, _ in bindings(*names) if bound[name] == 1])
                case ast.FunctionDef(name) if bound[name] == 1:
                    inner[name] = node
                case ast.Assign([ast.Name(name)], ast.Lambda() as function) if bound[name] == 1:
                    inner[name] = function
        for name in inner:
            del self.variables[name]
        for name, definition in inner.items():
            self.statics[name] = self._inner_routine(name, definition)
        for name in inner:
            self.statics[name].outer_statics = dict(self.statics)
            self.statics[name].captured = sorted(self._captured(self.statics[name], set()))

    def _import(self, node: ast.stmt, names: list[str]) -> None:
        found: dict[str, Any] = {}
        try:
            exec(ast.unparse(node), dict(self.routine.outermost.__globals__), found)
        except ImportError:
            return
        for name in names:
            self.statics[name] = found[name]
            del self.variables[name]

    def _inner_routine(self, name: str, node: Definition) -> Routine:
        given, outer = node.args, self.routine
        positional = [each.arg for each in (*given.posonlyargs, *given.args)]
        defaults = dict(zip(positional[::-1], given.defaults[::-1], strict=False))
        parameters = [
            Parameter(each, Parameter.POSITIONAL_OR_KEYWORD, default=Parameter.empty)
            if each not in defaults
            else Parameter(
                each, Parameter.POSITIONAL_OR_KEYWORD, default=self.known(defaults[each])
            )
            for each in positional
        ]
        is_known = all(each.default is not LOCAL for each in parameters)
        if (
            positional != parameters_of(node)
            or getattr(node, "decorator_list", None)
            or not is_known
        ):
            what = f"{name} has a decorator, or parameters that are not plain"
            line = self.line[0], node.lineno
            self.obstacles.append(Obstacle(f"{what}. Define it outside this function", line))
        routine = Routine(name, node, outer.outermost, inspect.Signature(parameters))
        routine.outer_variables, routine.depth = dict(self.variables), outer.depth + 1
        return routine

    def _captured(self, routine: Routine, seen: set[Routine]) -> set[str]:
        """The variables of enclosing functions that it reads, or that what it calls reads."""
        seen.add(routine)
        found = set()
        for name in free_names(routine.node):
            other = routine.outer_statics.get(name) or self.statics.get(name)
            if name in routine.outer_variables:
                found.add(routine.outer_variables[name])
            elif isinstance(other, Routine) and other not in seen:
                found |= self._captured(other, seen)
        return found

    def statements(self, nodes: Sequence[ast.stmt]) -> None:
        """An obstacle ends only its own statement, so that all of them are found."""
        outer = self.statement
        for node in nodes:
            self.statement = node
            line = self.line = self.line[0], node.lineno
            self.mark_line()
            try:
                self._statement(node)
            except Obstacle as obstacle:
                obstacle.line = obstacle.line or line
                self.obstacles.append(obstacle)
                for part in "body", "orelse":
                    if isinstance(node, ast.If | ast.For | ast.While | ast.Try | ast.With):
                        self._block(getattr(node, part, []), ("", ""))
        self.statement = outer

    def _block(self, nodes: Sequence[ast.stmt], loop: tuple[str, str] | None = None) -> None:
        outer = self.loops
        self.loops = [*outer, loop] if loop else outer
        with self.perhaps():
            self.statements(nodes)
        self.loops = outer

    def _statement(self, node: ast.stmt) -> None:
        code = self.code
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Import() | ast.ImportFrom() | ast.FunctionDef():
                if any(name in self.variables for name, _ in bindings(node)):
                    raise not_compiled(node, "Give it a name that nothing else has")
            case ast.Assign([ast.Name(name)], ast.Lambda()) if name not in self.variables:
                pass
            case ast.Assign([ast.Tuple() | ast.List() as target], ast.Call() | ast.GeneratorExp()):
                self.assign(target, self.made(node.value))
            case ast.Assign([target], given) | ast.AnnAssign(target, _, ast.expr() as given):
                self.assign(target, self.item(given))
            case ast.Assign(targets, given):
                word = self.value(given)
                for target in targets:
                    self.assign(target, word)
            case ast.AugAssign(target, operator, given) if type(operator) in OPERATORS:
                self._augment(target, operator, given)
            case ast.Delete(targets):
                for target in targets:
                    self._delete(target)
            case ast.If(test, then, otherwise):
                after = code.label()
                with code.when(self.test(test)):
                    self._block(then)
                    code.jump(after)
                self._block(otherwise)
                code.place(after)
            case ast.For():
                self._for(node)
            case ast.While():
                self._while(node)
            case ast.Match():
                self._match(node)
            case ast.Continue() | ast.Break():
                code.jump(self.loops[-1][isinstance(node, ast.Break)])
            case ast.Return(given):
                if self.routine.is_generator and given and self.known(given) is not None:
                    raise Obstacle("a function that yields returns a value. Write a bare return")
                code.leave(self.value(given) if given else v.NONE)
            case ast.Raise():
                code.call("require", 0)
            case ast.Assert(test):
                code.call("require", self.test(test))
            case ast.Expr(ast.Yield(given)):
                self._yield(self.item(given) if given else v.NONE)
            case ast.Expr(ast.YieldFrom(items)) if self.is_unmade(items):
                self.each(items, self._yield)
            case ast.Expr(ast.YieldFrom(items)):
                code.call("yield_all", self.into, self.value(items))
            case ast.Expr(given):
                # Python's engine refuses a generator that is called and never run.
                is_call = code.call("is_kind", self.value(given), v.CALL)
                code.call("require", code.compare("eq", is_call, 0))
            case ast.Try() | ast.With() if not any(isinstance(n, LEAVING) for n in own_nodes(node)):
                self._asked_statement(node)
            case _:
                raise not_compiled(node, ADVICE.get(type(node), IN_A_HELPER))

    def _asked_statement(self, node: ast.stmt) -> None:
        """Python is given the variables that it may read, and gives back those that it assigns."""
        own = list(bindings(node))
        elsewhere = {name for name, _ in set(bindings(*body_of(self.routine.node))) - set(own)}
        only_here = {name for name, _ in own} - elsewhere - {*self.routine.signature.parameters}
        given = sorted(free_names(node) & self.variables.keys() - only_here)
        stored = sorted({name for name, binding in own if isinstance(binding, ast.Name)})
        results = ast.Tuple([ast.Name(name) for name in stored])
        number = self.unit.question(self.in_python([node, ast.Return(results)], given))
        arguments = self.container(v.TUPLE, [*map(self.load, given)])
        self.assign(results, self.code.call("ask", number, arguments))

    def _yield(self, item: Item) -> None:
        if isinstance(item, tuple) and len(item) in (2, 3):
            name = "yield_two" if len(item) == 2 else "yield_three"
            self.code.call(name, self.into, *map(self.whole, item))
        else:
            self.code.call("yield_one", self.into, self.whole(item))

    def _augment(self, target: ast.expr, operator: ast.operator, given: ast.expr) -> None:
        code = self.code
        if isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice):
            whole, index = (self.held(self.value(each)) for each in (target.value, target.slice))
            target = ast.Subscript(whole, index)
        left, right = self.value(target), self.value(given)
        result, after = code.temporary(), code.label()
        with code.when(code.call("is_among", left, v.MUTABLE)):
            code.store(result, code.call("in_place", OPERATORS[type(operator)].value, left, right))
            code.jump(after)
        code.store(result, self.operated(operator, left, right))
        code.place(after)
        self.assign(target, code.load(result))

    def _delete(self, target: ast.expr) -> None:
        match target:
            case ast.Subscript(whole, ast.Slice() as cut):
                self.change_slice(whole, cut, "__delitem__")
            case ast.Subscript(whole, index):
                self.code.call("delete_item", self.value(whole), self.value(index))
            case _:
                raise not_compiled(ast.Delete([target]), "Leave it out")

    def _for(self, node: ast.For) -> None:
        code, after, line = self.code, self.code.label(), self.line

        def body(item: Item) -> None:
            self.assign(node.target, item)
            self._block(node.body, (onward := code.label(), after))
            code.place(onward)
            self.line = line

        self.each(node.iter, body, at_once=False)
        self._block(node.orelse)
        code.place(after)

    def _while(self, node: ast.While) -> None:
        code = self.code
        top, ended, after = code.label(), code.label(), code.label()
        self.begin_repeat(top)
        code.jump_if(self.test(node.test), ended, holds=False)
        self._block(node.body, (top, after))
        code.jump(top)
        code.place(ended)
        self._block(node.orelse)
        code.place(after)

    def _match(self, node: ast.Match) -> None:
        code, word, after = self.code, self.value(node.subject), self.code.label()
        for case in node.cases:
            with self.perhaps():
                self.match(case.pattern, word, failed := code.label())
                if case.guard:
                    code.jump_if(self.test(case.guard), failed, holds=False)
                self.statements(case.body)
            code.jump(after)
            code.place(failed)
        code.place(after)


def translate(unit: Unit, routine: Routine, may_ask: bool = True) -> list[Obstacle]:
    """Add a routine to the module, and give its own obstacles."""
    routine.symbol, is_generator = unit.symbol(), routine.is_generator
    if is_generator:
        routine.number = len(unit.generators)
        unit.generators.append(routine)
    size = len(routine.signature.parameters) + len(routine.captured)
    is_recalled = may_ask and not is_generator and (routine.is_cached or _has_loops(routine))
    code = Assembler(unit.symbol() if is_recalled else routine.symbol, 2 if is_generator else size)
    writer = Function(unit, routine, code)
    may_ask = may_ask and not is_generator and not routine.depth
    if may_ask and routine.key in unit.left_to_python:
        writer.obstacles.append(Obstacle(f"{routine.name} cannot be compiled", routine.line))
    else:
        writer.write_body()
    if not writer.obstacles:
        if may_ask:
            file, first = routine.line
            lines = range(first, (routine.node.end_lineno or first) + 1)
            unit.helpers |= {(file, line): routine.key for line in lines}
        unit.functions.append(code)
        if is_recalled:
            unit.functions.append(_recalling(unit, routine, code))
    elif may_ask:
        try:
            unit.functions.append(_asking(unit, routine))
        except Obstacle as impurity:
            # Its first obstacle is usually the same fault, and has the line.
            return [impurity] if impurity.line else writer.obstacles
        return []
    else:  # The function that it is in may yet be run by Python, and the module must be whole.
        unit.functions.append(Assembler(routine.symbol, len(code.parameters)))
    return writer.obstacles


def _has_loops(routine: Routine) -> bool:
    nodes = own_nodes(*body_of(routine.node))
    return any(isinstance(each, ast.For | ast.While | ast.comprehension) for each in nodes)


def _recalling(unit: Unit, routine: Routine, body: Assembler) -> Assembler:
    """A function that runs the body only for arguments that it has not met, while that pays."""
    code, question = Assembler(routine.symbol, len(body.parameters)), unit.question()

    def leave(word: Word) -> None:
        # A cache gives the very same object each time, so a change to it would last.
        code.leave(code.call("freeze", word) if routine.is_cached else word)

    with code.when(1 if routine.is_cached else code.call("is_worth_recalling", question)):
        given = Function(unit, routine, code).container(v.TUPLE, code.parameters)
        found = code.call("recalled", question, given)
        with code.when(code.compare("ne", found, v.UNSET)):
            leave(found)
        outer, before = code.call("begin_helper", given), code.call("cost_so_far")
        result = code.call(body.name, *code.parameters)
        code.call("note_cost", question, before)
        leave(code.call("remember", question, given, result, outer))
    code.leave(code.call(body.name, *code.parameters))
    return code


def _asking(unit: Unit, routine: Routine) -> Assembler:
    function, signature = routine.outermost, routine.signature
    unit.codec.purity.admit(function)

    def run(*given: Any) -> Any:
        bound = signature.bind_partial()
        bound.arguments = dict(zip(signature.parameters, given, strict=True))
        return function(*bound.args, **bound.kwargs)

    code = Assembler(routine.symbol, len(signature.parameters))
    writer = Function(unit, routine, code)
    writer.mark_line()
    code.leave(code.call("ask", unit.question(run), writer.container(v.TUPLE, code.parameters)))
    return code
