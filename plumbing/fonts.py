"""Gives a figure's text the fonts that its letters need. Matplotlib's own font lacks most Asian scripts."""

from collections.abc import Iterator
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from fsparity.plumbing.atomic import replacing
from fsparity.plumbing.cache import cache_folder
from fsparity.plumbing.messages import some_of, warn


def add_fallback_fonts(figure: Figure) -> None:
    """Let each text fall back on a font that has its letters. Warn of any letters that no font has."""
    lacking: dict[str, None] = {}
    for text in figure.findobj(Text):
        if not text.get_text().isascii():
            families = {letter: _family_with(letter) for letter in text.get_text() if not letter.isascii()}
            text.set_fontfamily([*dict.fromkeys([*text.get_fontfamily(), *filter(None, families.values())])])
            lacking |= {letter: None for letter, family in families.items() if family is None}
    if lacking:
        warn(f"No font here can draw {some_of([*lacking])}. Install one for that script, such as Debian's fonts-noto.")


@cache
def _family_with(letter: str) -> str | None:
    for path in _font_files():
        if (font := font_manager.get_font(path)).get_char_index(ord(letter)) and "Last Resort" not in font.family_name:
            if all(entry.fname != path for entry in font_manager.fontManager.ttflist):
                font_manager.fontManager.addfont(path)
            return str(font.family_name)
    return None


def _font_files() -> Iterator[str]:
    """Yield Matplotlib's own font, those that are installed with fsparity, and then those of the system."""
    import noto_cjk_sans_otc
    import pymupdf_fonts

    yield str(font_manager.findfont("DejaVu Sans"))
    yield str(noto_cjk_sans_otc.FONT_PATH)
    # FiraGO adds Devanagari and Thai. Its package holds it as bytes, and Matplotlib needs a file.
    if not (unpacked := cache_folder() / "FiraGO-Regular.ttf").exists():
        unpacked.parent.mkdir(parents=True, exist_ok=True)
        with replacing(unpacked) as scratch:
            scratch.write_bytes(pymupdf_fonts.myfont("figo"))
    yield str(unpacked)
    yield from sorted(font_manager.findSystemFonts(), key=lambda path: ("Regular" not in path, path))
