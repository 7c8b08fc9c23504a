"""This module describes a planned series for the store."""

from dataclasses import asdict, replace

from fsparity.fitting.provenance import Provenance
from fsparity.study.datasets.cells import Tables, table_digest
from fsparity.study.plan.planner import Plan, Series
from fsparity.study.records import SeriesRecord
from fsparity.study.store.definitions import Definition
from fsparity.study.store.reader import SeriesName


def definitions(plan: Plan) -> dict[SeriesName, Definition]:
    checksums = {key: table_digest(table) for key, table in plan.tables.items()}
    study = {"seed": plan.options.seed, "protocol": plan.protocol.label, "threads": plan.options.threads}
    found = {}
    for series in plan.series:
        source = series.source
        dataset = asdict(source.dataset) | {"relevant columns": source.kept}
        if source.table in checksums:
            dataset["checksum"] = checksums[source.table]
        own = {"size of the pseudo ground truth": pseudo_size(series)}
        found[series.name] = Definition(study, asdict(series.setting), dataset, own)
    return found


def pseudo_size(series: Series) -> int | None:
    """Return how many features of a ranking on the whole table count as relevant, or None if that does not apply."""
    if series.source.dataset.scoring != "pseudo-truth" or series.setting.output != "ranking":
        return None
    from fsparity.measures.svm_error import kept_by_ranker

    return kept_by_ranker(series.n_features[0])


def with_pseudo_truth(series: Series, columns: tuple[int, ...]) -> Series:
    """Return the series with these columns kept in every cell. Cells with no room for another column drop out."""
    n_features = tuple(m for m in series.n_features if m > len(columns) > 0)
    return replace(series, source=replace(series.source, kept=columns), n_features=n_features)


def series_record(series: Series, provenance: Provenance, tables: Tables) -> SeriesRecord:
    source = series.source
    names: tuple[str, ...] = ()
    if source.table is not None:
        table = tables[source.table]
        names = tuple(
            table.features[column] for column in source.column_order(table)[: max(series.n_features, default=0)]
        )
    return SeriesRecord(
        series.experiment,
        series.setting,
        series.backend,
        source.dataset,
        series.n_features,
        series.n_samples,
        series.repetitions,
        provenance.version,
        provenance.evidence,
        pseudo_relevant=tuple(range(len(source.kept))) if source.dataset.scoring == "pseudo-truth" else (),
        feature_names=names,
    )
