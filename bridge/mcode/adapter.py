"""The caller's side of the Octave and MATLAB backends."""

import os
import shutil
from pathlib import Path

import numpy as np

from fsparity.bridge.environment import named_path
from fsparity.bridge.fitted import checked_columns, with_overheads
from fsparity.bridge.mcode.service import Call
from fsparity.bridge.worker import pool
from fsparity.bridge.worker.tool import Tool
from fsparity.core.catalogue import Method
from fsparity.core.errors import BackendError, BackendUnavailableError, RefusedError
from fsparity.core.parameters import Params
from fsparity.core.provenance import Provenance
from fsparity.core.selection import Selection
from fsparity.core.table import Table

_AUTHORS_POOL = 1000
_AUTHORS_FUNCTIONS = {"mid": "mrmr_mid_d", "miq": "mrmr_miq_d"}


def fit(table: Table, method: Method, backend: str, params: Params, time_limit: float | None) -> Selection:
    authors = _authors_folder(method)
    count = params["n_features_to_select"] or table.n_features
    if method.id == "fsp":
        call = Call("fsparity_fsp", (table.n_classes, params["max_epochs"], count), n_outputs=2)
    elif authors is None:
        call = Call("fsparity_mrmr", (count, params["scheme"], params["pool"] or table.n_features))
    else:
        call = _authors_mrmr(authors, params, count, table.n_features)
    answer = pool.call(_tool(backend, authors), "fit", call, table.values, table.labels, time_limit=time_limit)
    seconds, columns, *scores = answer.value
    if len(columns) != count:
        raise BackendError(
            f"{call.function} returned {len(columns)} column(s), not {count}. Check that code, or use backend 'native'."
        )
    ranking = checked_columns(columns - 1, table.n_features, call.function)
    selection = Selection(ranking=ranking, scores=scores[0] if scores else None, seconds=float(np.squeeze(seconds)))
    return with_overheads(selection, answer)


def provenance(method: Method, backend: str) -> Provenance:
    authors = _authors_folder(method)
    version = pool.call(_tool(backend, authors), "version").value
    if method.id == "fsp":
        return Provenance(backend, version, "reference")
    return Provenance(backend, version, "recorded" if authors is None else "original")


def _tool(backend: str, authors: Path | None) -> Tool:
    # A user's scripts get a worker to themselves, where they cannot shadow a function that ours call.
    slot = backend if authors is None else f"authors' mRMR in {backend}"
    if backend == "matlab":
        return Tool(slot, "MATLAB", "fsparity.bridge.mcode.matlab:MatlabService", (authors,))
    return Tool(slot, "Octave", "fsparity.bridge.mcode.octave:OctaveService", (authors, _find_octave()))


def _find_octave() -> Path:
    named = os.environ.get("OCTAVE_EXECUTABLE")
    if found := shutil.which(named) if named else shutil.which("octave-cli") or shutil.which("octave"):
        return Path(found).absolute()
    if named:
        raise BackendUnavailableError(
            f"Backend 'octave' needs GNU Octave, but OCTAVE_EXECUTABLE is {named!r}, which is not a program. "
            "Correct or unset it, or use backend 'native'."
        )
    raise BackendUnavailableError(
        "Backend 'octave' needs GNU Octave, but there is none on PATH. "
        "Install it (apt install octave, or brew install octave), or use backend 'native'."
    )


def _authors_folder(method: Method) -> Path | None:
    folder = named_path("FSPARITY_MRMR_PATH") if method.id == "mrmr" else None
    if folder is not None and not any((folder / f"{name}.m").is_file() for name in _AUTHORS_FUNCTIONS.values()):
        raise _missing_script(folder, " or ".join(f"{name}.m" for name in _AUTHORS_FUNCTIONS.values()))
    return folder


def _authors_mrmr(folder: Path, params: Params, count: int, n_features: int) -> Call:
    function = _AUTHORS_FUNCTIONS[params["scheme"]]
    if not (folder / f"{function}.m").is_file():
        raise _missing_script(folder, f"{function}.m")
    if min(params["pool"] or n_features, n_features) != min(_AUTHORS_POOL, n_features):
        raise RefusedError(
            f"The authors' mRMR has a fixed pool of {_AUTHORS_POOL}, so it cannot take pool={params['pool']}. "
            "Leave pool at its default, or use backend 'native'."
        )
    if count > _AUTHORS_POOL:
        raise RefusedError(
            f"The authors' mRMR ranks at most {_AUTHORS_POOL} features, not {count}. "
            "Lower n_features_to_select, or use backend 'native'."
        )
    return Call(function, (count,))


def _missing_script(folder: Path, script: str) -> BackendUnavailableError:
    return BackendUnavailableError(
        f"FSPARITY_MRMR_PATH is {str(folder)!r}, which has no {script}. "
        "Name the folder of the authors' scripts, or unset the variable."
    )
