"""This module compiles every kernel ahead of use, by fitting each method to each kind of table with its own kernels."""

import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import product

import numpy as np

from fsparity.api import dispatch
from fsparity.catalogue import METHODS
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.native.paths import taking
from fsparity.native.runtime.stamps import is_stamped, stamp
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Array
from fsparity.plumbing.cores import usable_cores
from fsparity.tabular.table import Table

_EVERYTHING = "everything"


def compile_everything() -> None:
    """Compile every kernel.

    Filters and learners share few kernels, so two processes compile them side by side. This process then adds any that
    were lost when the two raced to write the cache.
    """
    if not is_stamped(_EVERYTHING) and usable_cores() > 1:
        progress.note("Compiling every kernel, which takes a few minutes.")
        with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
            list(processes.map(_fit_all, [{"filter"}, {"wrapper", "embedded"}]))
    _fit_all({"filter", "wrapper", "embedded"})
    stamp(_EVERYTHING)


def _fit_all(families: set[str]) -> None:
    for method in (method for method in METHODS.values() if method.family in families):
        for table, setting in _fits(method):
            params = dict(setting)
            if params.pop("target_type", None) == "numeric":
                table = replace(table, labels=table.labels + np.linspace(0, 1, table.n_samples), classes=())
            if params.pop("weighted_rows", False):
                table = replace(table, weights=np.linspace(1, 2, table.n_samples))
            with taking("compiled"):
                dispatch.run(table, method, "native", method.resolve(params))


def _fits(method: Method) -> Iterator[tuple[Table, Params]]:
    native_only = [{each.name: value} for each in method.parameters for value in each.native_only]
    settings = [dict(setting) for setting in ({}, *method.recorded, *method.recorded_apart, *native_only)]
    rng = np.random.default_rng(0)
    for dtype, order in product((np.float64, np.float32), "CF"):

        def table(values: Array, n_levels: int = 0, dtype: type = dtype, order: str = order) -> Table:
            levels = {0: tuple(map(str, range(n_levels)))} if n_levels else {}
            labels, values = np.arange(len(values)) % 2, np.array(values, dtype, order=order)  # type: ignore[call-overload]
            values[:, 0] = np.arange(len(values)) % (n_levels or 2)
            return Table(values, labels, ("a", "b"), levels)

        yield from product([table(rng.normal(size=(30, 4))), table(rng.integers(2, size=(30, 4)))], settings)
        if method.learner is not None and method.evaluator.gives == "merits":
            yield table(rng.integers(2, size=(128, 10))), {"start": (1, 2, 3, 4), "search": "greedy"}
            yield table(rng.normal(size=(420, 12))), {"start": (1, 2, 3, 4), "search": "greedy"}
        if method.family == "filter":
            bits, numbers = rng.integers(2, size=(2100, 20)), rng.normal(size=(1100, 20))
            takes_gaps = method.evaluator.under(method.defaults).accepts.missing_values
            with_gaps = np.where((numbers > 2) & takes_gaps, np.nan, numbers)
            shapes = bits, np.hstack((bits, rng.random((2100, 1)))), numbers, with_gaps, rng.normal(size=(70, 1000))
            yield from ((table(values), {}) for values in shapes)
            yield table(with_gaps, n_levels=300), {}
            yield table(np.tile(numbers[:300], (8, 1))), {}
            of_numbers = [each for each in settings if each.get("target_type") == "numeric"]
            yield from product([table(with_gaps, n_levels=300)], of_numbers)
            yield from [(table(bits), {"n_features_to_select": 3})] * (method.output({}) == "ranking")
            yield from (
                (table(rng.normal(size=(30, 60))), each) for each in settings if each.get("search") == "genetic"
            )
