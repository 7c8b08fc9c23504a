"""Weka's supervised Discretize filter replaces each number by the range between two cuts in which it lies."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fsparity.files.formats.arff_header import Attribute
from fsparity.model.references import attributes_in
from fsparity.native.preparations.mdl.codes import cut_points
from fsparity.native.preparations.mdl.cuts import CutFinder
from fsparity.native.preparations.mdl.kononenko import KononenkoCutFinder
from fsparity.plumbing.arrays import Floats
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.tabular.weights import refuse_weights
from fsparity.weka_command.dataset import Dataset
from fsparity.weka_command.filters.fitted import FittedFilter
from fsparity.weka_syntax.command_line import Options
from fsparity.weka_syntax.decimals import rounded

_BINARY, _NUMBERED, _BETTER_ENCODING, _KONONENKO, _INVERTED = _SWITCHES = ("-D", "-Y", "-E", "-K", "-V")
_SPREAD = "-spread-attribute-weight"


class _Made(NamedTuple):
    """This is one attribute of the result. It has no cuts if it is handed through."""

    attribute: Attribute
    source: int
    cuts: Floats | None = None
    weight: float = 1.0


class Discretize:
    def __init__(self, options: Options) -> None:
        self._range, self._precision = options.value("-R") or "first-last", options.decimals("-precision")
        self._on = [switch for switch in _SWITCHES if options.switch(switch)]
        self._spreads, self._common = options.switch(_SPREAD), options.common_switches()
        options.refuse_the_rest("The Discretize filter", ", ".join(("-R", *_SWITCHES, "-precision", _SPREAD)))

    def fit(self, data: Dataset, target: int, n_jobs: int) -> FittedFilter:
        listed = set(attributes_in(self._range, len(data.attributes), "-R"))
        made: list[_Made] = []
        for position, (attribute, cuts) in enumerate(zip(data.attributes, self._cuts(data, target), strict=True)):
            is_cut = attribute.kind in ("numeric", "date") and (position in listed) != (_INVERTED in self._on)
            made += self._replacements(attribute.name, position, cuts) if is_cut else [_Made(attribute, position)]
        without_cuts = [at for at, one in enumerate(made) if one.cuts is not None and not len(one.cuts)]
        with_cuts = [(at, one.cuts) for at, one in enumerate(made) if one.cuts is not None and len(one.cuts)]

        def bins(rows: Floats) -> Floats:
            binned = rows.copy()
            binned[:, without_cuts] = 0
            for at, cuts in with_cuts:
                binned[:, at] = cuts.searchsorted(rows[:, at])
            return np.where(np.isnan(rows), np.nan, binned)

        ranges = ",".join(part.strip() for part in self._range.split(","))
        return FittedFilter(
            options=[
                *self._on,
                "-R",
                ranges,
                "-precision",
                str(self._precision),
                _SPREAD * self._spreads,
                *self._common,
            ],
            attributes=[one.attribute for one in made],
            sources=[one.source for one in made],
            convert=bins,
            attribute_weights={at: one.weight for at, one in enumerate(made) if one.weight != 1},
        )

    def _cuts(self, data: Dataset, target: int) -> list[Floats]:
        """Return the cuts of every attribute, the class among them."""
        declared = data.attributes[target]
        if declared.kind != "nominal":
            raise InputError(
                f"Discretize needs a nominal class, and {quoted(declared.name)} is {declared.kind}. "
                "Name another with -c, or declare its values in an ARFF file."
            )
        table = data.table(target)
        table = table.with_unlabelled or table
        table = replace(table, labels=np.maximum(table.labels, 0))  # Weka counts a row without a class as of the first
        refuse_weights(table.weights, "Discretize")
        finder = KononenkoCutFinder if _KONONENKO in self._on else CutFinder
        cuts = cut_points(table, _BETTER_ENCODING in self._on, finder)
        return [*cuts[:target], np.empty(0), *cuts[target:]]

    def _replacements(self, name: str, position: int, cuts: Floats) -> list[_Made]:
        if _BINARY not in self._on or not len(cuts):
            return [_Made(Attribute(name, "nominal", self._labels(name, cuts)), position, cuts)]
        whole, weight = Attribute(name, "nominal"), 1 / len(cuts) if self._spreads else 1.0
        return [
            _Made(replace(whole, name=f"{name}_{number}", levels=self._labels(name, cut)), position, cut, weight)
            for number, cut in enumerate(cuts[:, None], start=1)
        ]

    def _labels(self, name: str, cuts: Floats) -> tuple[str, ...]:
        if not len(cuts):
            return ("'All'",)
        if _NUMBERED in self._on:
            return tuple(f"'B{number + 1}of{len(cuts) + 1}'" for number in range(len(cuts) + 1))
        ends = ["-inf", *(rounded(cut, self._precision) for cut in cuts.tolist())]
        labels = (*(f"'({low}-{high}]'" for low, high in pairwise(ends)), f"'({ends[-1]}-inf)'")
        if len(set(labels)) < len(labels):
            raise InputError(f"Two ranges of {quoted(name)} would have the same label. Raise -precision, or add -Y.")
        return labels
