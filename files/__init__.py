"""This package reads and writes tables in the common file formats."""

from fsparity.files.formulas import spreadsheet_text
from fsparity.files.read import read_table
from fsparity.files.write import check_destination, write_table

__all__ = ["check_destination", "read_table", "spreadsheet_text", "write_table"]
