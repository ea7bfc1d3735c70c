"""Writes one function as LLVM's text. Every value is a 64-bit word, and any but 0 is true."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

#: The name of a value in LLVM, or a number.
Word = str | int


def head_of(name: str, parameters: int) -> str:
    """Every function takes the workspace first."""
    listed = "".join(f", i64 %p{index}" for index in range(parameters))
    return f'i64 @"{name}"(ptr %work{listed})'


class Assembler:
    def __init__(self, name: str, parameters: int) -> None:
        self.name, self.parameters = name, [f"%p{index}" for index in range(parameters)]
        #: The names of the functions that it calls.
        self.callees: set[str] = set()
        self._variables: dict[str, str] = {}
        self._declared: list[str] = []
        self._lines: list[str] = []
        self._numbers = count()

    def text(self, linkage: str = "internal", attributes: str = "") -> str:
        head = f"define {linkage} {head_of(self.name, len(self.parameters))} nounwind {attributes}"
        return "\n".join([f"{head} {{", *self._declared, *self._lines, "unreachable", "}"])

    def compute(self, instruction: str) -> str:
        self._lines.append(f"{(name := f'%t{next(self._numbers)}')} = {instruction}")
        return name

    def binary(self, operation: str, left: Word, right: Word) -> str:
        return self.compute(f"{operation} i64 {left}, {right}")

    def compare(self, relation: str, left: Word, right: Word) -> str:
        return self.compute(f"zext i1 {self.binary(f'icmp {relation}', left, right)} to i64")

    def call(self, name: str, *arguments: Word, is_rare: bool = False) -> str:
        self.callees.add(name)
        listed = "".join(f", i64 {each}" for each in arguments)
        return self.compute(f'call i64 @"{name}"(ptr %work{listed}){" cold" if is_rare else ""}')

    # The workspace

    def read(self, offset: Word) -> str:
        return self.compute(f"load i64, ptr {self._pointer(offset)}")

    def write(self, offset: Word, word: Word) -> None:
        self._lines.append(f"store i64 {word}, ptr {self._pointer(offset)}")

    def _pointer(self, offset: Word) -> str:
        return self.compute(f"getelementptr inbounds i64, ptr %work, i64 {offset}")

    # Variables

    def declare(self, name: str, initial: Word = 0) -> str:
        """The variable has that value when the function begins."""
        if name not in self._variables:
            pointer = self._variables[name] = f"%v{len(self._variables)}"
            self._declared += [f"{pointer} = alloca i64", f"store i64 {initial}, ptr {pointer}"]
        return self._variables[name]

    def temporary(self, initial: Word = 0) -> str:
        """A new variable, which is given that value here."""
        self.store(name := f".{next(self._numbers)}", initial)
        return name

    def load(self, name: str) -> str:
        return self.compute(f"load i64, ptr {self.declare(name)}")

    def store(self, name: str, word: Word) -> None:
        self._lines.append(f"store i64 {word}, ptr {self.declare(name)}")

    # Control

    def label(self) -> str:
        return f"b{next(self._numbers)}"

    def place(self, label: str) -> None:
        """The code before the label runs on into it."""
        self._lines += [f"br label %{label}", f"{label}:"]

    def jump(self, label: str) -> None:
        self._lines += [f"br label %{label}", f"{self.label()}:"]

    def jump_if(self, condition: Word, label: str, holds: bool = True) -> None:
        flag, onward = self.binary(f"icmp {'ne' if holds else 'eq'}", condition, 0), self.label()
        self._lines += [f"br i1 {flag}, label %{label}, label %{onward}", f"{onward}:"]

    def leave(self, word: Word) -> None:
        self._lines += [f"ret i64 {word}", f"{self.label()}:"]

    @contextmanager
    def when(self, condition: Word) -> Iterator[None]:
        self.jump_if(condition, after := self.label(), holds=False)
        yield
        self.place(after)


def entry_text(name: str, body: str) -> str:
    """A function that the engine can call, as it does numba's. It gives the fault, or 0."""
    return (
        f'define i32 @"{name}"(ptr %result, ptr %exception, ptr %work) nounwind {{\n'
        f'%body = ptrtoint ptr @"{body}" to i64\n'
        '%fault = call i64 @"guarded"(ptr %work, i64 %body)\n'
        "%status = trunc i64 %fault to i32\nret i32 %status\n}"
    )


def raw_text(name: str, parameters: int, lines: Sequence[str], linkage: str, more: str) -> str:
    head = f"define {linkage} {head_of(name, parameters)} nounwind {more}"
    return "\n".join([f"{head} {{", *lines, "}"])
