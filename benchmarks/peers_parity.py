"""Compare other libraries with the originals, and write the tables of docs/peers.md: `make peers-parity`."""

import re
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.peer_settings import SETTINGS, Setting
from fsparity.parity import ImplementationParity, check_implementation

_PAGE = Path(__file__).parents[1] / "docs" / "peers.md"
_N_GENERATED, _N_PLAIN, _TOLERANCE = 200, 30, 1e-5
_NEAR = ("ties", "tolerance", "scale")


def _plain_tables(inputs: str) -> list[tuple[Any, Any]]:
    """Return tables of 100 rows, with 8 columns of varying relevance and two equal classes."""
    rng, y = np.random.default_rng(0), np.arange(100) % 2
    tables = [rng.normal(size=(100, 8)) + np.outer(y, rng.permutation(8) / 5) for _ in range(_N_PLAIN)]
    return [(np.digitize(X, (0, 1)) if inputs == "nominal" else X, y) for X in tables]


def _check(setting: Setting, examples: Any) -> ImplementationParity:
    options = {"tolerance": _TOLERANCE, "params": setting.params, "backend": "original", "time_limit": 60}
    result = check_implementation(setting.function, setting.method, examples, [setting.inputs], **options)
    print(f"{setting.library} {setting.name}: {result}\n", file=sys.stderr)
    return result


def _counts(result: ImplementationParity) -> list[int]:
    counts = [result.counts[outcome] for outcome in ("identical", *_NEAR, "different")]
    return [*counts, result.examples - sum(counts)]


def _spelled(numbers: list[Any]) -> str:
    return " ".join(f"{round(number, 9) + 0:.3g}" for number in numbers) or "none"


def _smallest(result: ImplementationParity) -> list[str]:
    """Describe the smallest mismatch, preferring a real difference to a near miss."""
    by_outcome = {each.outcome: each for each in result.mismatches}
    found = by_outcome.get("different") or next(iter(by_outcome.values()), None)
    if found is None or not found.answer:
        return ["none" if found is None else found.detail, "", ""]
    part = next(iter(found.answer))
    columns = "; ".join(map(_spelled, [*zip(*found.X, strict=True), found.y]))
    expected = found.expected.get(part, [*found.expected.values()][-1])
    return [f"`{columns}`", f"{part} `{_spelled(found.answer[part])}`", f"`{_spelled(expected)}`"]


def _table(head: str, rows: list[list[Any]]) -> str:
    names = head.split(", ")
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in (names, ["---"] * len(names), *rows))


def main() -> None:
    counts, inputs = [], []
    for setting in SETTINGS:
        generated, plain = _check(setting, _N_GENERATED), _check(setting, _plain_tables(setting.inputs))
        library, agreeing = f"{setting.library} {version(setting.library)}", sum(_counts(plain)[: 1 + len(_NEAR)])
        counts.append([library, f"`{setting.name}`", setting.method, setting.inputs, *_counts(generated), agreeing])
        inputs.append([f"{setting.library} `{setting.name}`", *_smallest(generated)])
    tables = {
        "counts": _table(
            "Library, Name, Method, Inputs, Identical, Ties, Tolerance, Scale, Different, Failed, Plain", counts
        ),
        "inputs": _table("Code, Input, Its answer, The original's", inputs),
    }
    pattern = r"(<!-- (\w+) -->\n).*?(<!-- end -->)"
    _PAGE.write_text(re.sub(pattern, lambda at: at[1] + tables[at[2]] + at[3], _PAGE.read_text(), flags=re.DOTALL))
    print(*tables.values(), sep="\n")


if __name__ == "__main__":
    main()
