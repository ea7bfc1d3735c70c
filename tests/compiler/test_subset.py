"""What is compiled, and what is said of the rest."""

import re
import textwrap

import pytest

import ludochain
from choosing import written
from ludochain import LudochainError
from ludochain.cli import main


def rules(body, before="", start="0", **keys):
    """The body's first line is line 6, if nothing comes before."""
    body = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    return written(
        f"\ndef start():\n    return {start}\n\ndef step(n):\n{body}\n{textwrap.dedent(before)}",
        **keys,
    )


def engine_notes(results):
    return results.notes.query("topic == 'engine'").note.tolist()


UNTRANSLATED = {
    "found = []\nfound.append(n)\nyield 1, Win()": (7, "comprehension"),
    "yield Fraction(1, 2), Win()": (6, "is not compiled"),
    "end = Win()\nyield 1, end": (6, "only where it is yielded"),
    "outcome = 1, n\nif n:\n    yield outcome": (8, "in place"),
    "if n < 1:\n    weight = 1\nyield weight, Win()": (8, "weight may have no value"),
    "try:\n    yield 1, Win()\nexcept KeyError:\n    pass": (6, "with if"),
    "yield 1, Win(), f'n{n}'": (6, "constant table"),
    "yield from [(1, Win())]": (6, "in a loop"),
    "a = [1]\nb = a\nb[0] = 2\nyield a[0], Win()": (8, "only a list that this function made"),
    "for d in (d for d in (2, 1) if d > n):\n    n = d\nyield n, Win()": (6, "yet to read"),
    "a = [1, 2]\nfor d in reversed(a):\n    a[0] += d\nyield a[0], Win()": (7, "yet to read"),
}
UNTYPED = {
    "yield 1 + n.real, Win()": (6, "no field real"),
    "yield len([n, 'a']), Win()": (6, "differ in type"),
    "if n:\n    a, b, c = n, n\nyield 1, Win()": (7, "a part for each name"),
    "if n == 0:\n    yield 1, (1, 2)": (7, r"state is \(int, int\), and the first is int"),
    "if n == 0:\n    yield 1, 0.5": (7, "state is float"),
    "yield sum((0.5, 0.25)), Win()": (6, "Add floats in a loop"),
    "kept = [1]\nkept += [2]\nyield kept[1], Win()": (7, "changed in place"),
    "x = 'a'\nif n:\n    x = 1\nyield 1 + (x == 1), Win()": ("[6-9]", "changes type"),
}


@pytest.mark.parametrize(("body", "told"), UNTRANSLATED.items())
def test_other_rules_run_in_python_with_a_note_that_names_the_line(body, told):
    found = ludochain.analyse(rules(body))
    [note] = engine_notes(found)
    assert re.search(
        f"in Python, and cannot be compiled. rules.py, line {told[0]}: .*{told[1]}", note
    )
    assert found["states"] >= 1


@pytest.mark.parametrize(("body", "told"), (UNTRANSLATED | UNTYPED).items())
def test_engine_compiled_refuses_them(body, told):
    with pytest.raises(
        LudochainError, match=f"cannot be compiled. rules.py, line {told[0]}: .*{told[1]}"
    ):
        ludochain.analyse(rules(body, engine="compiled"))


def test_a_helper_may_not_call_itself():
    game = rules("yield depth(3), Win()", "def depth(n):\n    return 1 + depth(n - 1) if n else 1")
    assert "line 8: depth calls itself" in engine_notes(ludochain.analyse(game))[0]


def test_a_helper_may_not_change_its_callers_list():
    game = rules("yield max(take([5]), 0), Win()", "def take(a):\n    a[0] -= 1\n    return a[0]")
    assert "line 8: only a list that this function made" in engine_notes(ludochain.analyse(game))[0]


def test_a_named_tuple_may_not_replace_a_tuples_method():
    pair = "import typing\nclass P(typing.NamedTuple):\n    a: int\n    count = lambda p, x: 7"
    game = rules("yield P(1).count(1), Win()", pair)
    assert "more than a plain NamedTuple" in engine_notes(ludochain.analyse(game))[0]


def test_values_that_are_sometimes_none_or_sometimes_whole_are_compiled():
    body = """
    if n > 0:
        to = JUMPS.get(int(n))
        event = "jump" if to else None
        yield 1, max(0, n - 1.5) if to is None else to + 0.0, event
    """
    found = ludochain.analyse(rules(body, "JUMPS = {4: 2}", start="5.5", engine="compiled"))
    assert (found["mean_length"], found["mean_count"]["jump"]) == (4, 1)


def test_check_says_whether_the_rules_compile(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.yaml").write_text("kind: python\nfile: rules.py\n")
    for after, told in (
        ("Win()", "can be compiled"),
        ("0.5", "cannot be compiled. rules.py, line 7"),
    ):
        (tmp_path / "rules.py").write_text(rules(f"if n == 0:\n    yield 1, {after}")["source"])
        main(["check", "game.yaml"])
        assert told in capsys.readouterr().out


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
