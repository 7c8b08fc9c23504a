"""This module writes the report as one HTML page, with its styles, script and pictures inside it."""

import base64
import struct
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from fsparity.plumbing.version import __version__
from fsparity.reporting.canvas import DOTS_PER_INCH
from fsparity.reporting.document import Picture, Section

_CSS_PIXELS_PER_INCH = 104


class _Image(NamedTuple):
    data: str
    width: int
    height: int


class Title(NamedTuple):
    heading: str
    short: str
    setting: str


def page_html(title: Title, sections: Sequence[Section], files: Mapping[str, bytes]) -> str:
    def image(picture: Picture) -> _Image:
        png = files[f"figures/{picture.name}.png"]
        size = (pixels * _CSS_PIXELS_PER_INCH // DOTS_PER_INCH for pixels in struct.unpack(">II", png[16:24]))
        return _Image(base64.b64encode(png).decode(), *size)

    environment = Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"kind": lambda block: type(block).__name__, "image": image}
    return environment.get_template("page.html").render(title=title, sections=sections, version=__version__)
