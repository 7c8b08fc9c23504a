"""These options have a table worked on in blocks, so that it need not fit in memory."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fsparity.cli.option_groups import PATH, option
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.errors import InputError, TooLargeError

if TYPE_CHECKING:
    from fsparity.tabular.table import Table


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

    def read(self, read: Callable[..., "Table"], method: Method, backend: str, params: Params) -> "Table":
        """Read the table in blocks if that was asked for and the method can take them, and otherwise into memory."""
        from fsparity.blocks.sites import site_for
        from fsparity.fitting.in_blocks import methods_instead, works_in_blocks
        from fsparity.native.paths import bytes_for_kernels
        from fsparity.plumbing.memory import limited_to

        if backend == "native" and works_in_blocks(method, params):
            return read(**self.given)
        user = method.id + f" on {backend}" * (backend != "native")
        if self.scheduler is not None:
            raise InputError(f"{user} needs the whole table in one process. {methods_instead(params)}")
        site = site_for(self.memory_limit, None, self.temp_dir)
        try:
            with limited_to(max(1, site.limit - bytes_for_kernels()) if site and site.limit else None):
                return read()
        except TooLargeError as error:
            remedy = methods_instead(params) + " Give one of them a --memory-limit." * (site is None)
            raise InputError(f"{error.cause} {user} needs the whole table in memory. {remedy}") from None
