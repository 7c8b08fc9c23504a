"""Classic feature selection with the same selections as Weka and the MATLAB originals."""

from typing import TYPE_CHECKING

from fsparity.core.lazy import exports
from fsparity.core.version import __version__ as __version__

if TYPE_CHECKING:
    from fsparity.bridge.backend import shutdown
    from fsparity.bridge.health import check_backends
    from fsparity.core.errors import (
        BackendError,
        BackendUnavailableError,
        FsparityError,
        InputError,
        MemoryLimitError,
        RefusedError,
        TimeLimitError,
    )
    from fsparity.core.files import read_table, write_table
    from fsparity.core.selection import Selection
    from fsparity.core.table import Table
    from fsparity.core.weka_options import from_weka
    from fsparity.functions import (
        chi2_scores,
        fsp_scores,
        infogain_scores,
        mrmr_scores,
        relieff_scores,
        select,
        svm_rfe_scores,
    )
    from fsparity.parity.checks import assert_parity
    from fsparity.selectors.rankers import FSP, MRMR, SVMRFE, ChiSquared, InfoGain, ReliefF
    from fsparity.selectors.subsets import CFS, FCBF, Consistency, Interact, Wrapper

__all__ = [
    "CFS", "FCBF", "FSP", "MRMR", "SVMRFE", "BackendError", "BackendUnavailableError", "ChiSquared", "Consistency",
    "FsparityError", "InfoGain", "InputError", "Interact", "MemoryLimitError", "RefusedError", "ReliefF", "Selection",
    "Table", "TimeLimitError", "Wrapper", "assert_parity", "check_backends", "chi2_scores", "from_weka", "fsp_scores",
    "infogain_scores", "mrmr_scores", "read_table", "relieff_scores", "select", "shutdown", "svm_rfe_scores",
    "write_table",
]  # fmt: skip

# Imported on first use, so that `fsparity --help` loads no NumPy and `select` no scikit-learn.
_HOMES = {
    "bridge.backend": "shutdown",
    "bridge.health": "check_backends",
    "core.errors": "BackendError BackendUnavailableError FsparityError InputError MemoryLimitError RefusedError "
    "TimeLimitError",
    "core.files": "read_table write_table",
    "core.selection": "Selection",
    "core.table": "Table",
    "core.weka_options": "from_weka",
    "functions": "select chi2_scores fsp_scores infogain_scores mrmr_scores relieff_scores svm_rfe_scores",
    "parity": "assert_parity",
    "selectors.rankers": "ChiSquared FSP InfoGain MRMR ReliefF SVMRFE",
    "selectors.subsets": "CFS Consistency FCBF Interact Wrapper",
    "study": "",
}


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:
    __getattr__ = exports(__name__, _HOMES)
