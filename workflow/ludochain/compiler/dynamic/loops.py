"""Goes through an iterable as lazily as Python does, without making `range`, `zip` and the like."""

import ast
import builtins
import itertools
from collections.abc import Callable, Sequence

from ludochain.compiler.dynamic import layout as v
from ludochain.compiler.dynamic.asking import VIEWS, Asking
from ludochain.compiler.dynamic.assembler import Word
from ludochain.compiler.dynamic.names import bindings
from ludochain.compiler.dynamic.scope import Item

#: Writes the code that takes the next item, or else goes to the label that it is given.
Cursor = Callable[[str], Item]


class Loops(Asking):
    def each(self, node: ast.expr, body: Callable[[Item], None], at_once: bool = True) -> None:
        """Write a loop. Unless it takes the items `at_once`, its body may change anything."""
        node = self.as_generator(node)
        if isinstance(node, ast.GeneratorExp):
            self.comprehension(node.generators, node.elt, body, at_once)
            return
        code, cursor = self.code, self._cursor(node, at_once)
        self.begin_repeat(top := code.label())
        with self.perhaps():
            body(cursor(after := code.label()))
        code.jump(top)
        code.place(after)

    def begin_repeat(self, top: str) -> None:
        """Place the label at the top of a loop."""
        self.code.place(top)
        self.code.call("unless_stopped")
        if not self.routine.is_generator:
            self.code.call("count_repeats", 1)

    def comprehension(
        self,
        loops: Sequence[ast.comprehension],
        element: ast.expr,
        body: Callable[[Item], None],
        at_once: bool = True,
    ) -> None:
        """The body sees the names that it would see outside the comprehension."""
        outer = self.variables

        def within(depth: int, item: Item) -> None:
            for name, _ in bindings(loops[depth].target):
                self.new_variable(name)
            self.assign(loops[depth].target, item)
            skip = self.code.label()
            for test in loops[depth].ifs:
                self.code.jump_if(self.test(test), skip, holds=False)
            if depth + 1 < len(loops):
                self.each(loops[depth + 1].iter, lambda inner: within(depth + 1, inner), at_once)
            else:
                found, own = self.item(element), self.variables
                self.variables = dict(outer)
                body(found)
                self.variables = own
            self.code.place(skip)

        self.variables = dict(outer)
        try:
            self.each(loops[0].iter, lambda item: within(0, item), at_once)
        finally:
            self.variables = outer

    def item(self, node: ast.expr) -> Item:
        if isinstance(node, ast.Tuple) and not any(isinstance(e, ast.Starred) for e in node.elts):
            return tuple(map(self.item, node.elts))
        return self.value(node)

    def collected(self, node: ast.expr, kind: int = v.LIST) -> Word:
        """A new container of an iterable's items."""
        if not self.is_unmade(node):
            way = "converted" if self._is_new(node) else "copied"
            return self.code.call(way, self.code.call("consumed", self.made(node)), kind)
        found = self.code.call("empty", kind)
        self.push_each(found, node)
        return found

    def _is_new(self, node: ast.expr) -> bool:
        """Whether nothing else can hold the expression's value, unless that is read-only."""
        match node:
            case ast.BinOp() | ast.ListComp() | ast.Subscript(_, ast.Slice()):
                return True
        return isinstance(node, ast.Call) and self.known(node.func) is sorted

    def made(self, node: ast.expr) -> Word:
        """An iterable, for a reader that goes through it at once."""
        if self.is_unmade(node):
            return self.collected(node)
        if isinstance(node, ast.Call) and not self.is_compiled(node):
            return self.asked(node, at_once=True)
        return self.value(node)

    def push_each(self, container: Word, node: ast.expr) -> None:
        def push(item: Item) -> None:
            self.code.call("push", container, self.whole(item))

        if self.is_unmade(node):
            self.each(node, push)
        else:
            self.code.call("push_all", container, self.code.call("consumed", self.made(node)))

    def is_unmade(self, node: ast.expr) -> bool:
        """Whether a loop goes through this without its being made."""
        if isinstance(self.as_generator(node), ast.GeneratorExp):
            return True
        if not isinstance(node, ast.Call) or any(isinstance(a, ast.Starred) for a in node.args):
            return False
        options = [each.arg for each in node.keywords]
        if isinstance(node.func, ast.Attribute) and node.func.attr in VIEWS:
            return not node.args and not options and not self.owners_of(node.func.attr)
        match self.known(node.func), len(node.args), options:
            case (builtins.range, 1 | 2 | 3, []) | (builtins.reversed | builtins.iter, 1, []):
                return True
            case (builtins.enumerate, 1 | 2, []) | (builtins.enumerate, 1, ["start"]):
                return True
            case itertools.count, 0 | 1 | 2, []:
                return True
            case builtins.zip, count, [] | ["strict"]:
                return count > 0 and all(type(self.known(e.value)) is bool for e in node.keywords)
        return False

    def owners_of(self, attribute: str) -> list[type]:
        """The user's classes of record that have a method or a property of this name."""
        raise NotImplementedError

    def as_generator(self, node: ast.expr) -> ast.expr:
        """A call of `map` or `filter` as the generator expression that it equals."""
        match node:
            case ast.Call(callee, [function, items], []) if not isinstance(items, ast.Starred):
                each = ast.Name("_each_", ast.Load())
                target, applied = ast.Name(each.id, ast.Store()), ast.Call(function, [each], [])
                if self.known(callee) is map:
                    return ast.GeneratorExp(applied, [ast.comprehension(target, items, [], 0)])
                if self.known(callee) is filter:
                    test = each if self.known(function) is None else applied
                    return ast.GeneratorExp(each, [ast.comprehension(target, items, [test], 0)])
        return node

    def _cursor(self, node: ast.expr, at_once: bool) -> Cursor:
        code = self.code
        is_generated = isinstance(self.as_generator(node), ast.GeneratorExp)
        if is_generated or not self.is_unmade(node):
            if at_once:
                return self._through(code.call("consumed", self.made(node)))
            return self._through(code.call("items_of", self.value(node)))
        assert isinstance(node, ast.Call)
        if isinstance(node.func, ast.Attribute) and node.func.attr in VIEWS:
            return self._view(self.value(node.func.value), node.func.attr)
        given = [*node.args, *(each.value for each in node.keywords)]
        match self.known(node.func):
            case builtins.range:
                return self._range([code.call("whole", self.value(each)) for each in given])
            case builtins.iter:
                return self._cursor(given[0], at_once)
            case builtins.reversed:
                return self._reversed(given[0])
            case builtins.enumerate:
                inner = self._cursor(given[0], at_once)
                numbers = self._count([code.call("as_int", self.value(each)) for each in given[1:]])
                return lambda done: (numbers(done), inner(done))
            case itertools.count:
                return self._count([*map(self.value, given)])
        is_strict = any(self.known(each.value) for each in node.keywords)
        return self._zip([self._cursor(each, at_once) for each in node.args], is_strict)

    def _count(self, given: list[Word]) -> Cursor:
        code, step = self.code, given[1] if given[1:] else self.constant(1)
        if not given:  # No loop is long enough for this to overflow.
            take = self._counter(0, step)
            return lambda _: take()
        counter = code.temporary(given[0])

        def cursor(_: str) -> Item:
            code.store(counter, code.call("add", now := code.load(counter), step))
            return now

        return cursor

    def _counter(self, first: Word, step: Word) -> Callable[[], Word]:
        variable = self.code.temporary(first)

        def take() -> Word:
            now = self.code.load(variable)
            self.code.store(variable, self.code.binary("add", now, step))
            return now

        return take

    def _indices(self, items: Word, step: int) -> Callable[[str], Word]:
        """The container's count is read each time, since the loop may change it."""
        take = self._counter(0, step)

        def advance(done: str) -> Word:
            index, count = take(), self.code.call("count_of", items)
            self.code.jump_if(self.code.compare("sge", index, count), done)
            return index

        return advance

    def _through(self, items: Word) -> Cursor:
        advance = self._indices(items, 1)
        return lambda done: self.code.call("part", items, advance(done))

    def _view(self, given: Word, part: str) -> Cursor:
        code = self.code
        if part == "keys":
            return self._through(code.call("keys_of", given))
        table = code.call("mapping_of", given)
        advance = self._indices(table, 2)

        def cursor(done: str) -> Item:
            index = advance(done)
            value = code.call("part", table, code.binary("add", index, 1))
            return (code.call("part", table, index), value) if part == "items" else value

        return cursor

    def _range(self, ends: list[Word]) -> Cursor:
        code, (first, end, step) = self.code, [*(ends if ends[1:] else [0, *ends]), 1][:3]
        count = code.call("range_length", first, end, step)
        left, take = self._counter(count, -1), self._counter(first, step)

        def cursor(done: str) -> Item:
            code.jump_if(left(), done, holds=False)
            return code.call("integer", take())

        return cursor

    def _reversed(self, node: ast.expr) -> Cursor:
        code = self.code
        items = self.collected(node) if self.is_unmade(node) else self.value(node)
        items = code.call("items_of", items)
        take = self._counter(code.binary("sub", code.call("count_of", items), 1), -1)

        def cursor(done: str) -> Item:
            index = take()
            code.jump_if(code.compare("uge", index, code.call("count_of", items)), done)
            return code.call("part", items, index)

        return cursor

    def _zip(self, cursors: list[Cursor], is_strict: bool) -> Cursor:
        code = self.code

        def strictly(done: str) -> Item:
            ended, uneven, onward = code.label(), code.label(), code.label()
            found = cursors[0](ended), *(cursor(uneven) for cursor in cursors[1:])
            code.jump(onward)
            code.place(ended)
            for cursor in cursors[1:]:
                cursor(also_ended := code.label())
                code.jump(uneven)
                code.place(also_ended)
            code.jump(done)
            code.place(uneven)
            code.call("require", 0)
            code.jump(done)
            code.place(onward)
            return found

        return strictly if is_strict else lambda done: tuple(cursor(done) for cursor in cursors)
