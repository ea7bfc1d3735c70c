"""Verdicts follow from the tables, by the stated rule."""

import numpy as np
import pandas as pd
import pytest

from ludochain.claims.evaluate import Tables
from ludochain.claims.formulas import parse
from ludochain.claims.models import Article
from ludochain.claims.verdicts import ledger
from ludochain.tables.storage import write_frames


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    summary = [
        ("a", "mean", 39.225, 39.1, 0.1),
        ("b", "mean", 35.0, None, None),
        ("a", "rough", None, 10.0, 0.1),
    ]
    frames = {
        "variants": pd.DataFrame({"variant": ["a", "b"], "study_seed": 1}),
        "summary": pd.DataFrame(
            summary, columns=["variant", "quantity", "exact", "estimate", "stderr"]
        ),
        "by_turn": pd.DataFrame(
            {"variant": "a", "quantity": "p", "turn": [1, 2, 3], "exact": [0.2, 0.5, 0.3]}
        ),
        "by_square": pd.DataFrame(
            {"square": [0, 1, 2], "name": ["Go", "1", "Jail"], "exact": [0.2, 0.5, 0.3]}
        ).assign(variant="a", quantity="p"),
    }
    write_frames(folder, {name: frame.assign(experiment="e") for name, frame in frames.items()})

    def row(result, published, **keys):
        claim = {"claim": "c", "result": result, "published": published} | keys
        article = Article.model_validate({"article": "x", "claims": [claim]})
        return ledger([article], Tables.stored_in(folder)).iloc[0]

    return row


@pytest.mark.parametrize(
    ("result", "published", "keys", "verdict"),
    [
        ("mean", "39.2", {}, "holds"),
        ("mean", "39.20", {}, "does not hold"),
        ("mean", "39", {}, "holds"),
        ("mean", "40", {"tolerance": 1}, "holds"),
        ("mean", "40", {"relation": "at most"}, "holds"),
        ("mean", "39.23", {"relation": "at least"}, "does not hold"),
        ("mean", "35", {"variant": "b"}, "holds"),
        ("mean / 100", "39.2%", {}, "holds"),
        ("mean / 100", "39.3%", {}, "does not hold"),
        ("by_turn.p(turn=2)", "1/2", {}, "holds"),
        ("by_turn.p", {1: "0.2", 3: "0.3"}, {}, "holds"),
        ("by_turn.p", {1: "0.2", 3: "0.4"}, {}, "does not hold"),
        ("rough", "10", {}, "holds"),
        ("rough", "10.1", {}, "undecided"),
        ("rough", "10.5", {}, "does not hold"),
        ("maen", "1", {}, "not computed"),
        ("by_turn.p", "1", {}, "not computed"),
        ("mean", "1", {"experiment": "gone"}, "not computed"),
    ],
)
def test_the_verdict_follows_from_the_tolerance(judge, result, published, keys, verdict):
    assert judge(result, published, **keys).verdict == verdict


@pytest.mark.parametrize(
    ("result", "value", "stderr"),
    [
        ("mean - mean(variant='b')", 4.225, np.nan),
        ("-2 ** 2 + abs(-1) + sqrt(9)", 0, np.nan),
        ("sum(by_turn.p(turn=[1, 3]))", 0.5, np.nan),
        ("argmax(by_turn.p)", 2, np.nan),
        ("first(by_turn.p >= 0.25)", 2, np.nan),
        ("min(mean(variant='*'))", 35, np.nan),
        ("mean(column='stderr')", 0.1, np.nan),
        ("mean(column='estimate')", 39.1, 0.1),
        ("3 * rough - rough", 20, 0.2),
    ],
)
def test_formulas_carry_values_and_errors(judge, result, value, stderr):
    row = judge(result, "0")
    assert (row.recomputed, row.stderr) == pytest.approx((value, stderr), nan_ok=True)


@pytest.mark.parametrize(
    ("published", "note"),
    [
        ({0: "0.2", 1: "0.50"}, "All 2 values hold. Shown is square 1, which agrees least."),
        ({0: "0.2", 2: "0.4"}, "Of 2 values, 1 does not hold: that for square 2 (Jail), which is"),
        (
            {0: "0.1", 1: "0.5", 2: "0.9"},
            "Of 3 values, 2 do not hold: those for square 2 (Jail) and square 0 (Go). Shown is",
        ),
    ],
)
def test_a_claim_with_several_values_counts_and_names_those_that_fail(judge, published, note):
    assert judge("by_square.p", published).note.startswith(note)


def test_a_note_takes_its_numbers_from_the_tables(judge):
    row = judge("mean", "1", note="{b} and {r}", values={"b": "mean(variant='b')", "r": "rough"})
    assert row.note == "35 and 10 ± 0.1"


@pytest.mark.parametrize(
    "formula",
    [
        "open('x')",
        "a.b.c",
        "[x for x in y]",
        "by_turn.p(trun=1)",
        "1 +",
        "lambda: 1",
        "-" * 999 + "1",
    ],
)
def test_a_formula_is_never_code(formula):
    with pytest.raises(ValueError, match=r"unknown|not allowed|not a formula|nested"):
        parse(formula)


@pytest.mark.parametrize(
    ("result", "published", "verdict"),
    [
        ("mean >= 39", "Yes", "holds"),
        ("mean == 39", True, "does not hold"),
        ("mean <= 39", "no", "holds"),
        ("rough >= 9", "yes", "holds"),
        ("rough >= 9.9", "yes", "undecided"),
        ("mean", "yes", "not computed"),
    ],
)
def test_a_claim_may_be_a_yes_or_a_no(judge, result, published, verdict):
    assert judge(result, published).verdict == verdict


def test_a_source_must_be_a_web_address():
    with pytest.raises(ValueError, match="must start with https://"):
        Article.model_validate({"article": "x", "url": "javascript:run()", "claims": []})
