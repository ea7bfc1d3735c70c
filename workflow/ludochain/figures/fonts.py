"""The fonts of a figure: its own, others for the characters that it lacks, and their embedding."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import pairwise
from typing import Any

from fontTools import subset
from fontTools.ttLib import TTFont, getTableModule, newTable
from matplotlib import font_manager
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.text import Text

from ludochain.config.source import unknown
from ludochain.errors import InputError

#: This font has a box for every character.
PLACEHOLDERS = "Last Resort"
MOST_QUOTED = 8
#: A font's tables for choosing and placing glyphs. A PDF has already done both.
LAYOUT_TABLES = ["GDEF", "GPOS", "GSUB", "MATH", "kern"]


@cache
def _installed() -> list[FontEntry]:
    """matplotlib caches its list of fonts for good, so this adds any that were installed since."""
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):
            fontManager.addfont(path)
    fonts = [font for font in fontManager.ttflist if not font.name.startswith(PLACEHOLDERS)]
    return sorted(fonts, key=lambda f: ("Sans" not in f.name, f.name, f.weight != 400, f.fname))


def require_font(name: str) -> None:
    if name in font_manager.font_family_aliases or name in fontManager.get_font_names():
        return
    if name not in (names := dict.fromkeys(font.name for font in _installed())):
        raise InputError(f"style: {unknown('font', name, names)}")


def _covered(path: str, characters: set[str]) -> set[str]:
    font = font_manager.get_font(path)
    return {character for character in characters if font.get_char_index(ord(character))}


def _lacking(text: Text) -> set[str]:
    characters = {c for c in text.get_text() if not c.isascii() and c.isprintable()}
    for family in text.get_fontfamily():
        if characters:
            properties = text.get_fontproperties().copy()
            properties.set_family(family)
            characters -= _covered(font_manager.findfont(properties), characters)
    return characters


def _fallbacks(lacking: set[str]) -> Iterator[str]:
    """Fonts for these characters, which are removed from the set as they are found."""
    for font in _installed():
        if not lacking:
            return
        if font.style == "normal" and (found := _covered(font.fname, lacking)):
            lacking -= found
            yield font.name


def add_fallbacks(texts: Sequence[Text]) -> str:
    """Give these texts the fonts that they need. Returns a warning if one is not installed."""
    needy = {text: characters for text in texts if (characters := _lacking(text))}
    if not needy:
        return ""
    lacking = set[str]().union(*needy.values())
    families = list(_fallbacks(lacking))
    for text in needy:
        text.set_fontfamily([*text.get_fontfamily(), *families])
    return _warning(lacking) if lacking else ""


@contextmanager
def embedding_only_glyphs() -> Iterator[None]:
    """Leave out of a PDF's fonts what it has no use for, since reading that is slow.

    matplotlib has no setting for this, so the function with which it opens a font is replaced.
    """
    load_font = subset.load_font

    def load_stripped(path: Any, options: subset.Options) -> TTFont:
        return _stripped(load_font(path, options), os.fspath(path), options.font_number)

    subset.load_font = load_stripped
    try:
        yield
    finally:
        subset.load_font = load_font


def _stripped(font: TTFont, path: str, face: int) -> TTFont:
    """The font without its `LAYOUT_TABLES`. Of a TrueType font, a PDF needs only the glyphs."""
    for table in LAYOUT_TABLES:
        if table in font:
            del font[table]
    if "glyf" not in font:
        return font
    names, outlines, metrics = _glyphs_of(path, face)
    font.setGlyphOrder(names)
    glyf, hmtx, cmap = (newTable(table) for table in ("glyf", "hmtx", "cmap"))
    # Subsetting changes the glyphs that it keeps, so each PDF gets its own.
    glyphs = map(getTableModule("glyf").Glyph, outlines)
    glyf.glyphOrder, glyf.glyphs = names, dict(zip(names, glyphs, strict=True))
    hmtx.metrics = metrics.copy()
    cmap.tableVersion, cmap.tables = 0, []
    font["glyf"], font["hmtx"], font["cmap"] = glyf, hmtx, cmap
    if "post" in font:
        del font["post"]
    return font


@cache
def _glyphs_of(path: str, face: int) -> tuple[list[str], list[bytes], dict[str, tuple[int, int]]]:
    """A name for each of a TrueType font's glyphs, its outline as stored, and its spacing."""
    with TTFont(path, fontNumber=face) as font:
        font.setGlyphOrder(names := [f"glyph{n}" for n in range(font["maxp"].numGlyphs)])
        stored = font.getTableData("glyf")
        outlines = [stored[start:end] for start, end in pairwise(font["loca"].locations)]
        return names, outlines[: len(names)], font["hmtx"].metrics


def _warning(characters: set[str]) -> str:
    some = " ".join(sorted(characters)[:MOST_QUOTED]) + " …" * (len(characters) > MOST_QUOTED)
    return (
        f"No installed font has {some}, so figures show boxes in their place. Install one that "
        "does (for Chinese, Japanese and Korean, Noto Sans CJK), and draw the figures again."
    )
