"""The fonts of a figure: its own, and others for the characters that it lacks."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.text import Text

from ludochain.config.source import unknown
from ludochain.errors import InputError

#: This font has a box for every character.
PLACEHOLDERS = "Last Resort"
MOST_QUOTED = 8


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


def _warning(characters: set[str]) -> str:
    some = " ".join(sorted(characters)[:MOST_QUOTED]) + " …" * (len(characters) > MOST_QUOTED)
    return (
        f"No installed font has {some}, so figures show boxes in their place. Install one that "
        "does (for Chinese, Japanese and Korean, Noto Sans CJK), and draw the figures again."
    )
