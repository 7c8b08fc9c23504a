"""Study records made by hand, so that tests of the analysis and the report control every selection and time."""

import zlib
from contextlib import nullcontext
from types import SimpleNamespace
from unittest import mock

import numpy as np

from fsparity.catalogue import METHODS
from fsparity.study.analysis.experiments import analyse
from fsparity.study.records import DatasetRecord, FitRecord, MachineRecord, SeriesRecord, SettingRecord, StudyRecord
from fsparity.study.report import build_report

MACHINE = MachineRecord("bench", "Test processor", 2, "Linux", {"fsparity": "0.1.0"})


def dataset(name="corral", relevant=range(4), **fields):
    fields = {"source": name, "scoring": "truth"} | fields
    return DatasetRecord(name, relevant=tuple((feature,) for feature in relevant), **fields)


def series(method="cfs", data=None, *, name=None, params=None, backend="native", **fields):
    known = METHODS.get(method)
    setting = SettingRecord(
        name or method,
        method,
        params or {},
        known.family if known else "other",
        known.output({}) if known else "subset",
    )
    defaults = {
        "experiment": "mine",
        "n_features": (8, 16),
        "n_samples": (10, 20, 40),
        "repetitions": 3,
        "version": "fsparity 0.1.0" if backend == "native" else "Tool 1.0",
        "evidence": "none" if backend == "native" else "original",
    }
    return SeriesRecord(setting=setting, backend=backend, dataset=data or dataset(), **defaults | fields)


def study(*all_series, **fields):
    defaults = {
        "name": "mine",
        "preset": None,
        "protocol": "default",
        "seed": 0,
        "machines": {"a": MACHINE},
        "parity": (),
    }
    return StudyRecord(series=all_series, **defaults | fields)


def fits(one, choose=None, seconds=lambda m, n: 1e-6 * m * n):
    """Every fit of a series. `choose(m, n, repetition)` gives a selection; by default noise that fades with n."""
    choose = choose or _noisy(one)
    return [
        FitRecord(m, n, repetition, "ok", seconds(m, n), np.array(choose(m, n, repetition), np.int64), 0.25, "a")
        for m in one.n_features
        for n in one.n_samples
        for repetition in range(one.repetitions)
    ]


def _noisy(one):
    rng = np.random.default_rng(zlib.crc32(f"{one.setting.id} {one.dataset.id}".encode()))
    strength = rng.uniform(0.05, 0.5)

    def choose(m, n, _):
        scores = rng.normal(size=m) + strength * n**0.5 * (np.arange(m) < len(one.dataset.relevant))
        return np.argsort(-scores) if one.setting.output == "ranking" else np.flatnonzero(scores > 1.5)

    return choose


def analysed(one, its_fits, protocol="default"):
    return analyse(study(one, protocol=protocol), lambda _: its_fits).results[0]


def report(folder, record, read_fits=fits, weights=None):
    store = nullcontext(SimpleNamespace(study=record, fits=read_fits))
    with mock.patch("fsparity.study.report.build.open_results", return_value=store):
        return build_report(folder, weights)


def paper_series(repetitions):
    """Every series of both papers, on their grids."""
    filters = ["chi2", "infogain", "relieff", "mrmr", "fcbf", "cfs", "consistency", "interact"]
    wrappers = ["wrapper-c45", "wrapper-knn", "wrapper-nb"]
    classic = [dataset(name) for name in ("corral", "led", "monk1", "monk2", "monk3", "xor", "parity")]
    redundancy = [
        dataset(f"redundancy-{r}", source="redundancy", options={"rho": r}) for r in (0.0, 0.2, 0.4, 0.6, 0.8)
    ]
    colon, kdd = ([dataset(name, (), scoring="svm")] for name in ("colon", "kddcup99"))
    pseudo = [dataset("colon-pseudo", (), scoring="pseudo-truth")]
    sizes = tuple(2**power for power in range(3, 15))
    parts = [
        ("2012", ["cfs", "consistency", "interact"], classic[:2], sizes[:5], sizes[:8]),
        ("classic", filters, classic, sizes[:5], sizes),
        ("microarray", [*filters, "fsp"], [dataset(f"sd{i}") for i in (1, 2, 3)], sizes[3:10], (9, 27, 81, 243)),
        ("redundancy", filters, redundancy, (100,), (2000, 5000, 10000)),
        ("wrappers", wrappers, classic[:2] + classic[4:], sizes[:5], sizes[:10]),
        ("embedded", ["fsp"], classic, sizes[:5], sizes),
        ("embedded", ["svm-rfe"], classic[:1], sizes[:5], sizes),
        ("colon", filters, colon + pseudo, (*sizes[3:8], 2000), (9, 27, 62)),
        ("kddcup99", [*filters, "fsp", "svm-rfe"], kdd, (8, 16, 41), sizes),
        ("kddcup99", wrappers, kdd, (8, 16, 41), sizes[:8]),
    ]
    return [
        series(
            method,
            data,
            params={"solver": "fast"} if method == "svm-rfe" else {},
            experiment=experiment,
            n_features=n_features,
            n_samples=n_samples,
            repetitions=repetitions,
            pseudo_relevant=(0, 1) if data.scoring == "pseudo-truth" else (),
        )
        for experiment, methods, datasets, n_features, n_samples in parts
        for method in methods
        for data in datasets
    ]
