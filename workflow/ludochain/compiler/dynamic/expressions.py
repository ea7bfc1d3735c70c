"""Translates an expression into calls of the runtime, in the order in which Python evaluates it."""

import ast

from ludochain.compiler.dynamic import layout as v
from ludochain.compiler.dynamic.assembler import Word
from ludochain.compiler.dynamic.calls import Calls
from ludochain.compiler.dynamic.layout import Question
from ludochain.compiler.dynamic.names import free_names, read_late
from ludochain.compiler.dynamic.scope import Item, not_compiled
from ludochain.compiler.scope import LOCAL

OPERATORS = {
    **{ast.Add: Question.ADD, ast.Sub: Question.SUBTRACT, ast.Mult: Question.MULTIPLY},
    **{ast.Div: Question.DIVIDE, ast.FloorDiv: Question.FLOOR_DIVIDE, ast.Mod: Question.REMAINDER},
    **{ast.Pow: Question.POWER, ast.LShift: Question.SHIFT_LEFT, ast.RShift: Question.SHIFT_RIGHT},
    **{ast.BitAnd: Question.AND, ast.BitOr: Question.OR, ast.BitXor: Question.XOR},
}
#: The runtime has a function of the same name for each of these, which is copied in line.
IN_LINE = ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod


class Expressions(Calls):
    def value(self, node: ast.expr) -> Word:
        code = self.code
        if (known := self.known(node)) is not LOCAL:
            return self.constant(known)
        match node:
            case ast.Name(name):
                return self.load(name)
            case ast.NamedExpr(target, given):
                self.assign(target, found := self.value(given))
                return found
            case ast.Tuple(parts) | ast.List(parts):
                return self._display(parts, v.TUPLE if type(node) is ast.Tuple else v.LIST)
            case ast.Set(parts):
                return code.call("as_set", self._display(parts, v.TUPLE), v.SET)
            case ast.Dict(keys, values):
                return self._dict(keys, values)
            case ast.ListComp(element, loops):
                return self.collected(ast.GeneratorExp(element, loops))
            case ast.SetComp(element, loops):
                return code.call("as_set", self.collected(ast.GeneratorExp(element, loops)), v.SET)
            case ast.DictComp(key, value, loops):
                return self._dict_comprehension(ast.Tuple([key, value]), loops)
            case ast.GeneratorExp():
                return self._iterator(node)
            case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
                return self.operated(operator, self.value(left), self.value(right))
            case ast.UnaryOp(ast.USub(), operand):
                return code.call("negated", self.value(operand))
            case ast.UnaryOp(ast.Not()) | ast.Compare():
                return code.call("boolean", self.test(node))
            case ast.BoolOp(operator, operands):
                return self._first_that_settles(operands, isinstance(operator, ast.Or))
            case ast.IfExp(test, then, otherwise):
                result, after = code.temporary(), code.label()
                with self.when(self.test(test)):
                    code.store(result, self.value(then))
                    code.jump(after)
                with self.perhaps():
                    code.store(result, self.value(otherwise))
                code.place(after)
                return code.load(result)
            case ast.Subscript(whole, ast.Slice(lower, upper, step)):
                sequence = self.value(whole)
                ends = [self.value(each) if each else v.NONE for each in (lower, upper, step)]
                return code.call("sliced", sequence, *ends)
            case ast.Subscript(whole, index):
                return code.call("item", self.value(whole), self.value(index))
            case ast.Attribute(whole, name):
                return self.attribute(self.value(whole), name)
            case ast.Call() if isinstance(same := self.as_generator(node), ast.GeneratorExp):
                return self._iterator(same)
            case ast.Call():
                return self.call(node)
            case ast.Lambda() if not free_names(node) & self.variables.keys():
                return self.constant(self.in_python([ast.Return(node)], [])())
            case ast.Lambda():
                raise not_compiled(node, "Pass the values that it reads, and not a function")
            case ast.Yield() | ast.YieldFrom():
                raise not_compiled(node, "Yield on a line of its own, and use no value from it")
        return self.asked(node)

    def operated(self, operator: ast.operator, left: Word, right: Word) -> Word:
        question = OPERATORS[type(operator)]
        if isinstance(operator, IN_LINE):
            return self.code.call(question.name.lower(), left, right)
        return self.code.call("operate", question.value, left, right)

    def attribute(self, owner: Word, name: str) -> Word:
        def field() -> Word:
            return self.code.call("attribute", self.field_cache(), owner, self.constant(name))

        return self.dispatched(owner, name, None, field)

    def test(self, node: ast.expr) -> Word:
        code = self.code
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return code.compare("eq", self.test(operand), 0)
            case ast.BoolOp(operator, [first, *others]):
                result, after = code.temporary(self.test(first)), code.label()
                with self.perhaps():
                    for operand in others:
                        code.jump_if(code.load(result), after, holds=isinstance(operator, ast.Or))
                        code.store(result, self.test(operand))
                code.place(after)
                return code.load(result)
            case ast.Compare(left, [ast.In() | ast.NotIn() as relation], [items]):
                found = self._contains(self.value(left), items)
                return found if isinstance(relation, ast.In) else code.compare("eq", found, 0)
            case ast.Compare(left, relations, operands):
                return self._chain(relations, [left, *operands])
        return code.call("truth", self.value(node))

    def _chain(self, relations: list[ast.cmpop], operands: list[ast.expr]) -> Word:
        code, left = self.code, self.value(operands[0])
        result, after = code.temporary(1), code.label()
        with self.perhaps():
            for relation, operand in zip(relations, operands[1:], strict=True):
                code.jump_if(code.load(result), after, holds=False)
                right = self.value(operand)
                code.store(result, self._holds(relation, left, right))
                left = right
        code.place(after)
        return code.load(result)

    def _holds(self, relation: ast.cmpop, left: Word, right: Word) -> Word:
        code = self.code
        match relation:
            case ast.Lt() | ast.LtE():
                return code.call("less", left, right, int(isinstance(relation, ast.LtE)))
            case ast.Gt() | ast.GtE():
                return code.call("less", right, left, int(isinstance(relation, ast.GtE)))
            case ast.Eq() | ast.NotEq():
                found = code.call("equal", left, right)
            case ast.In() | ast.NotIn():
                found = code.call("contains", right, left)
            case _ if right in (v.NONE, v.TRUE, v.FALSE):
                found = code.compare("eq", left, right)
            case _:
                found = code.call("identical", left, right)
        is_negated = isinstance(relation, ast.NotEq | ast.NotIn | ast.IsNot)
        return code.compare("eq", found, 0) if is_negated else found

    def _contains(self, wanted: Word, items: ast.expr) -> Word:
        code = self.code
        match items:
            case ast.Call(callee, [_] | [_, _] as ends) if self.known(callee) is range:
                if self.is_unmade(items):
                    given: list[Word] = [0, *(code.call("whole", self.value(end)) for end in ends)]
                    return code.call("is_in_range", wanted, *given[-2:])
            case ast.Set(parts):
                items = ast.Tuple(parts)
        return code.call("contains", self.made(items), wanted)

    def _first_that_settles(self, operands: list[ast.expr], truth: bool) -> Word:
        code = self.code
        result, after = code.temporary(self.value(operands[0])), code.label()
        with self.perhaps():
            for operand in operands[1:]:
                code.jump_if(code.call("truth", code.load(result)), after, holds=truth)
                code.store(result, self.value(operand))
        code.place(after)
        return code.load(result)

    def _display(self, parts: list[ast.expr], kind: int) -> Word:
        if not any(isinstance(part, ast.Starred) for part in parts):
            return self.container(kind, [*map(self.value, parts)])
        found = self.code.call("empty", kind)
        for part in parts:
            if isinstance(part, ast.Starred):
                self.push_each(found, part.value)
            else:
                self.code.call("push", found, self.value(part))
        return found

    def _dict(self, keys: list[ast.expr | None], values: list[ast.expr]) -> Word:
        code = self.code
        # Literal keys that all differ need no looking up. The set takes 1, 1.0 and True for one.
        literals = {key.value for key in keys if isinstance(key, ast.Constant)}
        if keys and len(literals) == len(keys):
            pairs = zip(keys, values, strict=True)
            return self.container(v.DICT, [self.value(e) for pair in pairs for e in pair if e])
        found = code.call("empty", v.DICT)
        for key, value in zip(keys, values, strict=True):
            if key:
                code.call("set_item", found, self.value(key), self.value(value))
            else:
                code.call("method_update_1", found, code.call("mapping_of", self.value(value)))
        return found

    def _dict_comprehension(self, pair: ast.Tuple, loops: list[ast.comprehension]) -> Word:
        found = self.code.call("empty", v.DICT)

        def add(item: Item) -> None:
            assert isinstance(item, tuple)
            self.code.call("set_item", found, *map(self.whole, item))

        self.comprehension(loops, pair, add)
        return found

    def _iterator(self, node: ast.GeneratorExp) -> Word:
        """It is run at once, where Python would wait. So what it reads must not change later."""
        if name := self.changes_later(self.variables_of(read_late(node))):
            raise not_compiled(node, f"Put it in square brackets, since {name} may change")
        for name in sorted(free_names(node) & self.variables.keys()):
            self.code.call("freeze", self.load(name))
        return self.collected(node, v.ITERATOR)
