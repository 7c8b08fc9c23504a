"""fsparity raises these errors and this warning on purpose. Each message is one line: the cause, then the remedy."""

from fsparity.plumbing.sizes import as_size


class FsparityError(Exception):
    """This is the base of every error whose message is meant for the user."""


class InputError(FsparityError, ValueError):
    """A table, file, name or parameter cannot be used."""


class UnsupportedError(InputError):
    """A class or option of Weka's has no native twin."""


class TooLargeError(InputError):
    """Something takes more memory than there is."""

    def __init__(self, what: str, needed: int, free: int, remedy: str) -> None:
        super().__init__(what, needed, free, remedy)

    @property
    def cause(self) -> str:
        return f"{self.args[0]} takes {as_size(self.args[1])} of memory, and {as_size(self.args[2])} is free."

    def __str__(self) -> str:
        return f"{self.cause} {self.args[3]}"


class CellTypeError(InputError, TypeError):
    """A cell holds something that is neither a number nor a label, such as a list."""


class BackendError(FsparityError, RuntimeError):
    """A backend failed during a fit."""


class BackendUnavailableError(BackendError):
    """The tool behind a backend is not installed."""


class RefusedError(BackendError):
    """The original tool does not accept this input."""


class TimeLimitError(BackendError):
    """A fit ran past its time limit and was stopped."""


class MemoryLimitError(BackendError):
    """A fit ran out of memory."""


class InputWarning(UserWarning):
    """A table or a result is probably not what was meant. The work goes on."""
