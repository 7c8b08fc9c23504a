"""`fsparity apply` reduces another file by a saved selection."""

from pathlib import Path

import click

from fsparity.cli.block_options import LimitOptions
from fsparity.cli.console import err, showing_progress
from fsparity.cli.option_groups import PATH, with_option_groups
from fsparity.cli.table_options import FILE_HELP, OUTPUT_ENDINGS, LayoutOptions
from fsparity.plumbing.messages import printable

_SMALL = 1 << 22
_NO_LIMIT = "1 PB"  # a file that is not small goes through in blocks, with or without a limit


@click.command(epilog=f"SELECTION: What select, evaluate or compare printed with --json.\n\nFILE: {FILE_HELP}")
@click.argument("selection", type=PATH, metavar="SELECTION")
@click.argument("file", type=PATH, metavar="FILE")
@click.option("--output", type=PATH, required=True, metavar="FILE", help=f"Where to write it, as {OUTPUT_ENDINGS}.")
@click.option("--target", metavar="COLUMN", help="The target, if it has another name here. It may be absent.")
@click.option("--labels", type=PATH, metavar="FILE", help="Take the target from this file, matching samples by name.")
@with_option_groups
def apply(
    selection: Path,
    file: Path,
    output: Path,
    target: str | None,
    labels: Path | None,
    limits: LimitOptions,
    reading: LayoutOptions,
) -> None:
    """Reduce a test file, or unlabelled data, to the selected features, matched by name."""
    from fsparity.api import applying

    is_large = file.expanduser().is_dir() or (file.expanduser().exists() and file.expanduser().stat().st_size > _SMALL)
    in_blocks = ({"memory_limit": _NO_LIMIT} if is_large else {}) | limits.given
    with showing_progress():
        table = applying.apply(selection, file, output, target=target, labels=labels, **reading.given, **in_blocks)
    more = " and the target" if table.is_labelled.any() else ", without labels,"
    err.print(printable(f"Wrote {table.n_samples:,} row(s) of {table.n_features:,} feature(s){more} to {output}."))
