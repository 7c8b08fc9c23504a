"""Sphinx's settings for the manual: `make docs`."""

import inspect
from pathlib import Path
from typing import Any

import fsparity

project, release, copyright = "fsparity", fsparity.__version__, "the fsparity authors, under GPL-3.0-or-later"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.autosummary", "sphinx.ext.napoleon"]
html_theme, html_title = "furo", "fsparity"
html_static_path, html_css_files = ["site"], ["site.css"]
html_show_sourcelink = html_copy_source = False
templates_path, exclude_patterns = ["site"], ["site"]
myst_heading_anchors = 3
default_role = "literal"
autodoc_typehints = "none"
napoleon_use_ivar = True
napoleon_use_param = napoleon_use_rtype = False

_REFERENCE = Path(__file__).with_name("reference")
_TITLES = {
    "fsparity": "Selecting, evaluating and files",
    "fsparity.parity": "Parity",
    "fsparity.study": "Studies",
    "fsparity.study.measures": "Measures",
}


def _write_reference(_app: Any, _config: Any) -> None:
    """From each package's public names, so that none can be forgotten."""
    packages = fsparity, fsparity.parity, fsparity.study, fsparity.study.measures
    lines = ["Reference", "=========", ""]
    for package in packages:
        names = (name for name in package.__all__ if callable(getattr(package, name)))
        title = _TITLES[package.__name__]
        lines += [title, "-" * len(title), "", f".. currentmodule:: {package.__name__}", "", ".. autosummary::"]
        lines += ["   :toctree:", "   :nosignatures:", "   :template: name.rst", ""]
        lines += [*(f"   {name}" for name in sorted(names, key=lambda name: (name[0].isupper(), name))), ""]
    _REFERENCE.mkdir(exist_ok=True)
    (_REFERENCE / "index.rst").write_text("\n".join(lines))


def _is_internal(_app: Any, _what: str, name: str, member: Any, skip: bool, _options: Any) -> bool:
    """Members are public if they are documented in full, or are one of a few plain properties."""
    if name in ("X", "y", "columns", "names", "selection", "selected", "fused_ranking", "passed", "differ"):
        return not (isinstance(member, property) or inspect.isfunction(member))
    is_scikit_learns_plumbing = name.endswith(("_request", "_routing", "set_output"))
    return skip or is_scikit_learns_plumbing or not (inspect.isfunction(member) and "----" in (member.__doc__ or ""))


def _link_to_pages(_app: Any, _path: Path, _parent: str, content: list[str]) -> None:
    """The README links to files at the top of the repository, which the site holds as pages."""
    for name in ("CHANGELOG.md", "CONTRIBUTING.md"):
        content[0] = content[0].replace(f"]({name}", f"](docs/{name.lower()}")


def setup(app: Any) -> None:
    app.connect("include-read", _link_to_pages)
    app.connect("config-inited", _write_reference)
    app.connect("autodoc-skip-member", _is_internal)
