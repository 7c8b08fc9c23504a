"""This module finds and reads a preset or a user's study file."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fsparity.plumbing.errors import InputError
from fsparity.plumbing.suggest import choose_from
from fsparity.study.plan.format import DatasetEntry, Experiment, MethodEntry, StudyFile, check_study, naming

Study = str | Path | Mapping[str, Any]

PRESETS = {path.stem: path for path in sorted(Path(__file__).with_name("presets").glob("*.toml"))}

_REQUIRED = ("methods", "datasets", "n_features", "n_samples")


@dataclass(frozen=True)
class Block:
    """A block is an experiment with every key filled in."""

    name: str
    methods: list[MethodEntry]
    datasets: list[DatasetEntry]
    n_features: list[int]
    n_samples: list[int]
    repetitions: int | None
    keys: dict[str, str]
    """This says where each of the fields above stands in the file."""
    is_preset: bool


@dataclass(frozen=True)
class LoadedStudy:
    file: StudyFile
    name: str
    preset: str | None
    label: str
    """Error messages call the study by this label."""
    folder: Path
    """Relative paths start in this folder."""

    def blocks(self) -> Iterator[Block]:
        for position, preset in enumerate(self.file.include):
            if preset not in PRESETS:
                raise InputError(f"include[{position}]: Unknown preset {preset!r}. {choose_from(preset, PRESETS)}")
            yield from load_study(preset).blocks()
        for position, experiment in enumerate(self.file.experiments):
            yield self._complete(experiment, f"experiments[{position}].")
        if not self.file.experiments and (not self.file.include or any(getattr(self.file, key) for key in _REQUIRED)):
            yield self._complete(self.file, "")

    def _complete(self, experiment: Experiment, prefix: str) -> Block:
        values = {key: getattr(experiment, key) or getattr(self.file, key) for key in _REQUIRED}
        for key, value in values.items():
            if value is None:
                raise InputError(f"{prefix}{key}: This key is missing. Add it as a list: {key} = [...]")
        keys = {key: prefix + key if getattr(experiment, key) else key for key in _REQUIRED}
        # Not the file's name: a renamed copy must find the results of the original.
        name = experiment.name or self.file.name or "study"
        return Block(name, **values, repetitions=experiment.repetitions, keys=keys, is_preset=self.preset is not None)


def load_study(study: Study) -> LoadedStudy:
    if isinstance(study, Mapping):
        file = check_study(study)
        return LoadedStudy(file, file.name or "study", None, "The study", Path.cwd())
    preset = study if isinstance(study, str) and study in PRESETS else None
    path = PRESETS[preset] if preset else Path(study)
    if not path.is_file():
        raise InputError(f"{study} is neither a study file nor a preset. {choose_from(study, PRESETS)}")
    with naming(str(study)):
        file = check_study(_read_toml(path))
    return LoadedStudy(file, preset or file.name or path.stem, preset, str(study), path.resolve().parent)


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"This is not TOML in UTF-8: {error}. Correct the file.") from error
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror}. Check its permissions.") from error
