-- Format version 1. docs/store.md describes every column.
PRAGMA application_id = 1718841441;  -- "fspa"
PRAGMA user_version = 1;

CREATE TABLE study (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE series (
    id INTEGER PRIMARY KEY,
    experiment TEXT NOT NULL,
    setting TEXT NOT NULL,
    dataset TEXT NOT NULL,
    backend TEXT NOT NULL,
    fsparity_version TEXT NOT NULL,
    version TEXT NOT NULL,
    is_current INTEGER NOT NULL,
    parity_skipped INTEGER NOT NULL DEFAULT 0,
    definition TEXT NOT NULL,
    record TEXT NOT NULL,
    pseudo_truth TEXT,
    UNIQUE (experiment, setting, dataset, backend, fsparity_version, version)
);

CREATE TABLE fits (
    series INTEGER NOT NULL REFERENCES series,
    n_features INTEGER NOT NULL,
    n_samples INTEGER NOT NULL,
    repetition INTEGER NOT NULL,
    status TEXT NOT NULL,
    reason TEXT NOT NULL,
    machine TEXT NOT NULL,
    seconds REAL,
    startup_seconds REAL,
    transfer_seconds REAL,
    svm_error REAL,
    selection BLOB,
    scores BLOB,
    merit REAL,
    PRIMARY KEY (series, n_features, n_samples, repetition)
);

CREATE TABLE machines (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL
);

CREATE TABLE gates (
    environment TEXT NOT NULL,
    setting TEXT NOT NULL,
    fsparity_version TEXT NOT NULL,
    tool_version TEXT NOT NULL,
    datasets TEXT NOT NULL,
    passed INTEGER NOT NULL,
    result TEXT NOT NULL,
    PRIMARY KEY (environment, setting)
);

CREATE TABLE comparisons (
    series INTEGER NOT NULL REFERENCES series,
    other_series INTEGER NOT NULL REFERENCES series,
    n_features INTEGER NOT NULL,
    n_samples INTEGER NOT NULL,
    repetition INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    detail TEXT NOT NULL,
    file TEXT,
    PRIMARY KEY (series, other_series, n_features, n_samples, repetition)
) WITHOUT ROWID;
