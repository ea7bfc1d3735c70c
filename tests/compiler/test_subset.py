"""What is compiled, and what is said of the rest."""

import re
import textwrap

import pandas as pd
import pytest

import ludochain
from choosing import written
from ludochain import LudochainError
from ludochain.cli import main
from ludochain.engine import answering, choice


def rules(body, before="", start="0", **keys):
    """The body's first line is line 6, if nothing comes before."""
    body = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    return written(
        f"\ndef start():\n    return {start}\n\ndef step(n):\n{body}\n{textwrap.dedent(before)}",
        **keys,
    )


def engine_notes(results):
    return results.notes.query("topic == 'engine'").note.tolist()


#: Each has something that typed code cannot hold.
ORDINARY = [
    "found = []\nfound.append(1)\nyield found[0], Win()",
    "yield Fraction(1, 2), Win()\nyield Fraction(1, 3), Draw(), {'x': Fraction(1, 4)}",
    "end = Win()\noutcome = 1, end, f'n{n}'\nyield outcome",
    "yield from [(1, Win()), (2, End())]",
    "if n == 0:\n    yield 1, (1, 2)\n    yield 1, 0.5\n    yield 1, 'over'\n    yield 1, None",
    "if n == 0:\n    yield 1, True\n    yield 1, 1.0\n    yield 1, Fraction(1)\n    yield 1, '1'",
    "if n == 0 or len(n) < 9:\n    yield 1, (*(n or ()), 1)",
    "if n < 70:\n    yield 1, n + 1, {'digits': 2**n % 7}",
    "def rest(k):\n    yield Choice(k), Win()\n    yield Choice(True), End()\nyield 1, rest(n + 2)",
]


@pytest.mark.parametrize("body", ORDINARY)
def test_ordinary_python_is_compiled_and_gives_pythons_tables(body):
    ours, pythons = (ludochain.analyse(rules(body, engine=e)) for e in ("compiled", "python"))
    assert engine_notes(ours) == ["The rules were compiled, and listed in machine code."]
    for table in "summary", "by_state", "by_event", "by_transition":
        pd.testing.assert_frame_equal(getattr(ours, table), getattr(pythons, table))


#: In each, an iterator reads k after k has changed, which compiled code must not do before.
READ_LATE = [
    "k = 1; late = (k * i for i in range(3)); k = 2; total = sum(late)",
    "for k in 1, 2:\n    if k == 1:\n        late = (k * i for i in range(3))\ntotal = sum(late)",
    "def make():\n    return (k * i for i in range(3))\nk = 1\nlate = make()\nk = 2\n"
    "total = sum(late)",
    "def make():\n    yield 3 * k\nk = 1\nlate = make()\nk = 2\ntotal = sum(late)",
    "k = 1\nlate = chain(k * i for i in range(3))\nk = 2\ntotal = sum(late)",
    "k, total = 1, 0\nfor i in takewhile(lambda i: i < k, range(4)):\n    k, total = 4, total + i",
]


@pytest.mark.parametrize("body", READ_LATE)
def test_an_iterator_whose_variable_changes_is_left_to_python(body):
    game = rules(f"{body}\nyield 1, Win(), {{'total': total}}", "from itertools import *")
    assert ludochain.analyse(game)["mean_count"]["total"] == 6
    with pytest.raises(LudochainError, match=r"k(, which)? may change"):
        ludochain.analyse(game, engine="compiled")


def test_an_iterator_that_is_used_up_before_its_variable_changes_is_compiled():
    body = """
    for k in 1, 2:
        def rest():
            yield 1, Win(), {"total": k * i}
        for i in chain.from_iterable((k, j) for j in (3,)):
            yield 1, rest()
    """
    game = rules(body, "from itertools import chain", engine="compiled")
    assert ludochain.analyse(game)["mean_count"]["total"] == (1 + 3 + 4 + 6) / 4


HELPERS = """
import time
CALLS, COUNT = [], 0
def counted():
    global COUNT
    COUNT += 1
class Box:
    pass
"""
#: For each body: the line and the words of its obstacle.
OBSTACLES = {
    "try:\n    yield 1, Win()\nexcept KeyError:\n    pass": (6, "Yield after it"),
    "print(n, end='')\nyield 1, Win()": (6, "print is not compiled"),
    "yield 1 + (time.time() < 0), Win()": (6, "time is not known to depend on its arguments"),
    "counted()\nyield 1, Win()": (13, "COUNT is changed outside its function"),
    "box = Box()\nbox.n = 1\nyield box.n, Win()": (6, "Make Box a frozen dataclass"),
    "late = (n for _ in 'a')\nn = 1\nyield sum(late), Win()": (6, "since n may change"),
}
#: These are met only when the compiled rules run.
FAULTS = {
    "CALLS.append(n)\nyield 1, Win()": (6, "something else holds too"),
    "CALLS.__iadd__([n])\nyield 1, Win()": (6, "changes a value from outside"),
    "yield 1 + ([Box][0]() is None), Win()": (6, "a Box can change"),
    "yield 2**60, Win()": (6, "a number is too large"),
}


@pytest.mark.parametrize(("body", "told"), OBSTACLES.items())
def test_other_rules_run_in_python_with_a_note_that_names_the_line(body, told):
    found = ludochain.analyse(rules(body, HELPERS))
    [note] = engine_notes(found)
    assert re.search(
        f"in Python, and cannot be compiled. source, line {told[0]}: .*{told[1]}", note
    )
    assert found["states"] >= 1


@pytest.mark.parametrize(("body", "told"), (OBSTACLES | FAULTS).items())
def test_engine_compiled_refuses_them(body, told):
    with pytest.raises(
        LudochainError, match=f"cannot be compiled. source, line {told[0]}\\b.*{told[1]}"
    ):
        ludochain.analyse(rules(body, HELPERS, engine="compiled"))


def test_rules_that_will_be_slow_say_so_before_they_finish(monkeypatch, capsys):
    monkeypatch.setattr(choice, "WORTH_COMPILING", 100)
    with pytest.raises(LudochainError, match="at state 500"):
        ludochain.analyse(rules("print(end='')\nyield 1 // (n < 500), n + 1"))
    assert "in Python, which is slow. source, line 6: print" in capsys.readouterr().err


def test_the_note_names_a_line_that_often_needs_python(monkeypatch):
    monkeypatch.setattr(answering, "MANY_QUESTIONS", 50)
    body = "often = len(str(n % 2))\nseldom = len(str(n))\nif n < 99:\n    yield often, n + seldom"
    [note] = engine_notes(ludochain.analyse(rules(body, engine="compiled")))
    assert re.findall(r"line (\d+): Python ran a part of this line for over 50", note) == ["7"]


def test_rules_go_back_to_python_if_it_is_asked_more_than_once_for_each_outcome(monkeypatch):
    monkeypatch.setattr(choice, "WORTH_COMPILING", 100)
    monkeypatch.setattr(answering, "TRIAL_ANSWERS", 50)
    body = "if n < 99:\n    yield 1, int(str(n)) + int(str(-n)[:0] or 1)"
    found = ludochain.analyse(rules(body))
    assert re.search("listed in Python.* line 7.* seldom repeat", engine_notes(found)[0])
    assert found["mean_length"] == 99


def test_a_helper_that_compiled_code_cannot_follow_is_left_to_python():
    helper = """
    from collections import deque
    def last_two(n):
        kept = deque(maxlen=2)
        kept.extend(range(n + 2))
        return sum(kept)
    """
    game = rules("if n < 3:\n    yield 1, n + 1, {'x': last_two(n)}", helper, engine="compiled")
    assert ludochain.analyse(game)["mean_count"]["x"] == 1 + 3 + 5


def test_a_named_tuple_may_replace_a_tuples_method():
    pair = "import typing\nclass P(typing.NamedTuple):\n    a: int\n    count = lambda p, x: 7"
    game = rules("yield P(1).count(1), Win()\nyield 1, Draw()", pair, engine="compiled")
    assert ludochain.analyse(game)["draw_probability"] == pytest.approx(1 / 8)


def test_values_that_are_sometimes_none_or_sometimes_whole_are_compiled():
    body = """
    if n > 0:
        to = JUMPS.get(int(n))
        event = "jump" if to else None
        yield 1, max(0, n - 1.5) if to is None else to + 0.0, event
    """
    found = ludochain.analyse(rules(body, "JUMPS = {4: 2}", start="5.5", engine="compiled"))
    assert (found["mean_length"], found["mean_count"]["jump"]) == (4, 1)


def test_check_lists_every_obstacle_at_once(tmp_path, monkeypatch, capsys):
    def checked(body):
        (tmp_path / "rules.py").write_text(rules(body, HELPERS)["source"])
        main(["check", "game.yaml"])
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.yaml").write_text("kind: python\nfile: rules.py\n")
    assert "can be compiled" in checked("if n == 0:\n    yield 1, 0.5")
    body = "print(n)\nif time.time():\n    counted()\n    Box().n = 1\nyield 1, Win()"
    assert re.findall(r"rules.py, line (\d+): ", checked(body)) == ["6", "7", "9", "16"]


def test_an_engine_must_be_one_of_the_three():
    with pytest.raises(LudochainError, match=r'engine: .*Did you mean "compiled"'):
        ludochain.analyse(rules("yield 1, Win()", engine="compile"))


def test_rules_keep_a_parameter_named_engine():
    source = (
        "\ndef start(engine=3):\n    return engine\ndef step(n):\n    if n:\n        yield 1, n - 1"
    )
    assert ludochain.analyse(written(source, engine=5))["mean_length"] == 5


def test_functions_of_a_notebook_are_compiled_with_the_names_around_them():
    faces = 1, 2, 3

    def step(left, miss=0.25):
        if left > 0:
            yield miss, left
            for face in faces:
                yield (1 - miss) / 3, max(0, left - face)

    found = ludochain.analyse(step, start=2, engine="compiled")
    assert engine_notes(found) == ["The rules were compiled, and listed in machine code."]
    assert found["mean_length"] == pytest.approx((1 + 1 / 3) / 0.75, rel=1e-12)
