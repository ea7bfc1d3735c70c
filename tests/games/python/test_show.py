"""How the states and the rules of a game in Python are put to a person."""

import numpy as np
import pytest

from choosing import written
from drawing import experiment_of
from ludochain import analyse
from ludochain.games.kinds import computation_of
from ludochain.games.loading import bundled_games, load

WALK = """
def start():
    return 0
def step(square, goal=3):
    if square < goal:
        yield 1, square + 1
"""


def shown(more, **keys):
    results = analyse(written(WALK + more, **keys))
    notes = results.notes.query("topic == 'show'")["note"]
    return results.state_texts["text"].tolist(), " ".join(notes)


def test_show_gets_the_parameters_that_it_names_and_tables_keep_the_names():
    source = WALK + "def show(square, goal, mark='>'):\n    return f'{square}{mark}{goal}\\x1b'"
    results = analyse(written(source, goal=2))
    assert results.state_texts["text"].tolist() == ["0>2\\x1b", "1>2\\x1b", "2>2\\x1b"]
    assert results["visits"].index.get_level_values("name").tolist() == ["0", "1"]


@pytest.mark.parametrize(
    ("show", "why"),
    [
        ("def show(square):\n    print('a picture')", "line 7, at state 0: it must return text"),
        ("def show(square, other):\n    return ''", "missing 1 required positional argument"),
        ("def show(square):\n    yield 1, square", "not a generator."),
        ("def show(square):\n    return 'x' * 5001", "up to 5,000 characters"),
        ("import os\ndef show(square):\n    return os.environ['HOME']", "the environment"),
        ("from pprint import pprint as show", "not a function of these rules"),
    ],
)
def test_a_show_that_gives_no_text_is_ignored_with_a_note(show, why, capsys):
    texts, note = shown(show)
    assert (texts, capsys.readouterr().out) == ([], "")
    assert note.startswith("show is ignored")
    assert why in note


def test_a_state_at_which_show_fails_keeps_its_name():
    texts, note = shown("def show(square):\n    return 'abc'[square]")
    assert texts == ["a", "b", "c"]
    assert "at some states. source, line 8, at state 3: IndexError" in note


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("f'on {square}\\n###'", ["on 0", "on 1"]),
        ("f'#\\n{square}'", ["# / 0", "# / 1"]),
        ("' ' * square + 'o'", ["o [0]", "o [1]"]),
    ],
)
def test_a_label_is_one_line_that_no_other_state_has(tmp_path, text, labels):
    game = written(f"{WALK}def show(square):\n    return {text}")
    assert experiment_of(tmp_path, game).first.labels(["0", "1"]) == labels


def test_without_show_a_state_goes_by_the_names_that_step_gives_its_places():
    source = """
    def start():
        return 0, (1, 2)
    def step(state):
        my_score, dice = state
        yield Choice("stop"), Win()
    """
    assert analyse(written(source)).state_texts["text"].tolist() == ["my score: 0, dice: (1, 2)"]


def test_every_bundled_game_in_python_shows_its_states():
    for game in map(load, bundled_games()):
        if game.kind == "python":
            with (computation := computation_of(game)).running():
                rules = computation.as_rules()
                assert rules.script.show
                assert rules.show(rules.start()) != rules.name(rules.start())
                assert not rules.cautions()


def test_the_rules_are_explained_in_their_authors_words():
    source = '''"""Race to the
    `goal`.

    No jumps."""
from ludochain import Choice, Win
def start(players=2):
    """The mover's square."""
    return 0
def step(square, goal=3, sudden_death=False):
    """With `sudden_death`, one slip loses."""
    yield Choice("go"), Win()
'''
    assert load({"kind": "python", "source": source, "goal": 5}).explain()[:7] == [
        "Race to the goal (5).",
        "No jumps.",
        "With “sudden death” (off), one slip loses.",
        "The rules are the Python in the game file.",
        "Turns go round a table of 2 players.",
        "Every player sees the whole state: nothing is hidden from anyone.",
        "Parameters: 2 players, goal 5, sudden death off.",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "keys"),
    [("pig", {"goal": 12}), ("ur", {"pieces": 1}), ("shut-the-box", {"tiles": 5}), ("goose", {})],
)
def test_compiled_rules_describe_their_states_as_python_does(name, keys):
    compiled, python = (
        computation_of(load(name, keys | {"engine": engine})).chain().describe().as_arrays()
        for engine in ("compiled", "python")
    )
    np.testing.assert_equal(compiled, python)
