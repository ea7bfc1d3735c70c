"""Translates a function. Each `yield` becomes calls that write an outcome to the workspace."""

import ast
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from types import FunctionType

from ludochain.compiler import prelude
from ludochain.compiler.effects import is_changed_while_read, is_own_list
from ludochain.compiler.expressions import BINARY, Expressions, unknown
from ludochain.compiler.obstacle import Obstacle
from ludochain.compiler.scope import THE_STATE, Generator, Unit, names_in, own_function
from ludochain.model.endings import ENDINGS, Win, number_of
from ludochain.model.rules import Again, Choice, Line


class Function(Expressions):
    def __init__(
        self, unit: Unit, function: FunctionType, line: Line, callers: Sequence[object]
    ) -> None:
        super().__init__(unit, function, line)
        self.callers, self.depth, self.name, self.is_policy = callers, 0, "", False
        self.body: list[str] = []

    def write(self, text: str) -> None:
        if THE_STATE in text:
            self.unit.readers.add(self.name)
        self.body.append("    " * self.depth + text)

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        """What is assigned within it is not sure to be assigned after it."""
        self.write(f"{head}:")
        before, self.depth = set(self.assigned), self.depth + 1
        self.write("pass")
        yield
        self.assigned, self.depth = before, self.depth - 1

    @contextmanager
    def loop(self, head: str) -> Iterator[None]:
        """A block that Ctrl-C can end. A loop over a sequence in memory is short, so it is tested
        once. The prelude's loops are all short, and are not tested."""
        is_tested = self.function.__module__ != prelude.__name__
        may_be_long = head.startswith("while") or "range(" in head
        if is_tested and not may_be_long:
            self.write("unless_stopped()")
        with self.block(head):
            if is_tested and may_be_long:
                self.write("unless_stopped()")
            yield

    def call_of(self, function: FunctionType, arguments: Sequence[str]) -> str:
        if function in self.callers:
            raise Obstacle(f"{function.__name__} calls itself")
        name = translated(self.unit, function, self.line, self.callers)
        return f"{name}({', '.join(['work', *arguments])})"

    def comprehension(
        self, loops: Sequence[ast.comprehension], item: ast.expr, until: bool | None = None
    ) -> str:
        inner = Function(self.unit, self.function, self.line, self.callers)
        given = sorted(self.assigned.intersection(names_in(item, *loops)))
        inner.locals, inner.assigned = set(self.locals), set(given)
        inner._temporaries, inner.carried, inner.name = self._temporaries, self.carried, self.name
        arguments = ", ".join(["work", *map(self.variable, given)])

        def loop(first: ast.comprehension, *rest: ast.comprehension) -> None:
            with inner.loop(f"for {(each := inner.temporary())} in {inner.iterable(first.iter)}"):
                inner.locals.update(names_in(first.target))
                inner.assign(first.target, each)
                for test in first.ifs:
                    inner.write(f"if not {inner.test(test)}: continue")
                if rest:
                    loop(*rest)
                else:
                    inner.write(f"last = {inner.value(item)}")
                    inner.write(f"found = {inner.checked('appended', 'found', 'last')}")
                    if until is not None:
                        inner.write(f"if {'not ' * (not until)}truth(last): return found")

        name = self.unit.translated[object()] = f"list{len(self.unit.translated)}"
        with inner.block(f"def {name}({arguments})"):
            inner.write("found = nothing('list')")
            loop(*loops)
            inner.write("return found")
        self.unit.lines += inner.body
        return f"{name}({arguments})"

    def statements(self, nodes: Sequence[ast.stmt]) -> None:
        for node in nodes:
            # The prelude's faults are told at the line that called it.
            if self.function.__module__ != prelude.__name__:
                self.line = self.line[0], node.lineno
            self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Assign(targets, given):
                self.write(f"{(kept := self.temporary())} = {self.value(given)}")
                for target in targets:
                    self.assign(target, kept)
            case ast.AnnAssign(target, _, given) if given:
                self.assign(target, self.value(given))
            case ast.AugAssign(target, op, given) if type(op) in BINARY:
                before = f"unchanging({self.value(target)})"
                self.assign(target, self.checked(BINARY[type(op)], before, self.value(given)))
            case ast.If(test, then, otherwise):
                self._branches(
                    test, partial(self.statements, then), partial(self.statements, otherwise)
                )
            case ast.For(target, items, body, otherwise):
                if is_changed_while_read(node, self.known):
                    raise Obstacle("this loop changes what it has yet to read")
                with self.loop(f"for {(each := self.temporary())} in {self.iterable(items)}"):
                    self.assign(target, each)
                    self.statements(body)
                with self.block("else"):
                    self.statements(otherwise)
            case ast.While(test, body, otherwise):
                with self.loop(f"while {'True' if self.known(test) is True else self.test(test)}"):
                    self.statements(body)
                with self.block("else"):
                    self.statements(otherwise)
            case ast.Break() | ast.Continue():
                self._leave(ast.unparse(node))
            case ast.Return(given):
                self._return(given or ast.Constant(None))
            case ast.Raise():
                self._leave("raise AssertionError")
            case ast.Assert(test):
                self.write(f"if not {self.test(test)}: raise AssertionError")
            case ast.Expr(ast.Yield(outcome)) if outcome:
                self._either(outcome, self._outcome)
            case ast.Expr(ast.YieldFrom(ast.Call() as call)) if generator := self._generator(call):
                name, passed = self._passed(generator, call)
                if self.name in self.unit.delegated(name):
                    raise Obstacle(f"{generator.__name__} leads back here")
                self.write(f"{name}(work, {passed})")
                self.unit.generators[self.name].delegates.append(name)
            case _:
                raise unknown(node)

    def _leave(self, text: str) -> None:
        self.write(text)
        self.assigned = set(self.locals)  # Nothing is read on this way onwards.

    def _branches(self, test: ast.expr, *branches: Callable[[], None]) -> None:
        assigned = []
        for head, branch in zip((f"if {self.test(test)}", "else"), branches, strict=True):
            with self.block(head):
                branch()
                assigned.append(self.assigned)
        self.assigned = assigned[0] & assigned[1]

    def _either(self, node: ast.expr, write: Callable[[ast.expr], None]) -> None:
        """The two sides of a conditional are written apart, so their types need not agree."""
        if isinstance(node, ast.IfExp):
            sides = (partial(self._either, side, write) for side in (node.body, node.orelse))
            self._branches(node.test, *sides)
        else:
            write(node)

    def assign(self, target: ast.expr, given: str) -> None:
        match target:
            case ast.Name(name):
                self.assigned.add(name)
                self.write(f"{self.variable(name)} = {given}")
            case ast.Subscript(whole, index) if not isinstance(index, ast.Slice):
                shared = self.function.__module__ == prelude.__name__
                if not (
                    shared or is_own_list(whole, self.unit.definition(self.function), self.known)
                ):
                    raise Obstacle("a list is changed that the function may not have made")
                self.write(self.checked("set_item", self.value(whole), self.value(index), given))
            case ast.Tuple(parts) | ast.List(parts) if parts:
                stars = [
                    position for position, part in enumerate(parts) if isinstance(part, ast.Starred)
                ]
                kept = [self.temporary() for _ in parts]
                found = self.checked("unpacked", given, str(len(parts)), str([*stars, -1][0]))
                self.write(f"{', '.join(kept)}, = {found}")
                for part, each in zip(parts, kept, strict=True):
                    self.assign(part.value if isinstance(part, ast.Starred) else part, each)
            case _:
                raise unknown(target)

    def _return(self, given: ast.expr) -> None:
        if self.is_policy:
            self._either(given, self._answer)
            self._leave("return")
        elif not inspect.isgeneratorfunction(self.function):
            self._leave(f"return {self.value(given)}")
        elif self.known(given) is None:
            self._leave("return")
        else:
            raise Obstacle("a function that yields returns a value")

    def _answer(self, node: ast.expr) -> None:
        match node:
            case ast.Dict(labels, weights) if all(labels):
                for label, weight in zip(filter(None, labels), weights, strict=True):
                    self.write(
                        self.checked("answer", "choices", self.value(label), self.value(weight))
                    )
            case ast.DictComp(label, weight, loops):
                pairs = self.comprehension(loops, ast.Tuple([label, weight]))
                with self.block(f"for label, weight in {pairs}"):
                    self.write(self.checked("answer", "choices", "label", "weight"))
            case _:
                self.write(
                    self.checked("answer", "choices", self.value(node), self.unit.constant(1))
                )

    def _outcome(self, node: ast.expr) -> None:
        sizes = (4,) if self.unit.source.is_ours else (2, 3)
        if not isinstance(node, ast.Tuple) or len(node.elts) not in sizes:
            raise unknown(node)
        weight, after, *rest = node.elts
        if isinstance(weight, ast.Call) and self.known(weight.func) is Choice:
            self.write(self.checked("choice", *self.arguments(Choice, weight), repr(self.name)))
        else:
            self.write(self.checked("chance", self.value(weight)))
        ends_turn = self.test(rest.pop()) if len(rest) == 2 else self.unit.constant(True)
        self._either(after, partial(self._after, ends_turn))
        for events in rest:
            self._either(events, self._events)

    def _after(self, ends_turn: str, node: ast.expr) -> None:
        callee = self.known(node.func) if isinstance(node, ast.Call) else None
        if not isinstance(node, ast.Call):
            self.write(self.checked("to_state", self.value(node), ends_turn, "STATE"))
        elif callee is Again:
            [state] = self.arguments(Again, node)
            self.write(self.checked("to_state", state, self.unit.constant(False), "STATE"))
        elif callee is Win:
            self.write(self.checked("to_win", *self.arguments(Win, node), "players()"))
        elif isinstance(callee, type) and callee in ENDINGS.values():
            self.arguments(callee, node)
            self.write(self.checked("to_ending", self.unit.constant(number_of(callee()))))
        elif generator := self._generator(node):
            name, given = self._passed(generator, node)
            self.write(self.checked("to_call", repr(name), f"({given})"))
        else:
            self.write(self.checked("to_state", self.value(node), ends_turn, "STATE"))

    def _passed(self, generator: FunctionType, call: ast.Call) -> tuple[str, str]:
        """The name of the generator's translation for this call, and the arguments."""
        names = inspect.signature(generator, follow_wrapped=False).parameters
        given = dict(zip(names, self.arguments(generator, call), strict=True))
        carried = self.unit.unassigned(generator, [k for k in given if given[k] == THE_STATE])
        text = "".join(f"{None if name in carried else each}, " for name, each in given.items())
        return translated(self.unit, generator, carried=carried), text

    def _generator(self, call: ast.Call) -> FunctionType | None:
        callee = self.known(call.func)
        return own_function(callee) if inspect.isgeneratorfunction(callee) else None

    def _events(self, node: ast.expr) -> None:
        if not isinstance(node, ast.Dict):
            marks = "marks" if self.unit.source.is_ours else "events"
            self.write(self.checked(marks, self.value(node)))
            return
        names = [name for name in node.keys if name]
        written = {known for name in names if type(known := self.known(name)) is str}
        if len(written) < len(node.keys) and not len(names) == len(node.keys) == 1:
            raise unknown(node)
        for name, amount in zip(names, node.values, strict=True):
            self.write(self.checked("mark", self.value(name), self.value(amount)))


def translated(
    unit: Unit,
    function: FunctionType,
    called_at: Line | None = None,
    callers: Sequence[object] = (),
    is_policy: bool = False,
    carried: frozenset[str] = frozenset(),
) -> str:
    """The name of the function's translation, which is added to the unit if it is new."""
    code, shared = function.__code__, function.__module__ == prelude.__name__
    if (key := (function, is_policy, carried, shared and called_at)) in unit.translated:
        return unit.translated[key]
    line = called_at if shared and called_at else (code.co_filename, code.co_firstlineno)
    writer = Function(unit, function, line, (*callers, function))
    writer.name = unit.translated[key] = f"f{len(unit.translated)}"
    writer.is_policy, writer.carried = is_policy, carried
    if inspect.isgeneratorfunction(function):
        unit.generators[writer.name] = Generator(function, carried, [])
    definition = unit.definition(function)
    if definition.args.vararg or definition.args.kwarg:
        raise Obstacle(f"{code.co_name} takes any number of arguments")
    given = list(inspect.signature(function, follow_wrapped=False).parameters)
    writer.assigned.update(given)
    with writer.block(f"def {writer.name}({', '.join(['work', *map(writer.variable, given)])})"):
        if is_policy:
            writer.write(f"choices = {writer.variable(given[1])}")
        writer.statements(definition.body)
    unit.lines += writer.body
    return writer.name
