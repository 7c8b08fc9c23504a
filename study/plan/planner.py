"""This module turns a study file and the caller's choices into the list of series to run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from fsparity.catalogue import METHODS, choose_method
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.suggest import choose_from
from fsparity.study.datasets.cells import Source
from fsparity.study.datasets.real import REAL_DATA, load_real
from fsparity.study.plan.backends import concrete_backend, counterpart, most_features, parse_backends, serving
from fsparity.study.plan.data import SOURCES, Dataset, DatasetMaker, dataset_id
from fsparity.study.plan.format import DatasetEntry, MethodEntry, StudyFile, check_study, naming
from fsparity.study.plan.loading import Block, LoadedStudy, Study, load_study
from fsparity.study.plan.settings import make_setting
from fsparity.study.protocols.editions import find_protocol
from fsparity.study.protocols.model import Protocol
from fsparity.study.records import SettingRecord
from fsparity.tabular.table import Table

DEFAULT_REPETITIONS = 10


@dataclass(frozen=True, eq=False)
class Series:
    """A series is one setting on one backend and one data set."""

    experiment: str
    setting: SettingRecord
    backend: str
    source: Source
    n_features: tuple[int, ...]
    n_samples: tuple[int, ...]
    repetitions: int
    optional: bool = False
    """An optional series is left out where its tool is missing."""

    @property
    def name(self) -> tuple[str, str, str, str]:
        return self.experiment, self.setting.id, self.source.dataset.id, self.backend

    @property
    def cells(self) -> list[tuple[int, int]]:
        return [(m, n) for m in self.n_features for n in self.n_samples]


@dataclass
class Plan:
    name: str
    preset: str | None
    options: StudyFile
    """These are the file's study-wide keys, with the caller's overrides."""
    protocol: Protocol
    series: list[Series] = field(default_factory=list)
    tables: dict[str, Table] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def load_real_data(self, data_dir: str | Path | None) -> None:
        for name in REAL_DATA.keys() & {series.source.table for series in self.series}:
            self.tables[name] = load_real(name, data_dir, self.protocol.drawing.coded_by_appearance.get(name, ()))


def make_plan(
    study: Study,
    methods: Sequence[str] = (),
    datasets: Sequence[str] = (),
    backends: Sequence[str] = (),
    begun_under: Protocol | None = None,
    **overrides: Any,
) -> Plan:
    """Plan a study.

    `overrides` are study-wide keys of the file, and None leaves a key as it is. `begun_under` is the protocol of an
    existing store.
    """
    loaded = load_study(study)
    given = check_study({key: value for key, value in overrides.items() if value is not None})
    options = loaded.file.model_copy(update={key: getattr(given, key) for key in given.model_fields_set})
    methods, datasets, backends = (
        [words] if isinstance(words, str) else words for words in (methods, datasets, backends)
    )
    plan = Plan(loaded.name, loaded.preset, options, find_protocol(options.protocol))
    if begun_under and begun_under.name == options.protocol and begun_under != plan.protocol:
        plan.notes.append(
            f"This folder was begun under edition {begun_under.edition} of the {begun_under.name} protocol, and goes "
            f"on under it. For edition {plan.protocol.edition}, use another folder."
        )
        plan.protocol = begun_under
    planner = _Planner(loaded, plan, parse_backends(backends), given.repetitions)
    with naming(loaded.label):
        planner.expand(methods, datasets)
    return plan


def _matching(wanted: Sequence[str], known: Mapping[str, str], others: Sequence[str], kind: str) -> dict[str, bool]:
    """Map each id that `wanted` names, directly or by its method or source, to whether the study lacks it."""
    found: dict[str, bool] = {}
    for name in wanted:
        ids = [name] if name in known else [own for own, base in known.items() if base == name]
        if not ids and name not in others and "." not in name:
            remedy = (
                choose_method(name, known) if kind == "method" else choose_from(name, dict.fromkeys([*known, *others]))
            )
            raise InputError(f"Unknown {kind} {name!r}. {remedy}")
        found |= dict.fromkeys(ids, False) or {name: True}
    return found


@dataclass
class _Planner:
    loaded: LoadedStudy
    plan: Plan
    backends: Mapping[str, list[str]]
    repetitions: int | None
    _meanings: dict[tuple[str, ...], object] = field(default_factory=dict)
    _planned: dict[tuple[str, ...], int] = field(default_factory=dict)

    def expand(self, methods: Sequence[str], datasets: Sequence[str]) -> None:
        blocks = list(self.loaded.blocks())
        entries = [list(self._settings(block)) for block in blocks]
        own_methods = {setting.id: setting.method for listed in entries for setting, _ in listed}
        own_datasets = {dataset_id(entry): entry.source or "" for block in blocks for entry in block.datasets}
        wanted_methods = _matching(methods, own_methods, list(METHODS), "method")
        wanted_datasets = _matching(datasets, own_datasets, SOURCES, "data set")
        added = [MethodEntry(method=name) for name, lacking in wanted_methods.items() if lacking]
        for block, listed in zip(blocks, entries, strict=True):
            chosen = [(setting, entry) for setting, entry in listed if not methods or setting.id in wanted_methods]
            chosen += [(self._setting(entry, "--method"), entry) for entry in added]
            for dataset in self._datasets(block, wanted_datasets) if chosen else ():
                for setting, entry in chosen:
                    if self._is_new(block, setting, dataset, chosen_by_caller=bool(methods or datasets)):
                        self._add(block, setting, entry, dataset)
        self._check_choices()

    def _settings(self, block: Block) -> Iterator[tuple[SettingRecord, MethodEntry]]:
        for position, entry in enumerate(block.methods):
            key = f"{block.keys['methods']}[{position}]"
            setting = self._setting(entry, key)
            self._claim(("method", setting.id), setting, key)
            yield setting, entry

    def _setting(self, entry: MethodEntry, key: str) -> SettingRecord:
        return make_setting(entry, key, self.loaded.folder, self.plan.protocol.preparation.params)

    def _datasets(self, block: Block, wanted: Mapping[str, bool]) -> Iterator[Dataset]:
        maker = DatasetMaker(self.loaded.folder, self.plan.tables)
        entries = {
            f"{block.keys['datasets']}[{position}]": entry
            for position, entry in enumerate(block.datasets)
            if not wanted or dataset_id(entry) in wanted
        }
        entries |= {f"--dataset {name}": DatasetEntry(source=name) for name, lacking in wanted.items() if lacking}
        for key, entry in entries.items():
            dataset = maker.make(entry, key, block)
            self._claim(("dataset", block.name, dataset.record.id), dataset, key)
            yield dataset

    def _claim(self, name: tuple[str, ...], meaning: object, key: str) -> None:
        if self._meanings.setdefault(name, meaning) != meaning:
            raise InputError(f'{key}: Another entry is also called {name[-1]!r}. Give one of them id = "...".')

    def _is_new(self, block: Block, setting: SettingRecord, dataset: Dataset, *, chosen_by_caller: bool) -> bool:
        """Return whether this setting and data set are not yet planned in the experiment.

        One that the caller adds reaches every part of an experiment, and runs only in the first. Other repeats raise.
        """
        name = (block.name, setting.id, dataset.record.id)
        self._planned[name] = self._planned.get(name, 0) + 1
        if self._planned[name] > 1 and not chosen_by_caller:
            raise InputError(
                f"{block.keys['methods']}: {setting.id} runs on {dataset.record.id} twice in {block.name!r}. "
                "Remove one entry, or give each experiment its own name."
            )
        return self._planned[name] == 1

    def _add(self, block: Block, setting: SettingRecord, entry: MethodEntry, dataset: Dataset) -> None:
        options, protocol = self.plan.options, self.plan.protocol
        only_class = protocol.preparation.one_against_rest.get((setting.method, dataset.record.source))
        source = Source(dataset.record, options.seed, protocol, dataset.table, dataset.kept, only_class)
        if block.is_preset:
            grid = protocol.grid(block.name, setting.method, (tuple(block.n_features), tuple(block.n_samples)))
            block = replace(block, n_features=[*grid[0]], n_samples=[*grid[1]])
        repetitions = self.repetitions or block.repetitions or options.repetitions or DEFAULT_REPETITIONS
        widths, n_samples = dataset.grid(block)
        for backend, optional in self._backends(setting, entry).items():
            if n_features := self._within_reach(setting, backend, widths):
                grid = n_features, tuple(n_samples)
                self.plan.series.append(Series(block.name, setting, backend, source, *grid, repetitions, optional))

    def _within_reach(self, setting: SettingRecord, backend: str, n_features: Sequence[int]) -> tuple[int, ...]:
        most = most_features(setting, backend)
        if most is None or max(n_features) <= most:
            return tuple(n_features)
        note = f"On {backend}, {setting.id} takes at most {most:,} features, so its wider cells were left out."
        if note not in self.plan.notes:
            self.plan.notes.append(note)
        return tuple(count for count in n_features if count <= most)

    def _backends(self, setting: SettingRecord, entry: MethodEntry) -> dict[str, bool]:
        """Map each backend of the setting to whether it is optional."""
        own = self.backends.get(setting.id) or self.backends.get(setting.method)
        named = own or self.backends.get("") or entry.backends
        backends = named or self.plan.options.backends
        if not own and len(set(backends)) > 1 and counterpart(setting) is None and (only := serving(setting, backends)):
            where = "natively" if only[0] == "native" else f"on {only[0]}"
            if (note := f"{setting.id} has no counterpart, so it ran {where} only.") not in self.plan.notes:
                self.plan.notes.append(note)
            return {only[0]: False}
        with naming("backends"):
            required = dict.fromkeys((concrete_backend(setting, backend) for backend in backends), False)
        extra = [] if named else serving(setting, self.plan.options.backends_if_available or ())
        return required | {backend: True for backend in extra if backend not in required}

    def _check_choices(self) -> None:
        if not self.plan.series:
            raise InputError("No experiment runs these methods on these data sets. Widen --method or --dataset.")
        running = {name: None for one in self.plan.series for name in (one.setting.id, one.setting.method)}
        for name in self.backends:
            if name and name not in running:
                raise InputError(f"--backend names {name!r}, which does not run. {choose_from(name, running)}")
