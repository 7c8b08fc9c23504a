"""This module keeps a spreadsheet from running a CSV cell as a formula."""

import re

# A lone sign or a signed number is harmless, and is a common class label.
_FORMULA = re.compile(r"(?![+-][0-9.]*\Z)'*[=+\-@\t\r]")


def spreadsheet_text(text: str) -> str:
    """Return the text for a CSV cell, with an apostrophe in front if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def plain_text(cell: str) -> str:
    """Undo `spreadsheet_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
