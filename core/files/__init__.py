"""Reading and writing tables in the formats that people have."""

from fsparity.core.files.formulas import spreadsheet_text
from fsparity.core.files.read import read_table
from fsparity.core.files.write import check_destination, write_table

__all__ = ["check_destination", "read_table", "spreadsheet_text", "write_table"]
