"""Time native, the original tools and the Python peers in one run: `make bench`, or `make bench-short`."""

import argparse
import pickle
import sys
from pathlib import Path

from benchmarks import praznik
from benchmarks.cells import CELLS, Cell
from benchmarks.defaults import under_the_defaults
from benchmarks.peers import PEERS, Peer, as_codes
from benchmarks.speed_report import Row, draw_chart, missed_targets, print_report, write_cells
from benchmarks.trial import Timing, run_trial, through_select
from benchmarks.workloads import DATA, FILES, WORKLOADS, Workload
from fsparity.api import dispatch
from fsparity.bridge.tools import shutdown
from fsparity.catalogue import METHODS
from fsparity.plumbing.atomic import replacing

_ORIGINAL_SECONDS, _PEER_SECONDS, _SHORT_SECONDS = 30.0, 4.0, 3.0
_LONGEST_SECONDS = 120.0
_NATIVE_SECONDS = 600.0


def _time_peer(peer: Peer, workload: Workload, limit: float, threads: int) -> Timing:
    given = as_codes(workload) if peer.needs_codes else workload
    return run_trial(lambda data: (peer.fit(data.X, data.y, threads), None), given, limit, threads)


def _against_praznik(cell: Cell, workload: Workload) -> Row:
    """Time native against praznik, with ready-made codes for both."""
    codes, peers = as_codes(workload), []
    for threads in (1, 2):
        native = run_trial(
            through_select(cell.method, threads=threads, **cell.params), codes, _NATIVE_SECONDS, threads, codes
        )
        peers.append(
            (
                cell.against,
                threads,
                native,
                praznik.run(cell.method, codes, cell.params["n_features_to_select"], threads),
            )
        )
    return Row(cell, peers[0][2], peers=peers)


def measure(cell: Cell, workload: Workload, short: bool) -> Row:
    def native(threads: int) -> Timing:
        return run_trial(
            through_select(cell.method, threads=threads, **cell.params), workload, _NATIVE_SECONDS, threads
        )

    if cell.group == "peers":
        return _against_praznik(cell, workload)
    method = METHODS[cell.method]
    row = Row(cell, native(1))
    enough = 1.2 * cell.target * row.native.seconds  # to show the target even if the other side is stopped
    if method.has_counterpart(cell.params):
        row.provenance = dispatch.provenance(method, "original", cell.params)
        shutdown()
        limit = _LONGEST_SECONDS if cell.method == "relieff" else min(max(_ORIGINAL_SECONDS, enough), _LONGEST_SECONDS)
        limit = _SHORT_SECONDS if short else limit if cell.against == "original" else _PEER_SECONDS
        row.original = run_trial(through_select(cell.method, "original", **cell.params), workload, limit)
    for peer in PEERS.get(cell.method, ()) if cell.group == "main" else ():
        if short and not (peer.threaded or peer.name == cell.against):
            continue
        limit = _SHORT_SECONDS if short else _PEER_SECONDS
        row.peers.append((peer.name, 1, row.native, _time_peer(peer, workload, limit, 1)))
        if peer.threaded and not short:
            row.peers.append((peer.name, 2, native(2), _time_peer(peer, workload, limit, 2)))
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", action="store_true", help="the main cells only, stopping others after 3 s")
    parser.add_argument("--method", action="append", choices=METHODS)
    parser.add_argument("--workload", action="append", choices=WORKLOADS)
    parser.add_argument("--group", action="append", choices=sorted({cell.group for cell in CELLS}))
    parser.add_argument("--data-dir", type=Path, default=DATA, help="holds Madelon, Colon, leukemia and KDD Cup")
    parser.add_argument("--chart", type=Path, help="write the chart here")
    parser.add_argument("--table", type=Path, help="write every cell here, as CSV")
    parser.add_argument("--resume", type=Path, help="keep finished cells in this file, and skip those that it holds")
    options = parser.parse_args()
    rows: list[Row] = []
    kept: list[Row] = pickle.loads(options.resume.read_bytes()) if options.resume and options.resume.exists() else []
    for cell in CELLS:
        wanted = cell.method in (options.method or METHODS) and cell.workload in (options.workload or WORKLOADS)
        if not wanted or cell.group not in (options.group or (["main"] if options.short else [cell.group])):
            continue
        if (file := FILES.get(cell.workload.partition("-")[0])) and not (options.data_dir / file).is_file():
            print(f"Left out {cell.workload}: give --data-dir a folder with {file}.", file=sys.stderr)
            continue
        if cell.against == "praznik" and not praznik.version():
            print(f"Left out praznik on {cell.workload}: it needs Rscript with that package.", file=sys.stderr)
            continue
        if all(row.cell != cell for row in kept):
            kept.append(measure(cell, WORKLOADS[cell.workload](options.data_dir), options.short))
        if options.resume:
            with replacing(options.resume) as scratch:
                scratch.write_bytes(pickle.dumps(kept))
        rows.append(next(row for row in kept if row.cell == cell))
        print(rows[-1].summary(), file=sys.stderr)
    if real := [row for row in rows if row.cell.is_on_real_data and row.ran_weka]:
        session = under_the_defaults([(row.cell, WORKLOADS[row.cell.workload](options.data_dir)) for row in real])
        for row, timing in zip(real, session.timings, strict=True):
            row.by_default = timing
        print(f"Under the defaults, compiling took {session.compiling_seconds:.0f} s of {session.seconds:.0f} in all.")
    print_report(rows)
    if options.chart:
        draw_chart(rows, options.chart)
    if options.table:
        write_cells(rows, options.table)
    sys.exit(bool(missed_targets(rows)))


if __name__ == "__main__":
    main()
