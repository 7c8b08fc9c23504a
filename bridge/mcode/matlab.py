"""This service drives MATLAB through matlabengine."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fsparity.bridge.mcode.service import MService
from fsparity.plumbing.arrays import Floats
from fsparity.plumbing.errors import BackendUnavailableError


class MatlabService(MService):
    title = "MATLAB"

    def _start(self) -> None:
        try:
            import matlab.engine
        except (ImportError, OSError, RuntimeError):  # the last two arise if the package cannot find MATLAB
            raise BackendUnavailableError(
                "Backend 'matlab' needs MATLAB and the matlabengine release that matches it. "
                "Install both (pip install matlabengine), or use backend 'octave' or 'native'."
            ) from None
        self._matlab = matlab
        try:
            self._engine = matlab.engine.start_matlab("-nodesktop -singleCompThread")
        except matlab.engine.EngineError as error:
            raise BackendUnavailableError(
                f"MATLAB did not start ({' '.join(str(error).split())}). Check its licence, or use backend 'octave'."
            ) from None

    def _matrix(self, array: Floats) -> Any:
        return self._matlab.double(np.ascontiguousarray(array))

    def _feval(self, function: str, arguments: Sequence[object], n_outputs: int) -> Any:
        engine = self._matlab.engine
        try:
            return getattr(self._engine, function)(*arguments, nargout=n_outputs)
        except (engine.RejectedExecutionError, engine.EngineError):
            raise self._death() from None
        except (engine.MatlabExecutionError, SyntaxError) as error:
            raise self._failure(error) from None
