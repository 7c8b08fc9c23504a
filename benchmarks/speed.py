"""Times native, the original tools and the Python peers in one run: `make bench`, or `make bench-short`."""

import argparse
import pickle
import sys
from pathlib import Path

from benchmarks.cells import CELLS, Cell
from benchmarks.peers import PEERS, Peer, as_codes
from benchmarks.release import compare_with_release
from benchmarks.speed_report import Row, draw_chart, missed_targets, print_report
from benchmarks.trial import Trial, run_trial, through_select
from benchmarks.workloads import DATA, WORKLOADS, Workload
from fsparity.api import dispatch
from fsparity.bridge.tools import shutdown
from fsparity.core.atomic import replacing
from fsparity.core.catalogue import METHODS

_ORIGINAL_SECONDS, _PEER_SECONDS, _SHORT_SECONDS = 30.0, 5.0, 3.0
_RELIEFF_SECONDS = 1200.0  # its ranking of `tall` is worth the wait
_NATIVE_SECONDS = 600.0


def _time_peer(peer: Peer, workload: Workload, limit: float, threads: int) -> Trial:
    given = as_codes(workload) if peer.needs_codes else workload
    return run_trial(lambda data: (peer.fit(data.X, data.y, threads), None), given, limit, threads)


def measure(cell: Cell, workload: Workload, short: bool) -> Row:
    def native(threads: int) -> Trial:
        return run_trial(
            through_select(cell.method, threads=threads, **cell.params), workload, _NATIVE_SECONDS, threads
        )

    method = METHODS[cell.method]
    row = Row(cell, native(1))
    enough = 1.2 * cell.target * row.native.seconds  # to show the target even if the other side is stopped
    if method.has_counterpart(cell.params):
        row.provenance = dispatch.provenance(method, "original", cell.params)
        shutdown()
        limit = _SHORT_SECONDS if short else _RELIEFF_SECONDS if cell.method == "relieff" else _ORIGINAL_SECONDS
        limit = limit if short or cell.against != "original" else max(limit, enough)
        row.original = run_trial(through_select(cell.method, "original", **cell.params), workload, limit)
    for peer in PEERS.get(cell.method, ()) if cell.group == "main" else ():
        if short and not (peer.threaded or peer.name == cell.against):
            continue
        limit = _ORIGINAL_SECONDS if peer.threaded or peer.name == cell.against else _PEER_SECONDS
        limit = _SHORT_SECONDS if short else limit
        row.peers.append((peer.name, 1, row.native, _time_peer(peer, workload, limit, 1)))
        if peer.threaded and not short:
            row.peers.append((peer.name, 2, native(2), _time_peer(peer, workload, limit, 2)))
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", action="store_true", help="the main cells only, stopping others after 3 s")
    parser.add_argument("--method", action="append", choices=METHODS)
    parser.add_argument("--workload", action="append", choices=WORKLOADS)
    parser.add_argument("--group", action="append", choices=("main", "general", "parts"))
    parser.add_argument("--data-dir", type=Path, default=DATA, help="holds madelon.mat and KDD Cup's file")
    parser.add_argument("--chart", type=Path, help="write the chart here")
    parser.add_argument("--resume", type=Path, help="keep finished cells in this file, and skip those that it holds")
    options = parser.parse_args()
    rows: list[Row] = []
    kept: list[Row] = pickle.loads(options.resume.read_bytes()) if options.resume and options.resume.exists() else []
    for cell in CELLS:
        wanted = cell.method in (options.method or METHODS) and cell.workload in (options.workload or WORKLOADS)
        if not wanted or cell.group not in (options.group or (["main"] if options.short else [cell.group])):
            continue
        if cell.workload.startswith("madelon") and not (options.data_dir / "madelon.mat").is_file():
            print(f"Left out {cell.workload}: give --data-dir a folder with madelon.mat.", file=sys.stderr)
            continue
        if all(row.cell != cell for row in kept):
            kept.append(measure(cell, WORKLOADS[cell.workload](options.data_dir), options.short))
        if options.resume:
            with replacing(options.resume) as scratch:
                scratch.write_bytes(pickle.dumps(kept))
        rows.append(next(row for row in kept if row.cell == cell))
        print(rows[-1].summary(), file=sys.stderr)
    print_report(rows)
    if options.chart:
        draw_chart(rows, options.chart)
    slower = compare_with_release([row.cell for row in rows if row.cell.group != "parts"], options.data_dir)
    sys.exit(bool(missed_targets(rows) or slower))


if __name__ == "__main__":
    main()
