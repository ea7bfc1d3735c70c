"""A board as people really write it is the same board. Anything unclear is refused, in words."""

import contextlib
import json
import resource
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest

from ludochain import InputError
from ludochain.games.kinds import restore
from ludochain.games.loading import bundled_games, load
from ludochain.pipeline.study import read_study
from studies import BOARD, ROOT, shell

JUMPS = {3: 22, 5: 8, 11: 26, 20: 29, 17: 4, 19: 7, 21: 9, 27: 1}
UP = [(a, b) for a, b in JUMPS.items() if a < b]
DOWN = [(a, b) for a, b in JUMPS.items() if a > b]


def each(template, pairs=UP + DOWN, between=""):
    return between.join(template.format(*pair) for pair in pairs)


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(text, name="board.yaml", encoding="utf-8"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(text.encode(encoding))
        return name

    return save


def refusal(game, **overrides):
    with pytest.raises(InputError) as caught:
        load(game, overrides)
    return str(caught.value)


SPELLINGS = {
    "pasted dict": "squares: 30\njumps: {" + each("{}:{}", between=", ") + "}",
    "pasted dict, no spaces at all": "squares: 30\njumps: {" + each("{}:{}", between=",") + "}",
    "lines without spaces": "squares: 30\njumps:\n" + each("  {}:{}\n"),
    "json": json.dumps({"squares": 30, "jumps": {a: str(b) for a, b in UP + DOWN}}, indent="\t"),
    "from a web page": BOARD.replace(" ", "\N{NO-BREAK SPACE}"),
    "pairs and capitals": "Squares: 30\nDice: 1D6\nOvershoot: Stay\nKind: Race\n"
    f"LADDERS: [{each('[{}, {}]', UP, ', ')}]\nChutes: [{each('[{}, {}]', DOWN, ', ')}]",
    "pasted tuples": f"squares: 30\njumps: [{each('({}, {})', between=', ')}]",
    "records": "squares: 30\nladders:\n"
    + each("  - {{bottom: {}, top: {}}}\n", UP)
    + "snakes:\n"
    + each("  - {{head: {}, tail: {}}}\n", DOWN),
    "records, end first": "squares: 30\njumps:\n" + each("  - {{End: {1}, Start: {0}, id: 7}}\n"),
    "list of single pairs": "squares: 30\njumps:\n" + each("  - {}: {}\n"),
    "leading zeros": "squares: 030\njumps:\n" + each("  {:03}: {:03}\n"),
    "exponent and decimals": "squares: 3e1\njumps:\n" + each("  {}.0: {}.0\n"),
    "windows": "\ufeff" + BOARD.replace("\n", " \r\n"),
    "spaces": BOARD.replace("squares:", "squares :  ") + "dice: ' d 6 '\njumps taken: at once\n",
    "empty keys": BOARD + "miss_turns:\nroll_again_on: none\nenter_on: any\ndice:\n",
    "none": BOARD + "miss_turns: none\nladders: []\nchutes:\n",
    "weights": BOARD + "dice: {1: 0.5, 2: 1/2, 3: 50%, 4: .5, 5: 5e-1, 6: 0.50, 7: 0}\n",
    "faces": BOARD + "dice: [6, 5, 4, 3, 2, 1]\n",
    "in a code fence": f"```yaml\n{BOARD}```\n",
    "json with a comment": "// mine\n" + json.dumps({"squares": 30, "jumps": JUMPS}),
    "merge key": "<<: {squares: 9, start: 0}\n" + BOARD,
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_gives_the_same_game(saved, text):
    assert load(saved(text)).canonical() == load({"squares": 30, "jumps": JUMPS}).canonical()


SHEETS = {
    "no header": each("{},{}\n"),
    "title, gaps and semicolons": "\ufeffMy board;;\r\n;;\r\nFrom;To;Type\r\n"
    + each("{};{};Ladder\r\n", UP)
    + ";;\r\n"
    + each("{};{};Snake\r\n", DOWN),
    "columns in another order": "id, End ,note,START\n" + each('9,{1},"long, steep",{0}\n'),
    "longer names": "From square,To square\n" + each("{},{}\n"),
    "remarks": "from,to,note\n" + each("{},{}\n") + ",,checked twice\n",
    "sections": "to,from\nLadders,\n"
    + each("{1},{0}\n", UP)
    + "Snakes,\n"
    + each("{1},{0}\n", DOWN),
    "tabs": "source\tdestination\n" + each("{}\t{}\n"),
    "no header, a word first": each("jump,{},{}\n"),
    "units": "From,To\n(square),(square)\n" + each("{},{}\n"),
    "decimals": "from;to\n" + each("{},0;{},0\n"),
}


@pytest.mark.parametrize("sheet", SHEETS.values(), ids=SHEETS)
def test_every_sheet_gives_the_same_jumps(saved, sheet):
    saved(sheet, "échelles et serpents/sauts.csv")
    board = saved("squares: 30\njumps: sauts.csv", "échelles et serpents/plateau.yaml")
    assert load(board).jumps == JUMPS


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        ("from,to\n3,22\n5,x\n", 'line 3: "x" is not a number'),
        ("from,to\n3,\n5,8\n", "line 2"),
        ("3,2two\n5,8\n", "line 1"),
        ("1,3,22\n2,5,8\n", "several columns"),
        ("a,b\n3,22\n", "use from and to"),
        ("from,to,to\n3,22,5\n", "use from and to"),
        ("top,bottom\n22,3\n", "which way"),
        ("from,to,type\n22,3,ladder\n", "ladder from 22 goes down"),
        ("from,to\n3,22\n3,9\n", "two jumps start on 3"),
        ("Ladder foot,Ladder top,Snake head,Snake tail\n3,22,17,4\n", "several columns"),
        ("3,22\n5,8,17,4\n", "line 2: there are several columns"),
        ("nothing here\n", "no row"),
    ],
)
def test_an_unclear_sheet_is_refused(saved, sheet, words):
    saved(sheet, "jumps.csv")
    assert words in refusal({"squares": 30, "jumps": "jumps.csv"})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("squares: 30\njumps:\n  3: 22\n  17: 4\n  3: 9", "jumps: two jumps start on 3"),
        ("squares: 30\nladders: {3: 22}\nsnakes: {03: 1}", "two jumps start on 3"),
        ("squares: 30\nSquares: 40", '"Squares" is given twice'),
        ("squares: 30\nladders: {22: 3}", "ladders: the ladder from 22 goes down"),
        ("squares: 100\nladders: {28: 104}", "leaves the board, whose last square is 100"),
        ("squares: 30\njumps: {5: 12, 12: 5}\nchained_jumps: yes", "5 and 12 lead to each other"),
        ("squares: 30\njumps: {30: 2}", "starts on the finish"),
        ("squares: 30\njumps: {3, 22}", "3 has no end"),
        ("squares: 30\nmiss_turns: {5, 9}", "square 5 has no number of turns"),
        ("squares: 30\ndice: [6, 6]", "write 2d6"),
        ("size: 10\njumps: {4: 14}", 'Use "squares"'),
        ("squares: 30\novershot: win", 'unknown key "overshot". Did you mean "overshoot"?'),
        ("squares: 30\novershoot: exact", "Choose from: stay, win, bounce"),
        ("kind: ludo", "Choose from: race"),
        ("squares: 1,000", "no commas"),
        ("squares: 1.000", "thousands"),
        ("squares: 30.5", "not a whole number"),
        ("squares: true", "not a number"),
        ("squares: 30\nstart: 30", "not before the finish"),
        ("squares: 30\ndice: {1: -1, 2: 3}", "negative weight"),
        ("squares: 30\ndice: {1: 1, 01: 2}", "given twice"),
        ("squares: 30\nroll_again_on: 7", "never total 7"),
        ("squares: 30\ndice: 2\nroll_again_on: [1, 2]", "no turn would ever end"),
        ("squares: 30\nmiss_turns: {31: 1}", "miss_turns: 31"),
        ("squares: 30\njumps: missing.csv", "there is no file"),
        ("squares: 30\njumps:\n  3: 22\n  5:8\n  7: 9", "space after each colon"),
        ("squares: 30\njumps:\n\t3: 22", "not tabs"),
        ("squares: !!python/object/apply:os.getpid []", "not a number"),
        ("", "empty"),
        ("- 30", "a game is a mapping"),
        pytest.param("squares: " + "[" * 100_000, "nest", id="endless nesting"),
    ],
)
def test_a_fault_is_named_with_its_file(saved, text, words):
    said = refusal(saved(text))
    assert said.startswith("board.yaml: ")
    assert words in said


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("chain.CSV", '"kind: chain" and "matrix: chain.CSV"'),
        ("board.xlsx", '"kind: race" and "jumps: board.xlsx"'),
        ("dice.py", '"kind: python" and "file: dice.py"'),
        ("die.drn.gz", '"kind: model" and "file: die.drn.gz"'),
    ],
)
def test_data_in_place_of_a_game_gets_the_lines_that_would_read_it(saved, name, lines):
    assert lines in refusal(saved(",a,b\na,1,0\nb,0,1\n", name))
    with pytest.raises(InputError, match=lines):
        read_study(name)


@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        ({"file": "rules.py"}, 'Add the line "kind: python" or "kind: model".'),
        ({"kind": None, "players": 2, "source": "x = 1"}, 'Add the line "kind: python".'),
        ({"Matrix": [[1]]}, 'Add the line "kind: chain".'),
        ({"squares": 20, "file": "rules.py"}, 'unknown key "file"'),
        ({"players": 2}, "squares: this key is required"),
    ],
)
def test_a_game_that_lacks_its_kind_is_told_which(keys, advice):
    with pytest.raises(InputError) as refusal:
        load(keys)
    assert advice in str(refusal.value)


def test_all_faults_come_at_once(saved):
    text = "squares: 30\nplayer: 2\ndice: six\nladders: {3: 31, 9: 2}\nmiss_turns: {4: -1}"
    assert len(refusal(saved(text)).splitlines()) == 5


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_gets_advice(saved, encoding):
    assert "Save it again as UTF-8" in refusal(saved("title: Été\n" + BOARD, encoding=encoding))


def test_python_values_pass_through_the_same_reader():
    given = {"Squares": np.int64(30), "jumps": np.array(list(JUMPS.items())), "dice": 6.0}
    assert load(given) == load({"squares": "30", "ladders": UP, "chutes": dict(DOWN)})
    assert "not a number" in refusal({"squares": True})


def test_overrides_merge_jumps_and_missed_turns_and_replace_the_rest():
    base = {"squares": 30, "ladders": UP, "miss_turns": {4: 1, 6: 2}, "roll_again_on": [6]}
    override = {"Jumps": {"3": None}, "snakes": {9: 2}, "miss_turns": {4: None}, "roll_again_on": 1}
    race = load(base, override)
    assert race.jumps == {5: 8, 11: 26, 20: 29, 9: 2}
    assert (race.miss_turns, race.roll_again_on) == ({6: 2}, (1,))
    assert restore(race.canonical()) == race
    heads = {1, 2, 4, 9, 21, 28, 36, 51, 71, 80}
    assert load("chutes-and-ladders", {"snakes": None, "ladders": {2: 3}}).jumps.keys() == heads
    assert not load(base, {"ladders": "none"}).jumps
    assert "no jump starts on 4" in refusal(base, jumps={4: None})


BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{b}: &{b} [{', '.join([f'*{a}'] * 9)}]\n"
    for a, b in zip("abcdefghij", "bcdefghijk", strict=True)
)
SWEEP = "experiments:\n- game: chutes-and-ladders\n  "
PAST_A_LIMIT = {
    "aliases": BOMB,
    "nesting": "squares: " + "[" * 100 + "]" * 100,
    "file": "#" * 20_000_001,
    "squares": "squares: 1e12",
    "digits": "squares: 1e999999999",
    "faces": "squares: 9\ndice: d999999999",
    "dice": "squares: 9\ndice: 999999d6",
    "moves": "squares: 5e6\ndice: d5000",
    "players": "squares: 9\nplayers: 1e6",
    "range": SWEEP + "sweep: {dice: {from: 1, to: 1e12}}",
    "variants": SWEEP + "sweep: {dice: {from: 1, to: 999}, squares: {from: 100, to: 999}}",
    "games": SWEEP + "simulate: {games: 1e15}",
    "seeds": SWEEP + "simulate: {seeds: 1e6}",
}


CHECK_EACH = """
import sys
from ludochain.cli import main
for file in sys.argv[1:]:
    try:
        main(["check", file])
    except SystemExit as stop:
        print("exit code", stop.code, file=sys.stderr)
"""


def test_input_past_a_limit_is_refused_in_little_time_and_memory(saved):
    def confine():
        resource.setrlimit(resource.RLIMIT_AS, (400_000_000,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    # One process checks them all, since starting it takes longer than any refusal.
    files = [saved(text, f"{name}.yaml") for name, text in PAST_A_LIMIT.items()]
    done = shell(".", sys.executable, "-c", CHECK_EACH, *files, preexec_fn=confine)
    for file, said in zip(files, done.stdout.split("exit code 2\n")[:-1], strict=True):
        assert said.startswith(file)
        assert "limit" in said


SCRAPS = [
    *":-,[]{}&*!#'\"\t\n .%/\\0",
    "null",
    "1e400",
    "-1",
    "é",
    "\0",
    "<<: ",
    "? ",
    "[]",
    "{}",
    "9" * 30,
]


def mangled(text, random):
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(text) + 1)
        end = at + random.choice([0, 0, 1, 3, 12])
        if random.random() < 0.4 and (colon := text.find(": ", at)) >= 0:
            at, end = (
                colon + 2,
                min(e % (len(text) + 1) for e in (text.find(c, colon) for c in "\n,}")),
            )
        text = text[:at] + random.choice(SCRAPS) * random.randint(0, 1) + text[end:]
    return text


ORIGINALS = {name: path.read_text(encoding="utf-8") for name, path in bundled_games().items()} | {
    "records": SPELLINGS["records"] + "dice: {1: 2, 3: 4}\nmiss_turns: {4: 1}\nenter_on: [1]\n",
    "matrix": "kind: chain\nstates: [a, b]\nstart: a\nmatrix: [[1/2, 0.5], [0, 1]]\n",
    "study": (ROOT / "config/starter/study.yaml").read_text() + "    figures: [sweep]\nclaims:\n"
    "- {article: a, claims: [{claim: b, published: 1%, result: 'by_turn.entropy(turn=2)'}]}\n",
}


@pytest.mark.parametrize("name", [name for name in ORIGINALS if "python" not in ORIGINALS[name]])
def test_a_mangled_file_is_a_game_or_a_clear_error(saved, name):
    random, outcomes = Random(name), set()
    saved(BOARD)
    for _ in range(200):
        try:
            study = read_study(saved(mangled(ORIGINALS[name], random), "mangled.yaml"))
            game = study.experiments[0].variants[0].game
            assert restore(game.canonical()).canonical() == game.canonical()
            assert game.explain()
            outcomes.add("read")
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def test_a_mangled_sheet_is_a_game_or_a_clear_error(saved):
    random, read = Random(0), 0
    for _ in range(1_000):
        saved(mangled(random.choice(list(SHEETS.values())), random), "jumps.csv")
        with contextlib.suppress(InputError):
            read += bool(load({"squares": 30, "jumps": "jumps.csv"}).jumps)
    assert 0 < read < 1_000
