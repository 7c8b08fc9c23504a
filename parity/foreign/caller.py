"""A user's code runs in a worker process, where it may hang or die without harm."""

import signal
import sys
import time
from contextlib import suppress
from typing import Any

import cloudpickle

from fsparity.parity.foreign.answers import Returns
from fsparity.parity.foreign.service import Fault
from fsparity.plumbing.arrays import Array, Indices
from fsparity.plumbing.errors import BackendError, InputError, TimeLimitError
from fsparity.plumbing.messages import first_line
from fsparity.processes.role import Death, Role
from fsparity.processes.supervisor import Supervisor
from fsparity.selections.selection import Selection

_SERVICE = "fsparity.parity.foreign.service:ForeignService"
_PATIENCE_AFTER_A_HANG = 50  # after a hang, wait this many times the code's slowest answer
_LEAST_LIMIT = 1.0
_HANGS_TO_GIVE_UP = 3


class Caller:
    def __init__(self, code: Any, output: str, returns: Returns, time_limit: float) -> None:
        self._role = Role("the implementation", _SERVICE, (_portable(code), output, returns), _explain_death)
        self._supervisor, self._time_limit = Supervisor(), time_limit
        self._slowest: float | None = None
        self._n_hangs = 0

    @property
    def only_hangs(self) -> bool:
        return self._slowest is None and self._n_hangs >= _HANGS_TO_GIVE_UP

    def load(self) -> None:
        try:
            with self._supervisor.worker(self._role):
                pass
        except BackendError as error:
            raise InputError(f"Cannot load the implementation: {error}. Check that its module imports.") from None

    def answer(self, X: Array, y: Indices) -> Selection | Fault:
        limit = self._time_limit
        if self._n_hangs and self._slowest is not None:  # or more hangs would take most of the run
            limit = min(limit, max(_LEAST_LIMIT, _PATIENCE_AFTER_A_HANG * self._slowest))
        try:
            with self._supervisor.worker(self._role) as worker:
                began = time.monotonic()
                answer: Selection | Fault = worker.call("answer", X, y, limit)
                self._slowest = max(self._slowest or 0.0, time.monotonic() - began)
                return answer
        except TimeLimitError:
            self._n_hangs += 1
            return Fault("hang", f"it gave no answer within {limit:.3g} s")
        except BackendError as error:
            return Fault("crash", str(error))

    def close(self) -> None:
        self._supervisor.close()


def _portable(code: Any) -> str | bytes:
    """Pickle the code unless it is a name. Include its module if that cannot be imported, as may be so under pytest."""
    if isinstance(code, str):
        return code
    module = sys.modules.get(getattr(code, "__module__", None) or "")
    is_stray = module is not None and not _is_on_the_path(module.__name__)
    try:
        if is_stray:
            cloudpickle.register_pickle_by_value(module)
        return bytes(cloudpickle.dumps(code))
    except Exception as error:  # an object's pickling can fail in any way
        raise InputError(
            f"The implementation runs in a process of its own, and cannot be sent there: {first_line(error)}. "
            "Name it as 'MODULE:NAME'."
        ) from error
    finally:
        if is_stray:
            cloudpickle.unregister_pickle_by_value(module)


def _is_on_the_path(module: str) -> bool:
    top = module.partition(".")[0]
    finders = (finder for finder in sys.meta_path if "pytest" not in type(finder).__module__)
    return top == "__main__" or any(finder.find_spec(top, None) for finder in finders)


def _explain_death(_title: str, death: Death) -> BackendError:
    cause = f"exit status {death.status}"
    with suppress(ValueError):
        cause = signal.Signals(-death.status).name
    last_words = death.output.strip().rpartition("\n")[2][:200]
    return BackendError(f"its process ended with {cause}" + f", after printing {last_words!r}" * bool(last_words))
