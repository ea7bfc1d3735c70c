"""Read a font's file, and embed it in a PDF, in a fraction of the time that matplotlib takes.

matplotlib has no setting for either, so a function that it calls is replaced for a moment. The
figures look the same, and a release that stopped calling these would only be slower.
"""

import io
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any, NamedTuple

from fontTools import subset
from fontTools.ttLib import TTFont, getTableModule, newTable
from matplotlib.font_manager import FontProperties, findfont, get_font

#: A buffer of so many bytes holds the whole of a font for alphabets.
BUFFER = 2**21
#: A font's tables for choosing and placing glyphs. A PDF has already done both.
LAYOUT_TABLES = {"GDEF", "GPOS", "GSUB", "MATH", "kern"}
#: What a PDF needs of a TrueType font (ISO 32000-1, section 9.9), and the font's names and terms.
EMBEDDED_TABLES = {"cvt ", "fpgm", "glyf", "head", "hhea", "hmtx", "loca", "maxp", "prep"}
DESCRIPTIONS = {"name", "OS/2"}


def open_buffered(families: Sequence[str]) -> None:
    """Have matplotlib open these fonts with a large buffer. It keeps them open.

    It reads each glyph from the file whenever it measures or draws it, which with the usual buffer
    takes two thirds of the time of a text.
    """

    def buffered(file: Any, mode: str = "r", buffering: int = -1, *more: Any, **named: Any) -> Any:
        return open(file, mode, BUFFER if mode == "rb" else buffering, *more, **named)  # noqa: PTH123

    for weight in "normal", "bold":
        paths = [findfont(FontProperties(family=[family], weight=weight)) for family in families]
        with _replaced(io, "open", buffered):
            get_font(paths)


def embedding_only_glyphs() -> AbstractContextManager[None]:
    """While this lasts, a PDF's fonts are cut down without a pass over the glyphs left out."""
    return _replaced(subset, "Subsetter", _GlyphSubsetter)


@contextmanager
def _replaced(module: object, name: str, replacement: object) -> Iterator[None]:
    usual = getattr(module, name)
    setattr(module, name, replacement)
    try:
        yield
    finally:
        setattr(module, name, usual)


class _GlyphSubsetter(subset.Subsetter):  # type: ignore[misc]
    def subset(self, font: TTFont) -> None:
        tables = set(font.reader.keys())
        if "glyf" not in tables:
            for table in tables & LAYOUT_TABLES:
                del font[table]
            super().subset(font)
            return
        for table in tables - EMBEDDED_TABLES - DESCRIPTIONS:
            del font[table]
        glyphs = _glyphs_of(font.reader.file.name, self.options.font_number)
        # Any font must have its first glyph, which stands for a missing character.
        kept = sorted(glyphs.with_parts({0, *self.glyph_ids_requested}))
        self.glyph_index_map = {old: new for new, old in enumerate(kept)}
        glyphs.copy(kept, font)


class _Glyphs(NamedTuple):
    """A TrueType font's tables of glyphs, in which each is named by its number."""

    outlines: Any
    spacing: Any

    def with_parts(self, numbers: set[int]) -> set[int]:
        """These glyphs and those that they are made of, as an accented letter is."""
        parts = set[int]()
        for number in numbers:
            glyph = self.outlines.glyphs[str(number)]
            parts.update(map(int, glyph.getComponentNames(self.outlines)))
        return numbers | self.with_parts(parts) if parts else numbers

    def copy(self, numbers: list[int], font: TTFont) -> None:
        """Make these the font's only glyphs."""
        names = [str(number) for number in numbers]
        outlines, spacing = newTable("glyf"), newTable("hmtx")
        outlines.glyphOrder = names
        outlines.glyphs = {name: self.outlines.glyphs[name] for name in names}
        for glyph in outlines.glyphs.values():
            if glyph.isComposite():
                glyph.expand(self.outlines)  # It then knows its parts by name, not by position.
        spacing.metrics = {name: self.spacing[name] for name in names}
        font.setGlyphOrder(names)
        font["glyf"], font["hmtx"] = outlines, spacing


@cache
def _glyphs_of(path: str, face: int) -> _Glyphs:
    with TTFont(path, fontNumber=face) as font:
        font.setGlyphOrder([str(number) for number in range(font["maxp"].numGlyphs)])
        # fontTools' own subsetter also leaves out the outline for a missing character.
        font["glyf"]["0"] = getTableModule("glyf").Glyph()
        return _Glyphs(font["glyf"], font["hmtx"])
