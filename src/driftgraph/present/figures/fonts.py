"""Finding installed fonts for the letters that matplotlib's own font lacks."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from matplotlib.font_manager import findfont, findSystemFonts, fontManager, get_font

from driftgraph.errors import OutputError

BASE_FONT = "DejaVu Sans"
# Tried first. Many fonts have the Chinese characters, and few of those are made for running text.
_PREFERRED = ("Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "Meiryo", "Microsoft YaHei", "Nirmala UI")
_UNDRAWN = ("Cc", "Cf", "Zs", "Zl", "Zp")


def _lacking(file: str, letters: set[str]) -> set[str]:
    with suppress(OSError, RuntimeError):  # a font that has been removed, or is damaged
        font = get_font(file)
        return {letter for letter in letters if not font.get_char_index(ord(letter))}
    return letters


@cache
def _take_up_new_fonts() -> None:
    """matplotlib lists the fonts once, when it is first used, and never sees one that is installed later."""
    known = {Path(entry.fname) for entry in fontManager.ttflist}
    for file in sorted(findSystemFonts()):
        if Path(file) not in known:
            with suppress(OSError, RuntimeError, NotImplementedError):  # fonts of bitmaps, or damaged ones
                fontManager.addfont(file)


def _candidates() -> Iterator[tuple[str, str]]:
    """Each upright font's family and file: sans-serif ones first, and those for dialog boxes last."""
    _take_up_new_fonts()
    usable = [each for each in fontManager.ttflist if each.style == "normal" and "Resort" not in each.name]
    usable.sort(key=lambda each: (each.name not in _PREFERRED, "Sans" not in each.name, len(each.name), each.name))
    return ((each.name, each.fname) for each in usable)


def families_for(text: str) -> list[str]:
    """The font families that between them draw `text`."""
    families = [BASE_FONT]
    lacking = _lacking(findfont(BASE_FONT), {letter for letter in text if unicodedata.category(letter) not in _UNDRAWN})
    for family, file in _candidates() if lacking else ():
        if (still := _lacking(file, lacking)) != lacking:
            families, lacking = [*families, family], still
        if not lacking:
            break
    if lacking:
        letter = min(lacking)
        raise OutputError(
            f"No installed font has the letter {letter} ({unicodedata.name(letter, 'unnamed').lower()}). "
            "Install a font for that script, such as one of the Noto family, or save the figure as SVG."
        )
    return families
