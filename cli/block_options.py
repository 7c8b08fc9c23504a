"""These options have a table worked on in blocks, so that it need not fit in memory."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from fsparity.cli.option_groups import PATH, option


@dataclass(frozen=True)
class LimitOptions:
    memory_limit: str | None = option(
        "--memory-limit", metavar="SIZE", help="Work in blocks, and keep the whole process within this, such as 500MB."
    )
    temp_dir: Path | None = option("--temp-dir", type=PATH, metavar="FOLDER", help="Put their temporary files here.")

    @property
    def given(self) -> dict[str, Any]:
        """Return the options that the user gave, as keyword arguments of `read_table`."""
        return {name: value for name, value in asdict(self).items() if value is not None}


@dataclass(frozen=True)
class BlockOptions(LimitOptions):
    scheduler: str | None = option(
        "--scheduler", metavar="ADDRESS", help="Work in blocks on the workers of this Dask scheduler."
    )
