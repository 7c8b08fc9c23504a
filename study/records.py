"""A study's results as the store hands them to the analysis and the report."""

from dataclasses import dataclass, field
from typing import Literal

from fsparity.fitting.provenance import Evidence
from fsparity.model.parameters import Params
from fsparity.parity.results import MethodParity
from fsparity.plumbing.arrays import Indices

ProtocolName = Literal["default", "as-published"]
Status = Literal["ok", "timeout", "memory", "crashed", "refused", "error", "skipped"]
Scoring = Literal["truth", "svm", "pseudo-truth"]


@dataclass(frozen=True)
class SettingRecord:
    """A method with its parameters."""

    id: str
    """The method's id, unless the study names the setting."""
    method: str
    """A catalogue id, or the import path of a scikit-learn selector."""
    params: Params
    """Those that differ from the defaults."""
    family: str
    """filter, embedded, wrapper or other."""
    output: Literal["ranking", "subset"]


@dataclass(frozen=True)
class DatasetRecord:
    id: str
    """Unique within an experiment: corral, redundancy-0.4, colon, colon-pseudo, or the name of a user's table."""
    source: str
    """The generator or loader (corral, corral-2012, redundancy, colon and so on), or "file"."""
    scoring: Scoring
    """Error against known relevant features, as an SVM's cross-validated error, or against the method's own choice."""
    relevant: tuple[tuple[int, ...], ...] = ()
    """With "truth": groups of interchangeable relevant features, by identity. Outside sd1-sd3 each holds one."""
    options: Params = field(default_factory=dict)
    """The generator's options, such as rho."""


@dataclass(frozen=True)
class SeriesRecord:
    """One setting on one backend and one data set, with the grid that was planned for it."""

    experiment: str
    """The part of the study: classic, microarray and so on for the presets; the study's name otherwise."""
    setting: SettingRecord
    backend: str
    dataset: DatasetRecord
    n_features: tuple[int, ...]
    n_samples: tuple[int, ...]
    repetitions: int
    version: str
    """What ran, such as "Weka 3.9.7"."""
    evidence: Evidence
    """For a tool, whether the original or our second implementation ran; "none" for native."""
    pseudo_relevant: tuple[int, ...] = ()
    """With "pseudo-truth": the identities that this setting chose on the whole table."""
    feature_names: tuple[str, ...] = ()
    """For a real table: the column's name for each identity."""


@dataclass(frozen=True, slots=True)
class FitRecord:
    n_features: int
    n_samples: int
    repetition: int
    status: Status
    seconds: float | None
    selection: Indices | None
    """A ranking or an ascending subset of identities: a feature's place, 0..m-1, in the cell before any shuffle."""
    svm_error: float | None
    machine: str
    """A key of `StudyRecord.machines`."""
    reason: str = ""


@dataclass(frozen=True)
class MachineRecord:
    host: str
    processor: str
    cores: int
    system: str
    versions: dict[str, str]

    @property
    def native_path(self) -> Literal["compiled", "numpy"]:
        """That of every native fit which a study times on it."""
        return "compiled" if "numba" in self.versions else "numpy"


@dataclass(frozen=True)
class GridMismatch:
    """Two backends that chose differently on one table of the grid."""

    setting: str
    dataset: str
    n_features: int
    n_samples: int
    repetition: int
    backends: tuple[str, str]
    detail: str
    file: str | None


@dataclass(frozen=True)
class StudyRecord:
    """All but the fits, which are read one series at a time."""

    name: str
    preset: str | None
    protocol: ProtocolName
    seed: int
    series: tuple[SeriesRecord, ...]
    machines: dict[str, MachineRecord]
    parity: tuple[MethodParity, ...]
    parity_skipped: bool = False
    pairs_compared: int = 0
    grid_mismatches: tuple[GridMismatch, ...] = ()
    notes: tuple[str, ...] = ()
    """What a reader must know, such as that Weka was missing and the study ran natively only."""
    edition: int = 1
    """Of the protocol."""
