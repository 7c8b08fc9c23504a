"""fsparity raises these errors and this warning on purpose. Each message is one line: the cause, then the remedy."""


class FsparityError(Exception):
    """This is the base of every error whose message is meant for the user."""


class InputError(FsparityError, ValueError):
    """A table, file, name or parameter cannot be used."""


class UnsupportedError(InputError):
    """A class or option of Weka's has no native twin."""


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
