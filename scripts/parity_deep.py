"""Check every method, and then each search, option and measure alone, against the real tools: `make parity-deep`."""

import argparse
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from fsparity.catalogue import METHODS
from fsparity.parity import MethodParity, check_generated

_FILTER_EXAMPLES, _OTHER_EXAMPLES = 2000, 300


class Run(NamedTuple):
    method: str
    setting: dict[str, Any]
    examples: int
    seed: int


def _runs(share: float, seed: int) -> Iterator[Run]:
    """Yield the runs. Methods of one family that have a setting in common divide its examples among them."""
    for method in METHODS.values():
        for setting in ({}, *method.recorded_apart):
            sharing = [
                each for each in METHODS.values() if each.family == method.family and setting in each.recorded_apart
            ]
            examples = _FILTER_EXAMPLES if method.family == "filter" else _OTHER_EXAMPLES
            examples //= len(sharing) if method in sharing and "target_type" not in setting else 1
            yield Run(method.id, dict(setting), max(1, round(examples * share)), seed)


def _check(run: Run) -> MethodParity:
    params = dict(run.setting)
    target_type = params.pop("target_type", "auto")
    options = {
        "target_type": target_type,
        "weighted": params.pop("weighted_rows", False),
        "vary": True,
        "seed": run.seed,
        "deep": not run.setting and run.examples >= 300,
    }
    return check_generated(run.method, run.examples, params=params, save_to=Path("parity-mismatches"), **options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--share", type=float, default=1.0, help="run this share of the examples")
    parser.add_argument("--only", action="append", help="run only those whose line would hold this text")
    options = parser.parse_args()
    runs = {f"{run.method} {run.setting}": run for run in _runs(options.share, options.seed)}
    runs = {name: run for name, run in runs.items() if any(text in name for text in options.only or [""])}
    passed = True
    with ProcessPoolExecutor() as processes:
        for name, result in zip(runs, processes.map(_check, runs.values()), strict=True):
            passed &= result.passed
            print(
                f"{name}: {result.examples} examples, {result.refusals} refusals, {len(result.mismatches)} mismatches"
            )
            for line in [result.note] * bool(result.refusals) + [
                f"{one.detail}: {one.command}" for one in result.mismatches
            ]:
                print(f"    {line}")
            sys.stdout.flush()
    sys.exit(not passed)


if __name__ == "__main__":
    main()
