import warnings
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from fsparity import InputWarning
from fsparity.plumbing.fonts import add_fallback_fonts
from fsparity.reporting.document import Cell, Sheet
from fsparity.reporting.folder import publish
from fsparity.reporting.latex import sheet_latex


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("moves", range(7))
def test_an_interrupted_report_leaves_the_old_one_whole(tmp_path, monkeypatch, moves):
    publish(tmp_path, {"report.html": b"old", "tables/a.csv": b"old", "tables/gone.csv": b"old"})
    before, move, countdown = contents(tmp_path), Path.replace, iter(range(moves, -100, -1))

    def interrupted(path, target):
        if next(countdown) == 0:
            raise KeyboardInterrupt
        return move(path, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        publish(tmp_path, {"report.html": b"new", "tables/a.csv": b"new", "figures/more.png": b"new"})
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["血圧と年齢", "혈압", "血压", "ความดัน", "रक्तचाप", "давление"])
def test_names_in_other_scripts_are_drawn(tmp_path, name):
    figure = Figure()
    figure.add_subplot().set_yticks([0], [name])
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph|No font")
        add_fallback_fonts(figure)
        figure.savefig(tmp_path / "figure.png")
        figure.savefig(tmp_path / "figure.pdf")
    assert (tmp_path / "figure.png").stat().st_size > 1000


def test_a_letter_that_no_font_has_is_named():
    figure = Figure()
    figure.text(0, 0, "\U00013001")
    with pytest.warns(InputWarning, match="fonts-noto"):
        add_fallback_fonts(figure)


def test_a_long_table_is_cut_to_fit_a_paper():
    text = sheet_latex(Sheet("long", "Scores.", ["n"], [[Cell(str(n), n)] for n in range(2000)], most_printed=25))
    assert (len(text.splitlines()) < 40, "first 25 of 2,000 rows" in text, "longtable" in text) == (True, True, False)
