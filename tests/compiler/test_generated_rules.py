"""Random expressions, each run by Python and by the compiled code alone."""

import re
from collections import Counter
from itertools import product
from random import Random

import pytest

from choosing import written
from ludochain.compiler import workspace as w
from ludochain.compiler.translation import Translation
from ludochain.engine import comparison
from ludochain.engine.typed_program import TypedProgram
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load

TABLES = """
from math import comb
EVEN = range(0, 9, 2)
RUNS = [range(3, 3), range(-2, 5), range(4, -3, -1), range(7, 8), range(1, 9, 3)]
ROW = 3, -1, 4, 1, -5
RAGGED = [(1,), (), (2, 7), (-3, 0, 9)]
SPARSE = {0: 5, 7: -2, -3: 8, 2: 0}
PAIRS = {(0, 1): 3, (2, 2): 4, (-1, 0): 9}
WORDS = "red", "green", "blue"
"""

FUNCTIONS = """
def start():
    return 0, 0, 0

def step(state):
    case, a, b = state
"""

#: N is a whole number, F a float, B a truth value and S a tuple of whole numbers.
GRAMMAR = {
    "N": [
        *(f"(N {op} N)" for op in ("+", "-", "*", "//", "%", "&", "|", "^", ">>")),
        *("(N << N % 70)", "(N ** (N % 70))", "(N).bit_length()"),
        *("-N", "~N", "abs(N)", "min(N, N)", "max(N, N, N)", "(N if B else N)", "(N or N)"),
        *("(N and N)", "(B + B)", "int(F)", "divmod(N, N)[1]", "(N).bit_count()", "S[N]", "len(S)"),
        *("sum(S)", "max(S)", "min(S, key=lambda x: x % 3)", "S.count(N)", "S.index(N)"),
        *(
            "SPARSE[N]",
            "max(S[N:], default=N)",
            "min(S, default=SPARSE[a])",
            "comb(N % 9 - 1, N % 9)",
            "EVEN[N]",
            "SPARSE.get(N, N)",
            "PAIRS.get((N % 3, N), 0)",
            "PAIRS.get((a, b, 1)[: N % 4], 0)",
            "len(set(S))",
        ),
        "sum(k * v for k, v in SPARSE.items() if k < N)",
        "sum(p * x for p, x in enumerate(reversed(S), 1))",
        "sum(x - y for x, y in zip(S, range(N % 5, 9, 2)))",
    ],
    "F": ["(N / N)", "(F + N)", "(F * F)", "(F // N)", "(F % F)", "abs(F)", "float(N)", "(F ** 2)"],
    "B": [
        *("(N < N)", "(N == N)", "(N <= N < N)", "(F >= N)", "(not N)", "(B and B)", "(B ^ B)"),
        *("(S < S)", "(S == S)", "(N in S)", "(N not in SPARSE)", "bool(S)", "(N in range(-2, 5))"),
        *("(N in EVEN)", "(N in RUNS[N % 5])", "(B in RUNS[N % 5])"),
        *(
            "any(x > N for x in S)",
            "all(S)",
            "all(ROW[x] > 0 for x in range(N % 2, 9))",
            "(WORDS[N % 4] == 'blue')",
            "(list(S) == S)",
        ),
    ],
    "S": [
        *("(N, N)", "(S + S)", "S[1:]", "S[::-1]", "S[N:]", "S[:N]", "S[N:N:N]", "(S * (N % 3))"),
        *("RAGGED[N]", "(*S, N)", "tuple(sorted(S))", "tuple(sorted(S, key=abs, reverse=B))"),
        *("tuple(x + N for x in S if x)", "tuple(sorted(sorted(set(S)), reverse=B))"),
    ],
}
LEAVES = {
    "N": ["a", "b", "b", "2", "(-3)"],
    "F": ["0.5", "(a / 4)"],
    "B": ["(a > b)"],
    "S": ["ROW", "(a, b, 1)"],
}
INPUTS = [*product([0, 1, -2, 3, 7, 2**31, 2**62, -(2**63) + 1], [0, 1, -1, 2, 4, 64])]
#: The first has every form once. The others nest them.
BATCHES = [0, *(pytest.param(batch, marks=pytest.mark.slow) for batch in range(1, 6))]


def expression(random, kind, depth):
    if not depth:
        return random.choice(LEAVES[kind])
    form = random.choice(GRAMMAR[kind])
    return expanded(random, form, depth - 1)


def expanded(random, form, depth):
    parts = re.split(r"\b([NFBS])\b", form)
    return "".join(
        expression(random, p, random.randint(0, depth)) if p in GRAMMAR else p for p in parts
    )


def compiled_label(program, state):
    """The label of the state's one choice, or else the fault."""
    work, [row] = program.work, program.state_rows([state])
    work[w.ROWS : w.ROWS + len(row)] = row
    if status := comparison._run(work, program.entries, w.ROWS, 0):
        return w.Fault(status % w.FAULTS)
    return program.label(program.row(work[w.OUTCOMES + w.LABEL]))


@pytest.mark.parametrize("kind", GRAMMAR)
@pytest.mark.parametrize("batch", BATCHES)
def test_compiled_code_gives_pythons_result_or_stops(batch, kind):
    random, names, seen = Random(f"{batch} {kind}"), {}, Counter()
    expressions = [expanded(random, form, min(batch, 2)) for form in GRAMMAR[kind]]
    cases = "".join(
        f"    if case == {n}:\n        yield Choice({e}), Win()\n"
        for n, e in enumerate(expressions)
    )
    source = f"{TABLES}{FUNCTIONS}{cases}"
    program = TypedProgram(Translation(computation_of(load(written(source))).as_rules(), {}))
    exec(TABLES, names)
    for (case, text), (a, b) in product(enumerate(expressions), INPUTS):
        found = compiled_label(program, (case, a, b))
        if found is w.Fault.OVERFLOW:
            # Small numbers may get large only by powers and shifts.
            assert max(abs(a), abs(b)) > 7 or "**" in text or "<<" in text, (text, a, b)
            continue
        try:
            expected = eval(text, names | {"a": a, "b": b})
        except (ArithmeticError, LookupError, ValueError):
            assert found is w.Fault.ERROR, (text, a, b)
        else:
            assert (found, type(found)) == (expected, type(expected)), (text, a, b)
            seen[case] += 1
    assert len(seen) > 0.7 * len(expressions)
