"""The store hands a study's results to the analysis and the report as these records."""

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
    """A setting is a method with its parameters."""

    id: str
    """This is the method's id, unless the study names the setting."""
    method: str
    """This is an id in the catalogue, or the import path of a scikit-learn selector."""
    params: Params
    """Only parameters that differ from the defaults are listed."""
    family: str
    """The family is filter, embedded, wrapper or other."""
    output: Literal["ranking", "subset"]


@dataclass(frozen=True)
class DatasetRecord:
    id: str
    """The id is unique within an experiment: corral, redundancy-0.4, colon-pseudo, or the name of a user's table."""
    source: str
    """This names the generator or loader (corral, corral-2012, redundancy, colon and so on), or is "file"."""
    scoring: Scoring
    """Error is measured against known relevant features, by a cross-validated SVM, or against the method's own choice.
    """
    relevant: tuple[tuple[int, ...], ...] = ()
    """With "truth", these are the groups of interchangeable relevant features, by identity. Among the built-in data
    sets, only sd1 to sd3 have groups of more than one.
    """
    options: Params = field(default_factory=dict)
    """These are the generator's options, such as rho."""


@dataclass(frozen=True)
class SeriesRecord:
    """A series is one setting on one backend and one data set, with the grid that was planned for it."""

    experiment: str
    """This names the part of the study, such as classic or microarray in the presets. By default it is the study's
    name.
    """
    setting: SettingRecord
    backend: str
    dataset: DatasetRecord
    n_features: tuple[int, ...]
    n_samples: tuple[int, ...]
    repetitions: int
    version: str
    """This says what ran, such as "Weka 3.9.7"."""
    evidence: Evidence
    """For a tool, this says whether the original or our second implementation ran. It is "none" for native."""
    pseudo_relevant: tuple[int, ...] = ()
    """With "pseudo-truth", these are the identities that this setting chose on the whole table."""
    feature_names: tuple[str, ...] = ()
    """For a real table, this gives the column's name for each identity."""


@dataclass(frozen=True, slots=True)
class FitRecord:
    n_features: int
    n_samples: int
    repetition: int
    status: Status
    seconds: float | None
    selection: Indices | None
    """This is a ranking or an ascending subset of identities. An identity is a feature's place in the cell, from 0 to
    m-1, before any shuffle.
    """
    svm_error: float | None
    machine: str
    """This is a key of `StudyRecord.machines`."""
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
        """Return the path that every native fit takes when a study times it on this machine."""
        return "compiled" if "numba" in self.versions else "numpy"


@dataclass(frozen=True)
class GridMismatch:
    """A `GridMismatch` records that two backends chose differently on one table of the grid."""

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
    """This record holds all of a study but its fits, which are read one series at a time."""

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
    """The notes say what a reader must know, such as that Weka was missing and the study ran natively only."""
    edition: int = 1
    """This is the edition of the protocol."""
