"""Compiles the runtime, which is Python in which every value is a 64-bit word.

Its functions may use arithmetic that wraps round, comparisons, `if`, `while`, `for` over a `range`,
`memory[offset]`, whole constants and each other. numba could compile that too, but it is far slower
at it, and cannot compile functions that call each other in a circle.
"""

import ast
import inspect
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from ludochain.compiler.dynamic.assembler import Assembler, Word, head_of, raw_text

OPERATIONS = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.LShift: "shl", ast.RShift: "ashr"},
    **{ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"},
}
RELATIONS = {
    **{ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "slt"},
    **{ast.LtE: "sle", ast.Gt: "sgt", ast.GtE: "sge"},
}


class Lowered(NamedTuple):
    #: Its text, and that which a module needs in order to call it.
    definition: str
    for_callers: str
    #: The functions that the second of those calls.
    needs: set[str]


def lowered(module: ModuleType) -> Iterator[tuple[str, Lowered]]:
    """Each function of a module of the runtime, by its name."""
    for node in ast.parse(inspect.getsource(module)).body:
        function = getattr(module, node.name) if isinstance(node, ast.FunctionDef) else None
        if isinstance(node, ast.FunctionDef) and isinstance(function, FunctionType):
            yield node.name, _lowered(node, function)


def _lowered(node: ast.FunctionDef, function: FunctionType) -> Lowered:
    name, parameters = node.name, len(node.args.args)
    is_inlined = hasattr(function, "is_inlined")
    linkage, attributes = ("internal", "alwaysinline") if is_inlined else ("", "")
    never_returns = "noreturn cold" if name == "stop" else ""
    if lines := getattr(function, "llvm", None):
        text = raw_text(name, parameters, lines, linkage, attributes or f"noinline {never_returns}")
        callees = set[str]()
    else:
        code = _Lowering(node, function.__globals__).code
        text, callees = code.text(linkage, attributes or never_returns), code.callees
    if is_inlined:
        return Lowered(text, text, callees)
    return Lowered(text, f"declare {head_of(name, parameters)} nounwind {never_returns}", set())


class _Lowering:
    def __init__(self, node: ast.FunctionDef, names: dict[str, Any]) -> None:
        self.names, self.code = names, Assembler(node.name, len(node.args.args))
        self.locals = {each.arg for each in node.args.args}
        #: For each loop that is open, where `continue` and `break` go.
        self.loops: list[tuple[str, str]] = []
        for argument, word in zip(node.args.args, self.code.parameters, strict=True):
            self.code.store(argument.arg, word)
        self.statements(node.body)
        self.code.leave(0)

    def statements(self, nodes: list[ast.stmt]) -> None:
        code = self.code
        for node in nodes:
            match node:
                case ast.Expr(ast.Constant()):
                    pass
                case ast.Expr(value):
                    self.word(value)
                case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                    for target, word in zip(targets, [*map(self.word, values)], strict=True):
                        self.assign(target, word)
                case ast.Assign([target], value):
                    self.assign(target, self.word(value))
                case ast.AugAssign(target, operator, value):
                    self.assign(target, self.word(ast.BinOp(target, operator, value)))
                case ast.Return(value):
                    code.leave(self.word(value) if value else 0)
                case ast.If(test, then, otherwise):
                    after = code.label()
                    with code.when(self.word(test)):
                        self.statements(then)
                        code.jump(after)
                    self.statements(otherwise)
                    code.place(after)
                case ast.While(test, body, []):
                    code.place(top := code.label())
                    code.jump_if(self.word(test), after := code.label(), holds=False)
                    self.loop(body, top, after)
                case ast.For(target, ast.Call(ast.Name("range"), ends), body, []):
                    self.count(target, [*map(self.word, ends)], body)
                case ast.Continue() | ast.Break():
                    code.jump(self.loops[-1][isinstance(node, ast.Break)])
                case _:
                    raise SyntaxError(f"the runtime cannot have {ast.unparse(node)}")

    def count(self, target: ast.expr, ends: list[Word], body: list[ast.stmt]) -> None:
        """A loop over a range, whose step is positive."""
        code, (first, end, *step) = self.code, ends if ends[1:] else [0, *ends]
        counter, top, after = code.temporary(first), code.label(), code.label()
        code.place(top)
        code.jump_if(code.compare("sge", now := code.load(counter), end), after)
        code.store(counter, code.binary("add", now, step[0] if step else 1))
        self.assign(target, now)
        self.loop(body, top, after)

    def loop(self, body: list[ast.stmt], top: str, after: str) -> None:
        self.loops.append((top, after))
        self.statements(body)
        self.loops.pop()
        self.code.jump(top)
        self.code.place(after)

    def assign(self, target: ast.expr, word: Word) -> None:
        if isinstance(target, ast.Subscript):
            self.code.write(self.word(target.slice), word)
        else:
            assert isinstance(target, ast.Name)
            self.locals.add(target.id)
            self.code.store(target.id, word)

    def word(self, node: ast.expr) -> Word:
        code = self.code
        match node:
            case ast.Constant(int(value)):
                return int(value)
            case ast.Name(name):
                return code.load(name) if name in self.locals else int(self.names[name])
            case ast.Attribute():
                return int(eval(ast.unparse(node), self.names))
            case ast.Subscript(ast.Name("memory"), offset):
                return code.read(self.word(offset))
            case ast.BinOp(left, operator, right):
                return code.binary(OPERATIONS[type(operator)], self.word(left), self.word(right))
            case ast.UnaryOp(ast.Not(), operand):
                return code.compare("eq", self.word(operand), 0)
            case ast.UnaryOp(ast.USub(), operand):
                return code.binary("sub", 0, self.word(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return code.binary("xor", -1, self.word(operand))
            case ast.Compare(left, [relation], [right]):
                return code.compare(RELATIONS[type(relation)], self.word(left), self.word(right))
            case ast.Compare(left, [first, second], [middle, right]):
                both = ast.Compare(left, [first], [middle]), ast.Compare(middle, [second], [right])
                return self.word(ast.BoolOp(ast.And(), list(both)))
            case ast.BoolOp(operator, operands):
                found, after = code.temporary(), code.label()
                for operand in operands:
                    code.store(found, word := self.word(operand))
                    code.jump_if(word, after, holds=isinstance(operator, ast.Or))
                code.place(after)
                return code.load(found)
            case ast.IfExp(test, then, otherwise):
                found, after = code.temporary(), code.label()
                with code.when(self.word(test)):
                    code.store(found, self.word(then))
                    code.jump(after)
                code.store(found, self.word(otherwise))
                code.place(after)
                return code.load(found)
            case ast.Call(ast.Name("min" | "max" as which), [left, right]):
                both_words = f"i64 {self.word(left)}, i64 {self.word(right)}"
                return code.compute(f"call i64 @llvm.s{which}.i64({both_words})")
            case ast.Call(ast.Name(name), arguments, []):
                callee, given = self.names[name], map(self.word, arguments)
                return code.call(callee.__name__, *given, is_rare=hasattr(callee, "is_fallback"))
        raise SyntaxError(f"the runtime cannot have {ast.unparse(node)}")
