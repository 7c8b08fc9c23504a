"""This module turns Java's exceptions into errors in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fsparity.bridge.jvm.memory import memory_failure
from fsparity.plumbing.errors import BackendError, BackendUnavailableError, RefusedError

_LONGEST_REASON = 300
_CLOSE_CUTS = "two cut points of a numeric column are closer than 1e-6"
_PLAIN_REASONS = {
    "duplicate bin range": _CLOSE_CUTS,
    "duplicate labels": _CLOSE_CUTS,
    "multi-valued nominal": "SVM-RFE takes no nominal column with more than two values",
    "NaN returned from estimator": "naive Bayes overflows on huge values",
    "Not enough training instances": "it has fewer rows than folds",
}


@contextmanager
def translating() -> Iterator[None]:
    import jpype

    try:
        yield
    except jpype.JClass("java.lang.LinkageError") as error:
        raise BackendUnavailableError(
            f"A Java class does not fit this Weka ({_describe(error)}). "
            "If it is in FSPARITY_INTERACT_PATH, compile its source against python-weka-wrapper3's weka.jar."
        ) from None
    except jpype.JException as error:
        raise _explain(error) from None


def _explain(error: Any) -> BackendError:
    description = _describe(error)
    if failure := memory_failure("Weka", description):
        return failure
    kind = str(error.getClass().getName())
    if kind == "java.lang.ClassNotFoundException" and (name := str(error.getMessage())).startswith("weka."):
        return RefusedError(f"This Weka has no class {name}. Check its spelling; packages of your own are not loaded.")
    if kind != "weka.core.WekaException" and not _thrown_by_weka(error):
        return BackendError(f"The Weka bridge failed ({description}). Report this, and use backend 'native'.")
    reason = next((plain for phrase, plain in _PLAIN_REASONS.items() if phrase in description), description)
    return RefusedError(f"Weka refuses this table: {reason[:_LONGEST_REASON]}. Use backend 'native', or other options.")


def _thrown_by_weka(error: Any) -> bool:
    """Return whether Weka threw the error, so that a fault in our own Java code does not pass for a refusal."""
    classes = (str(frame.getClassName()) for frame in error.getStackTrace())
    return next((name for name in classes if name.startswith(("weka.", "fsparity."))), "").startswith("weka.")


def _describe(error: Any) -> str:
    return " ".join(str(error.toString()).removeprefix("java.lang.Exception: ").split()).rstrip(".!")
