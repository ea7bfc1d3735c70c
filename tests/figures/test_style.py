"""Figures for a paper and for a notebook: their width, font, format and title, and given axes."""

import io
import re
import warnings
import zlib

import matplotlib
import pytest
from fontTools.ttLib import TTFont
from matplotlib.figure import Figure
from PIL import Image

import ludochain
from drawing import draw
from ludochain.config.study_keys import Style
from ludochain.figures import canvas, catalogue, fonts
from ludochain.games.kinds import stored_presentation
from ludochain.pipeline.plan import Plan
from ludochain.pipeline.study import read_study
from ludochain.tables.views import Experiment
from studies import write_study


def in_memory(game):
    results = ludochain.analyse(game)
    return Experiment("game", lambda table: getattr(results, table), stored_presentation)


def two_states(name):
    return in_memory({"kind": "chain", "matrix": {name: {"b": 1}, "b": {name: 0.5, "b": 0.5}}})


def plan_with(folder, style):
    experiment = {"game": "bank-queue", "figures": "long-run"}
    write_study(folder, {"style": style, "experiments": [experiment]})
    return Plan(read_study(str(folder / "study.yaml")))


def test_a_study_sets_the_width_the_font_the_format_and_the_titles(tmp_path):
    plan = plan_with(
        tmp_path, {"width": "10.16 cm", "font": "STIXGeneral", "format": "SVG", "titles": "no"}
    )
    assert [path.rpartition(".")[2] for path in plan.figures] == ["png", "svg", "csv", "json"]
    drawing = canvas.draw(catalogue.long_run, two_states("a"), style=plan.study.style)
    for name in "first.svg", "again.svg", "picture.png":
        canvas.save(drawing, tmp_path / name)
    svg = (tmp_path / "first.svg").read_text()
    assert Image.open(tmp_path / "picture.png").width == 4 * 200
    assert set(re.findall(r'id="(\w+?)(?:-Regular)?-[0-9a-f]+" d=', svg)) == {"STIXGeneral"}
    assert "66.7%" in drawing.title
    assert "commonest" not in svg
    assert svg == (tmp_path / "again.svg").read_text()


def test_another_style_draws_the_figures_again(tmp_path):
    one, other = (plan_with(tmp_path, {"width": width}).stamps for width in (5, 6))
    changed = {name for name in one if one[name].key != other[name].key}
    assert changed == {"figures-bank-queue", "report"}


@pytest.mark.parametrize(
    ("style", "message"),
    [
        ({"width": 85}, "write as in 85mm"),
        ({"width": "wide"}, "width"),
        ({"format": "jpg"}, "pdf"),
        ({"title": False}, 'Did you mean "titles"'),
    ],
)
def test_a_faulty_style_is_refused(tmp_path, style, message):
    with pytest.raises(ludochain.InputError, match=message):
        plan_with(tmp_path, style)


def test_a_font_that_is_not_installed_is_refused():
    with pytest.raises(ludochain.InputError, match='Did you mean "DejaVu Serif"'):
        draw("long-run", two_states("a"), style=Style(font="DejaVu Serf"))


def test_a_character_that_the_font_lacks_comes_from_another():
    # DejaVu lacks this one, and the STIX fonts that come with matplotlib have it.
    drawing = canvas.draw(catalogue.long_run, two_states("の"))
    assert not drawing.warning
    with warnings.catch_warnings(action="error"):
        drawing.figure.draw_without_rendering()


def test_without_such_a_font_one_sentence_says_which_is_needed(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "_installed", list)
    with warnings.catch_warnings(action="error"):
        drawing = canvas.draw(catalogue.long_run, two_states("蛇梯"))
        canvas.save(drawing, tmp_path / "figure.png")
    assert "No installed font has 梯 蛇" in drawing.warning
    assert "Noto Sans CJK" in drawing.warning


def test_every_figure_keeps_to_the_axes_that_it_is_given():
    experiment = in_memory({"squares": 12, "jumps": {3: 9, 10: 2}, "players": 2})
    for figure in experiment.first.presentation.figures([]):
        page = Figure()
        mine, given = page.subplots(1, 2)
        drawing = canvas.draw(figure, experiment, given)
        assert drawing.figure is page
        assert drawing.panels[0] is given
        assert " ".join(given.get_title("left").split()).startswith(drawing.title)
        assert (mine.has_data(), page.legends, page.texts) == (False, [], [])
        assert min(axes.get_position().x0 for axes in drawing.panels) > 0.5, figure.name


def test_a_png_has_the_pixels_that_matplotlib_would_save(tmp_path):
    drawing = canvas.draw(catalogue.long_run, two_states("a"))
    canvas.save(drawing, tmp_path / "ours.png")
    with matplotlib.rc_context(canvas.SETTINGS):
        drawing.figure.savefig(tmp_path / "theirs.png")
    with Image.open(tmp_path / "ours.png") as ours, Image.open(tmp_path / "theirs.png") as theirs:
        assert ours.size == theirs.size
        assert ours.tobytes() == theirs.convert("RGB").tobytes()
        assert ours.info["dpi"] == theirs.info["dpi"]


def embedded_glyphs(pdf):
    """The outline and the spacing of every glyph, in each of a PDF's fonts."""
    streams = re.findall(rb"/Length1.*?stream\n(.*?)\nendstream", pdf.read_bytes(), re.DOTALL)
    fonts = [TTFont(io.BytesIO(zlib.decompress(stream))) for stream in streams]
    return [
        [
            (list(font["glyf"][name].getCoordinates(font["glyf"])[0]), font["hmtx"][name])
            for name in font.getGlyphOrder()
        ]
        for font in fonts
    ]


def test_a_pdf_has_the_glyphs_that_matplotlib_would_embed_whatever_was_drawn_before(tmp_path):
    # An accented letter is made of other glyphs, which each PDF numbers in its own way.
    for name in "é", "Zoé ½":
        drawing = canvas.draw(catalogue.long_run, two_states(name))
        canvas.save(drawing, tmp_path / "ours.pdf")
    with matplotlib.rc_context(canvas.SETTINGS):
        drawing.figure.savefig(tmp_path / "theirs.pdf")
    ours, theirs = (embedded_glyphs(tmp_path / name) for name in ("ours.pdf", "theirs.pdf"))
    assert len(ours) == len(theirs) == 2
    for own, other in zip(ours, theirs, strict=True):
        assert len(own) > 10
        # Its tables for ligatures and the like make matplotlib keep some glyphs that are not used.
        assert all(glyph in other for glyph in own)
    # Each character's width is looked up by its glyph's new number.
    widths = [
        re.findall(rb"obj\n(\[ \d+ \[.*?)endobj", (tmp_path / name).read_bytes(), re.DOTALL)
        for name in ("ours.pdf", "theirs.pdf")
    ]
    assert len(widths[0]) == 2
    assert widths[0] == widths[1]
