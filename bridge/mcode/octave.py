"""This service drives Octave through oct2py."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fsparity.bridge.mcode.service import MService
from fsparity.plumbing.arrays import Floats
from fsparity.plumbing.errors import BackendUnavailableError
from fsparity.processes.wire import Send


class OctaveService(MService):
    title = "Octave"

    def __init__(self, send: Send, authors: Path | None, executable: Path) -> None:
        self._executable = executable
        super().__init__(send, authors)

    def _start(self) -> None:
        self._configure()
        try:
            import oct2py
        except ModuleNotFoundError:
            raise BackendUnavailableError(
                "Backend 'octave' needs oct2py. Run pip install oct2py, or use backend 'native'."
            ) from None
        if not hasattr(oct2py, "octave"):
            raise BackendUnavailableError(
                f"Octave did not start. Check that {str(self._executable)!r} runs, or use backend 'native'."
            )
        self._oct2py = oct2py

    def _configure(self) -> None:
        """Configure the session that importing oct2py starts, which can be done only through the environment."""
        for name in [name for name in os.environ if name.upper().startswith("OCT2PY_")]:
            del os.environ[name]
        os.environ.update(
            OCTAVE_EXECUTABLE=shlex.quote(str(self._executable)),
            OCTAVE_CLI_OPTIONS="--no-history",
            OCT2PY_LOAD_OCTAVERC="false",
            OCT2PY_BACKEND="disable",
            OCT2PY_TEMP_DIR=".",  # the worker's scratch folder, which goes when the worker does
        )

    def _matrix(self, array: Floats) -> Floats:
        return array

    def _feval(self, function: str, arguments: Sequence[object], n_outputs: int) -> Any:
        try:
            return self._oct2py.octave.feval(function, *arguments, nout=n_outputs)
        except Exception as error:
            if _follows_from_death(error):
                raise self._death() from None
            if isinstance(error, self._oct2py.Oct2PyError):
                raise self._failure(error) from None
            raise


def _follows_from_death(error: BaseException | None) -> bool:
    """Return whether the error stems from the end of Octave's output, which oct2py wraps only in some places."""
    from pexpect import EOF  # comes with oct2py

    return error is not None and (isinstance(error, EOF) or _follows_from_death(error.__context__))
