"""Writes a table as LaTeX, for `\\input` into a document. Its first line names the packages that it needs."""

from collections.abc import Iterable

from fsparity.reporting.document import Cell, Sheet

_WIDEST_PLAIN_COLUMN = 45
_ESCAPES = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    | {letter: f"{{{letter}}}" for letter in "[*"}  # after \\ or a rule, these would be read as its arguments
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\N{EN DASH}": "--",
        "\N{MULTIPLICATION SIGN}": r"$\times$",
        "±": r"$\pm$",
        "²": r"\textsuperscript{2}",
        "µ": r"$\mu$",
        "●": r"$\bullet$",
        "○": r"$\circ$",
    }
)


def sheet_latex(sheet: Sheet) -> str:
    cells = sheet.cells[: sheet.most_printed]
    wide = [any(len(row[column].text) > _WIDEST_PLAIN_COLUMN for row in cells) for column in range(len(sheet.headers))]
    wrapped = rf"p{{{0.6 / max(sum(wide), 1):.2f}\linewidth}}"
    columns = ["r" if numeric else wrapped if long else "l" for numeric, long in zip(sheet.numeric, wide, strict=True)]
    head = [r"\toprule", _row(map(Cell, sheet.headers)), r"\midrule"]
    if sheet.most_printed is None:
        lines = [
            r"% Needs \usepackage{booktabs,longtable}",
            rf"\begin{{longtable}}{{{''.join(columns)}}}",
            rf"\caption{{{escape(sheet.caption)}}} \\",
            *head,
            r"\endhead",
            *map(_row, cells),
            r"\bottomrule",
            r"\end{longtable}",
        ]
    else:
        cut = f" These are the first {len(cells)} of {len(sheet.rows):,} rows." * (len(cells) < len(sheet.rows))
        lines = [
            r"% Needs \usepackage{booktabs,graphicx}",
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{escape(sheet.caption + cut)}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{''.join(columns)}}}",
            *head,
            *map(_row, cells),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def escape(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text).translate(_ESCAPES)


def _row(cells: Iterable[Cell]) -> str:
    fields = (rf"\textbf{{{escape(cell.text)}}}" if cell.tone == "best" else escape(cell.text) for cell in cells)
    return " & ".join(fields) + r" \\"
