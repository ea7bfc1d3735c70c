"""Random expressions and awkward statements, each run by Python and as dynamic code alone."""

import re
import textwrap
from collections import Counter
from itertools import product
from random import Random

import pytest

from choosing import written
from ludochain.compiler import workspace as w
from ludochain.compiler.dynamic import layout
from ludochain.compiler.dynamic.translation import DynamicTranslation
from ludochain.engine import comparison
from ludochain.engine.dynamic_program import DynamicProgram
from ludochain.games.kinds import computation_of
from ludochain.games.loading import load

HEAD = """
import enum, heapq, math
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from itertools import accumulate, chain, combinations, count, cycle, groupby, product
from operator import itemgetter
from typing import NamedTuple
from ludochain import Bag, draws, rolls, subsets, totals

ROW = 3, -1, 4, 1, -5
LONG = tuple(range(-40, 40))
WIDE = LONG[:60]
RAGGED = [(1,), None, (2, 7), "ab", 0.5]
SQUARES = {n: n * n for n in range(-9, 30)} | {(1, 2): [3], "x": 0}
HALVES = {Fraction(n, 2): n for n in range(20)}
GRID = [[0, 1], [2, 3]]

class Suit(enum.Enum):
    RED = 1
    BLACK = 2

class Rank(enum.IntEnum):
    ACE = 1
    TWO = 2

class Pair(NamedTuple):
    x: int
    y: int = 7
    def moved(self, by=1):
        return Pair(self.x + by, self.y)

@dataclass(frozen=True, order=True)
class Spot:
    x: int
    y: int = 0
    @property
    def size(self):
        return self.x + self.y
    def moved(self, by=2):
        return replace(self, y=by)

@dataclass(frozen=True)
class Clipped:
    x: int
    seen: frozenset = field(default_factory=frozenset)
    def __post_init__(self):
        object.__setattr__(self, "x", min(self.x, 3))

class Tally:
    n = 0

class nullcontext:
    __enter__ = __exit__ = lambda *_: None

def spread(first, second=5, *rest, last=0):
    return first, second, rest, last

def evens(items):
    for each in items:
        if each % 2 == 0:
            yield each
    yield from (8, 6)

@cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

def careful(a, b):
    try:
        return a // b
    except ZeroDivisionError:
        return None

def doubled(items):
    return [2 * each for each in items]

def take(items):
    for _ in range(1):
        return items.pop()

def same(items):
    for _ in range(1):
        return items

def padded(items):
    for _ in range(1):
        return items + (0,) * 4

def reused(items):
    for each in range(2):
        items.append(each)
        yield items

ACTIONS = {0: doubled, 1: sum, 2: evens}

def start():
    return 0, 0, 0
"""

#: N is a whole number, F any other number, B a truth value, S a tuple of whole numbers, L a list,
#: T a set, D a dict, G a bag, R a record, and X anything.
GRAMMAR = {
    "N": [
        *(f"(N {op} N)" for op in ("+", "-", "*", "//", "%", "&", "|", "^", ">>")),
        *("(N << N % 70)", "(N ** (N % 70))", "(N).bit_length()", "(N).bit_count()", "-N", "~N"),
        *("abs(N)", "min(N, N)", "max(N, N, N)", "(N if B else N)", "(N or N)", "(N and N)"),
        *("(B + B)", "(B & B)", "int(F)", "round(F)", "divmod(N, N)[1]", "S[N]", "L[N]", "len(S)"),
        *("len(T)", "len(D)", "len(G)", "sum(S)", "sum(T, N)", "max(S)", "max(D, key=D.get)"),
        *("min(S, key=lambda x: x % 3)", "max(S[N:], default=N)", "S.count(N)", "G.count(N)"),
        *("L.index(N)", "D[N]", "D.get(N, N)", "SQUARES[N]", "HALVES.get(N, 0)", "LONG[N]", "R.x"),
        *("Spot(N, N).size", "fibonacci(N % 90)", "math.gcd(N, N)", "next(iter(T), N)", "(c := N)"),
        *("next(x for x in S if x > N)", "reduce(lambda x, y: x - y + a, S)", "next(evens(S))"),
        *("[F, B, N, N].count(N)", "(N, N).count(B)", "{F: 1, B: 2, 'a': 3}.get(N, 0)"),
        *("{'a': N, 'b': N}['b']", "len({1: N, True: N, 1.0: N})", "{0: N, 2: N}[B]"),
        *("sum([N, B, N])", "sum((N, N) * 9, N)", "sum((N, N) * 5, N)"),
        "sum(k * v for k, v in D.items() if k < N)",
        "sum(p * x for p, x in enumerate(reversed(L), 1))",
        "sum(x - y for x, y in zip(S, range(9, N % 5, -2)))",
    ],
    "F": [
        *("(N / N)", "(F + N)", "(F - F)", "(F * F)", "(F // N)", "(F % F)", "abs(F)", "-F"),
        *("float(N)", "(F ** 2)", "Fraction(N, N)", "sum([F, F, N])", "max(F, N)", "(N ** -1)"),
    ],
    "B": [
        *("(N < N)", "(N == F)", "(N <= N < N)", "(F >= N)", "(not X)", "(B and B)", "(S < S)"),
        *("((S, N) <= (S, N))", "(((N, F), S) < ((N, B), S))", "([L, X] < [L, X])"),
        *("(N in [F, B, None])", "(B in (N, N))", "(N in LONG)"),
        *("(L >= L)", "(T <= T)", "(T < T)", "(T == T)", "(D == D)", "(G == G)", "(R == R)"),
        *(
            "(X == X)",
            "(X != X)",
            "(X is None)",
            "(X in RAGGED)",
            "(N in S)",
            "(F in T)",
            "(N in D)",
        ),
        *("(N not in G)", "(F in SQUARES)", "(F in range(-2, 5))", "(N in {0, 1})", "bool(X)"),
        *("any(x > N for x in S)", "all(L)", "isinstance(X, (int, Spot))", "(R == S)"),
        *(
            "(type(X) is tuple)",
            "(Rank.ACE in T)",
            "(Suit(1 + N % 2) is Suit.RED)",
            "T.isdisjoint(S)",
            "(str(N) in 'a-12')",
            "(len(str(N)) > 1)",
        ),
    ],
    "S": [
        *("tuple(sorted(S))", "tuple(L + L)", "tuple(L[N:N])", "S[B:N]"),
        *("(N, N)", "(S + S)", "S[1:]", "S[::-1]", "S[N:]", "S[:N]", "S[N:N:N]", "(S * (N % 3))"),
        *("(*S, N)", "(*T, *G)", "tuple(L)", "tuple(D)", "tuple(D.values())", "Pair(N)[:]"),
        *(
            "tuple(x + N for x in S if x)",
            "tuple(accumulate(S))",
            "tuple(evens(L))",
            "subsets(S)[-2]",
        ),
        *(
            "rolls(N % 3)[-1][1]",
            "tuple(map(abs, S))",
            "tuple(filter(None, S))",
            "LONG[N % 9 : 12]",
        ),
    ],
    "L": [
        *("[N, N]", "(L + L)", "L[N:]", "([N] * (N % 3))", "list(T)", "list(G)", "sorted(T)"),
        *("sorted(S, key=abs, reverse=B)", "sorted(LONG * 3)[: N % 4]", "[x for x in S if x != N]"),
        *(
            "[x * y for x in S for y in range(x % 3)]",
            "doubled(S)",
            "list(chain(S, L))",
            "L.copy()",
        ),
        *(
            "[k + len(list(g)) for k, g in groupby(S)]",
            "[a + b for a, b in combinations(S, 2)]",
            "GRID[N]",
        ),
    ],
    "T": [
        *(
            "{N, N}",
            "set(S)",
            "frozenset(L)",
            "{x % 11 for x in S}",
            "(T | T)",
            "(T & T)",
            "(T - T)",
        ),
        *("(T ^ T)", "T.union(S)", "T.difference(L)", "T.intersection(S)", "(D.keys() & T)"),
    ],
    "D": [
        *("{N: N, N: N}", "dict(zip(S, L))", "{x: x + N for x in S}", "{**D, N: N}", "(D | D)"),
        *("Counter(S)", "(Counter(S) - Counter(L))", "(Counter(L) + Counter(D))", "dict(D)"),
        "Counter(sum(r) for r in product(range(N % 4), repeat=2))",
    ],
    "G": ["Bag(S)", "(G + S)", "(G + G)", "(G - (N,))", "(S + G)", "draws(G)[-1][2]", "Bag(T)"],
    "R": [
        *("Pair(N, N)", "Spot(y=N, x=N)", "R.moved()", "R.moved(by=N)", "Pair(N)._replace(y=N)"),
        *("replace(Spot(N), x=N)", "replace(Clipped(N), x=N)", "Spot(*S[:2])", "max(R, R)"),
    ],
    "X": [
        *(
            "N",
            "F",
            "B",
            "S",
            "L",
            "T",
            "D",
            "G",
            "R",
            "RAGGED[N % 5]",
            "(X if B else X)",
            "[X, X]",
        ),
        *("f'{N}:{S!r:>9}'", "'ab'[N]", "('a' * (N % 3) + 'b').upper()", "{'b', 'a', str(N)}"),
        *("list({(N, 'a'), (N, 'b')})", "list({(N, N), (N,), F})", "sorted(['b', 'a', 'B'])"),
        *("list({((N, N), S), ((N,),), (), (S, ())})", "list({(N, 'a'), (N, N), 9} - {(N, 'a')})"),
        *("list({10, 9, 'a', N} - {'a'})", "list({10, 9, 'a'} & {9, 10, N, N})", "{F, N} | {N}"),
        *(
            "list(combinations(L, N % 11 - 1))",
            "list(combinations(S, B))",
            "list(combinations(T, 2))",
        ),
        *("list(combinations(LONG[N % 3 : 10], 7))", "next(combinations([L, X], 0))"),
        *("spread(*S)", "spread(N, last=X)", "careful(N, N)", "draws(G, N % 5)", "totals(2, S)"),
        *("Bag(('b', None, 'a', N)) - ('a',)", "Counter(S).most_common(2)", "list(zip(*GRID))"),
        *(
            "list(zip(S, L, strict=True))",
            "sorted(D.items(), key=itemgetter(1))",
            "sorted([T, T, T])",
        ),
        *(
            "[ACTIONS[N % 2](S)]",
            "list(ACTIONS[2](S))",
            "Suit(N).name",
            "{F, N, B}",
            "{F: 1, N: 2}",
        ),
    ],
}
LEAVES = {
    "N": ["a", "b", "b", "2", "(-3)"],
    "F": ["0.5", "(a / 4)", "Fraction(b, 2)"],
    "B": ["(a > b)"],
    "S": ["ROW", "(a, b, 1)", "(b, b, 12, 2)"],
    "L": ["[b, 2, a]"],
    "T": ["{b, 9, 1}", "frozenset((a, 2, 16))"],
    "D": ["{2: a, b: 1}"],
    "G": ["Bag((b, 2, 2, a, 2))"],
    "R": ["Pair(a, b)", "Spot(b)"],
    "X": ["None", "b", "''", "(a, b)", "Spot(a)"],
}
INPUTS = [*product([0, 1, -2, 7, 2**31, 2**60 - 1, -(2**60), 2**70], [0, 1, -1, 2, 4])]


def expanded(random, form, depth):
    def part(kind):
        if (left := random.randint(0, depth)) == 0:
            return random.choice(LEAVES[kind])
        return expanded(random, random.choice(GRAMMAR[kind]), left - 1)

    return re.sub(r"(?<!['\w])([NFBSLTDGRX])(?!['\w])", lambda found: part(found[1]), form)


class Both:
    """Rules whose state picks a function of `a` and `b`. Its result, as text, is the one label."""

    def __init__(self, bodies):
        functions = [
            f"def case{n}(a, b):\n{textwrap.indent(textwrap.dedent(body), '    ')}\n"
            for n, body in enumerate(bodies)
        ]
        cases = [
            f"    if case == {n}:\n        yield Choice(repr(case{n}(a, b))), Win()\n"
            for n in range(len(bodies))
        ]
        step = "def step(state):\n    case, a, b = state\n"
        source = "".join([HEAD, *functions, step, *cases])
        self.rules = computation_of(load(written(source))).as_rules()
        self.program = DynamicProgram(DynamicTranslation(self.rules, {}))

    def in_python(self, *state):
        try:
            [(choice, _)] = self.rules.script.step(state)
        except Exception:
            return w.Fault.ERROR
        return choice.label

    def compiled(self, *state):
        work, [row] = self.program.work, self.program.state_rows([state])
        work[w.ROWS : w.ROWS + len(row)] = row
        if status := comparison._run(work, self.program.entries, w.ROWS, 0):
            return w.Fault(status % w.FAULTS)
        return self.program.label(self.program.row(work[w.OUTCOMES + w.LABEL]))


#: The first has every form once. The others nest them.
BATCHES = [0, *(pytest.param(batch, marks=pytest.mark.slow) for batch in range(1, 4))]


@pytest.mark.parametrize("batch", BATCHES)
def test_an_expression_gives_pythons_result_or_pythons_error(batch):
    random, seen = Random(batch), Counter()
    forms = [form for forms in GRAMMAR.values() for form in forms]
    expressions = [expanded(random, form, min(batch, 2)) for form in forms]
    both = Both([f"return {each}" for each in expressions])
    for (case, text), (a, b) in product(enumerate(expressions), INPUTS):
        found = both.compiled(case, a, b)
        if found is w.Fault.OVERFLOW:  # A float is compared with a number that no float can hold.
            assert abs(a) > 2**30 or "**" in text or "<<" in text or "fib" in text, (text, a, b)
            continue
        assert found == both.in_python(case, a, b), (text, a, b)
        seen[case] += found is not w.Fault.ERROR
    assert sum(map(bool, seen.values())) > 0.8 * len(expressions)


STATEMENTS = [
    "x = [a]; y = x; y.append(b); x += (1, 2); x[0] -= 1; return x, y, x is y",
    "x = (a, b); y = list(x + ()); z = list(x[:]); y[0] = z[1] = 5; return x, y, z",
    "x = list(Pair(a) * 1); y = list(LONG[b:3] + ROW); x.append(1); y.pop(); return x, y, ROW",
    "s = {10, 9, 'a', b}; s.discard('a'); return list(s), sorted(s)",
    "x = [[a], [b], 3]; c = combinations(x, 2); x.pop(); p = list(c); p[0][0].pop(); return p, x",
    "x = doubled(((a, 1), (b,))); x[0] = x.pop() + x[0]; return x, doubled(((a, 1), (b,)))",
    "x = [[0] * 2] * 2; x[0][1] = a; return x",
    "x = [list(row) for row in GRID]; x[b % 2].insert(a, 9); return x, GRID",
    "x = [1, 2, 3]\nfor i, n in enumerate(x):\n    x[-1 - i] = n + b\nreturn x",
    "x = [b]\nfor n in x:\n    if n < 4: x.append(n + 1)\nreturn x",
    "x = [1, 2, 3]\nfor n in reversed(x):\n    x[0] += n\nreturn x",
    "x = []\nfor n in (n for n in range(9) if n > len(x) + b):\n    x += [n, n]\nreturn x",
    "d = {1: 1, 2: 2}\nfor k, n in d.items():\n    d[2] += n\nreturn d",
    "x = [a, b, 2]; return take(x), take(x), x, x.pop(0), x",
    "x = doubled((1, b)); x.append(a); return x, doubled((1, b))",
    "x = [b]; same(x).append(1); same(x).append(1); return x",
    "x = [3, a, b]; x.sort(key=lambda n: -n); x.reverse(); x.remove(3); del x[0]; return x",
    "x = list(range(6)); x[1:b] = [a]; del x[::2]; x.extend(n for n in (1, b)); return x",
    "x = []\nfor n in (3, a, b): heapq.heappush(x, n)\nreturn heapq.heappop(x), x",
    "s = {a}; t = s; s.add(b); s |= {9}; s -= {1}; s.discard(2); s.update([4]); return t, s.pop()",
    "d = dict(x=a); d[b] = d.pop('x'); d.setdefault(2, []); d.update({0: 0}); del d[0]; return d",
    "c = Counter('aab'); c[b] += 2; c.subtract('ab'); c.update([a]); c -= Counter([1]); return c",
    "d = defaultdict(list); d[a].append(1); d[b].append(2); return d, defaultdict(int)[a]",
    "d = defaultdict(Fraction); d[a] += 1; return dict(d)",
    "d = defaultdict(lambda: [7]); d[a].append(b); return d[a], d[b], len(d)",
    "d = OrderedDict(x=a); d[b] = 1; d.move_to_end('x'); return d, d.popitem()",
    "x, n = [1], 0\ntry: x.remove(b); n += 1\nexcept ValueError: n -= 1\nreturn x, n",
    "q = deque([a, b]); q.rotate(1); q.append(3); return q.popleft(), q[0], list(q), len(q)",
    "first, *middle, last = range(b); (p, q), r = 'xy', middle; return first, r, last, p, q",
    "a, b = b, a; x = y = [a]; x[0], y[0] = 1, b; return x",
    "if b: late = 1\nreturn late",
    "x = a; found = [x for x in range(3)]; return x, found",
    "n = 0\nwhile (n := n + 1) < 5:\n    if n == b: break\n    continue\nelse: n = -n\nreturn n",
    "for n in range(b):\n    if n == 2: break\nelse:\n    n = None\nreturn n",
    "x = [[a], [b]]; y = list(zip(*x)); p, q = (r[0] for r in x); x[0].append(p); return x, y, q",
    "x = {1}; x.update(n + b for n in list(x)); x.add(max(*x, 0)); return x",
    "for n in count(b, 2):\n    if n > 5: return n",
    "return [n for n, _ in zip(cycle((a, b)), ROW)]",
    "tally = Tally(); tally.n += b; return tally.n",
    "def inner(): return outer()\ndef outer():\n    with nullcontext(): return b\nreturn inner()",
    "it = iter((a, b, 3)); return next(it), list(it)",
    "rest = (n for n in (a, b) if n); return sum(rest)",
    "def plus(n, by=1): return n + by + b\nb += 1; f = lambda n: plus(plus(n)); return f(a)",
    "def count(n): return 1 + count(n - 1) if n > b else 0\nreturn count(6)",
    "x = []\ndef add(n):\n    for _ in range(2): x.append(n)\nadd(1); add(1); return x",
    "from math import comb\nassert b != 2\nif b < 0: raise ValueError\nreturn comb(6, b)",
    "n = 0\ndef bump():\n    nonlocal n\n    n += b\nbump(); return n",
    """
    match [None, "done", (a,), [a, b, 3], Spot(a, 1), Pair(1, a), range(2), 2.0][(a + b) % 8]:
        case None | "done" as word: return word
        case Pair(1, y=n) if n: return "pair", n
        case Spot(x, 1): return "spot", x
        case (only,): return only
        case [first, *rest]: return first, rest
        case float(n): return n
    """,
]
#: A copy would not behave as Python's own object does here, so compiled code must stop.
STOPPING = {
    "GRID[0].append(a); return GRID[0].pop()": w.Fault.READ_ONLY,
    "x = [a]; both = zip(x, x); x[0] = 5; return list(both)": w.Fault.READ_ONLY,
    "x = [[1]]; y = reduce(max, x); x[0].append(2); return y": w.Fault.READ_ONLY,
    "x = [1]; late = (n for n in x); x.append(2); return list(late)": w.Fault.READ_ONLY,
    "return [len(each) for each in reused([])]": w.Fault.READ_ONLY,
    "d = {1: 1}; keys = d.keys(); d[2] = 2; return list(keys)": w.Fault.READ_ONLY,
    "it = iter((a, b, 3)); return any(it), list(it)": w.Fault.READ_TWICE,
    "x = (a, b); return x is (a, b)": w.Fault.IDENTITY,
    "return a * math.inf * 0": w.Fault.NOT_A_NUMBER,
    "GRID.reverse(); GRID.reverse(); return a": w.Fault.REFUSED,
}


@pytest.fixture(scope="module")
def statements():
    return Both([*STATEMENTS, *STOPPING])


@pytest.mark.parametrize("case", range(len(STATEMENTS)))
def test_statements_have_pythons_effects_each_time_that_they_are_run(statements, case):
    expected = [statements.in_python(case, a, b) for a, b in INPUTS]
    assert set(expected) != {w.Fault.ERROR}
    for _ in range(2):
        assert [statements.compiled(case, a, b) for a, b in INPUTS] == expected


@pytest.mark.parametrize(("case", "fault"), list(enumerate(STOPPING.values(), len(STATEMENTS))))
def test_compiled_code_stops_where_it_could_not_follow_python(case, fault, statements):
    assert statements.compiled(case, 1, 2) is fault


def test_a_helper_is_looked_up_only_while_that_saves_time():
    both = Both(
        ["return sum(same((a % 9, b)) == ROW for _ in range(9))", "return len(doubled(LONG))"]
    )
    work = both.program.work
    for case in 0, 1:
        work[layout.CREDIT : layout.FIELDS] = 0
        for a, b in INPUTS:
            assert both.compiled(case, a, b) == both.in_python(case, a, b)
        # Each is called with the same arguments nearly every time, and only one is slow to run.
        most_hit = work[layout.CREDIT : layout.COST].argmax()
        assert (work[layout.SAVING + most_hit] > 0) == (case == 1)


def test_a_helper_that_saves_no_time_is_still_looked_up_to_save_room():
    # The tuples of so many calls would fill a node's room, if each call made its own.
    both = Both(["return sum(len(padded(WIDE)) for _ in range(150_000))"])
    assert both.compiled(0, 0, 0) == "9600000"


def test_a_full_table_of_answers_takes_no_more_and_changes_no_result():
    both = Both(["return doubled((a, b)), math.gcd(a, b), Counter('ab' * b)"])
    both.program.work[layout.NEXT_KEPT] = end = layout.KEPT + layout.KEPT_SIZE // 2 - 600
    for a, b in 2 * INPUTS:
        assert both.compiled(0, a, b) == both.in_python(0, a, b)
    assert end < both.program.work[layout.NEXT_KEPT] <= end + 600
    assert both.program.work[layout.FILLED] < 3 * len(INPUTS)
