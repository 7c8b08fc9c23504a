"""Comparison of the native methods with the original tools."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fsparity.parity.checks import assert_parity, check_generated, check_table
    from fsparity.parity.junit import write_junit
    from fsparity.parity.results import MethodParity
else:
    from fsparity.core.lazy import exports

    __getattr__ = exports(
        __name__,
        {"checks": "assert_parity check_generated check_table", "junit": "write_junit", "results": "MethodParity"},
    )

__all__ = ["MethodParity", "assert_parity", "check_generated", "check_table", "write_junit"]
