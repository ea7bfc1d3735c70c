"""The docs describe the product as it is."""

import doctest
import json
import re
import runpy

import jsonschema
import pytest
import yaml

from ludochain.config import limits
from ludochain.tables.schema import COLUMNS
from studies import ROOT
from studies import ludochain as command

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "results/README.md", ROOT / "CHANGELOG.md"]
PAGES += sorted(DOCS.glob("*.md"))


def test_the_key_reference_and_the_schema_have_not_drifted():
    for name, text in runpy.run_path(DOCS / "generate.py")["GENERATED"].items():
        assert (DOCS / name).read_text(encoding="utf-8") == text(), "run make docs"


def test_the_schema_takes_the_bundled_files_and_catches_slips():
    checker = jsonschema.Draft202012Validator(json.loads((DOCS / "schema.json").read_bytes()))
    for pattern in "*.yaml", "games/*.yaml", "starter/*.yaml":
        for path in (ROOT / "config").glob(pattern):
            checker.validate(json.loads(json.dumps(yaml.safe_load(path.read_bytes()))))
    assert checker.is_valid({"squares": 9, "snakes": [[5, 2]], "roll_again_on": 6})
    slips = [{"squares": 0}, {"squares": 9, "overshot": "win"}, {"kind": "queue"}, {"kind": "ludo"}]
    assert not any(map(checker.is_valid, [*slips, {"experiments": [{"game": slips[0]}]}]))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert not [link for link in links if not (page.parent / link).exists()]


def test_every_table_and_page_is_mentioned():
    text = {page.name: page.read_text(encoding="utf-8") for page in reversed(PAGES)}
    described = text["tables.md"] + text["quantities.md"].partition("## The tables' keys")[0]
    assert not [table for table in COLUMNS if f"`{table}`" not in described]
    assert not [page for page in PAGES[3:] if f"docs/{page.name}" not in text["README.md"]]


def test_the_table_of_limits_has_the_codes_numbers_and_no_others():
    table = (DOCS / "limits.md").read_text(encoding="utf-8").partition("## Work")[0]
    cells = re.findall(r"^\|.*\| (.*) \|$", table, re.MULTILINE)
    stated = [int(n.replace(",", "")) for cell in cells for n in re.findall(r"\d[\d,]*", cell)]
    coded = [value for name, value in vars(limits).items() if name.isupper() and name != "SEED"]
    assert sorted(stated) == sorted(coded)


def test_the_architecture_names_every_package():
    packages = {path.parent.name for path in (ROOT / "workflow/ludochain").glob("*/__init__.py")}
    page = (DOCS / "architecture.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `(\w+)/`", page, re.MULTILINE)) == packages


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```pycon" in page.read_text("utf-8")], ids=lambda p: p.name
)
def test_the_examples_give_what_is_printed(page, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    for name, content in re.findall(r"```\w+\n# (\S+)\n(.*?)```", text, re.DOTALL):
        if (ROOT / name).exists():
            assert content in (ROOT / name).read_text(encoding="utf-8")
        else:
            (tmp_path / name).write_text(f"# {name}\n{content}", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    session = doctest.DocTestParser().get_doctest(text.replace("```", ""), {}, page.name, None, 0)
    assert session.examples
    assert not doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(session).failed
    if (tmp_path / "study.yaml").exists():
        assert "Parameters: " in command(tmp_path, "check", "pig.yaml").stdout
        command(tmp_path, "run", "study.yaml", "--dry-run")
