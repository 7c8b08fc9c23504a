"""This module opens the store, checks its version and soundness, and holds the lock that admits one study at a time."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from fsparity.plumbing.atomic import replacing
from fsparity.plumbing.errors import InputError
from fsparity.reporting.folder import STUDY_STORE

FORMAT_VERSION = 1

_APPLICATION_ID = int.from_bytes(b"fspa")
_LOCK_NAME = ".lock"
_REPORT_NAMES = ("runs.csv", "summary.csv", "report.html", "figures", "tables")
_NOT_DAMAGE = ("SQLITE_CANTOPEN", "SQLITE_IOERR", "SQLITE_BUSY", "SQLITE_FULL", "SQLITE_READONLY")
_REMEDIES = {"SQLITE_BUSY": "Close the program that has it open", "SQLITE_READONLY": "Make it writable"}
_LACKS_LOCKS = (
    "SQLITE_PROTOCOL",
    *(f"SQLITE_IOERR_{step}" for step in ("LOCK", "RDLOCK", "UNLOCK", "SHMOPEN", "SHMLOCK", "SHMMAP")),
)
_NETWORK_FILE_SYSTEMS = re.compile(
    r"nfs|cifs|smb|afp|afs|webdav|lustre|gpfs|beegfs|ceph|gluster|panfs|wekafs|9p|vboxsf|virtiofs|fuse\.", re.IGNORECASE
)
# These conditions find garbled rows, which SQLite's own check cannot see.
_GARBLED = {
    "study": "NOT json_valid(value)",
    "series": "json_type(record, '$.setting') IS NULL OR json_type(definition, '$.study') IS NULL",
    "gates": "NOT json_valid(result)",
    "fits": "status = 'ok' AND (typeof(selection) != 'blob' OR length(selection) % 4 OR typeof(seconds) != 'real')",
}


def damaged(path: Path, detail: object) -> InputError:
    return InputError(f"{path} is damaged ({detail}) and was left as it is. Restore a copy, or use another folder.")


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """Yield one consistent view of a checked store, even while a study writes to it."""
    path = folder / STUDY_STORE
    if not path.is_file():
        raise InputError(f"{folder} holds no {STUDY_STORE}. Name the folder that `fsparity study --out` wrote.")
    # A driver killed as it changed the journal mode leaves a journal, which SQLite must roll back before it can read.
    mode = "rw" if path.with_name(f"{STUDY_STORE}-journal").exists() else "ro"
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode={mode}", uri=True, timeout=30)) as connection:
            connection.execute("BEGIN")
            _check(connection, path)
            yield connection
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorname", "").startswith(_NOT_DAMAGE):
            raise InputError(f"Cannot read {path}: {error}. Check its permissions and the free space.") from error
        raise damaged(path, error) from error


def _check(connection: sqlite3.Connection, path: Path) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if connection.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,) or version < 1:
        raise damaged(path, "it is not a store of fsparity")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, newer than this fsparity's {FORMAT_VERSION}, "
            "and was left as it is. Upgrade fsparity."
        )
    (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise damaged(path, verdict.splitlines()[-1])
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(_schema())
        if missing := _columns(model) - _columns(connection):
            raise damaged(path, f"it lacks {'.'.join(min(missing))}")
    for table, garbled in _GARBLED.items():
        if connection.execute(f"SELECT 1 FROM {table} WHERE {garbled}").fetchone():
            raise damaged(path, f"a row of {table} is garbled")


def _schema() -> str:
    return files(__package__).joinpath("schema.sql").read_text()


def _columns(connection: sqlite3.Connection) -> set[tuple[str, str]]:
    return set(connection.execute("SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"))


def check_usable(folder: Path) -> None:
    """Refuse a folder that a study cannot use, before any work is spent on it."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --out a folder.")
    taken = [name for name in _REPORT_NAMES if (folder / name).exists()]
    if taken and not (folder / STUDY_STORE).exists():
        raise InputError(f"{folder} holds no study, and one would overwrite its {taken[0]}. Give --out another folder.")
    if (folder / _LOCK_NAME).exists():
        with locked(folder):
            pass


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Lock the folder. The operating system holds the lock, so it is released however the process ends."""
    lock = FileLock(folder / _LOCK_NAME)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another study is running in {folder}. Wait for it, or give --out another folder.") from None
    except OSError as error:
        raise InputError(f"Cannot write in {folder}: {error.strerror}. Give --out a writable folder.") from error
    try:
        yield
    finally:
        lock.release()


@contextmanager
def writing(folder: Path) -> Iterator[sqlite3.Connection]:
    """Open the store for writing, and create it if need be. The caller holds the lock and has checked the store."""
    path = folder / STUDY_STORE
    try:
        if not path.exists():
            _create(path)
        with closing(sqlite3.connect(path, timeout=30)) as connection:
            # A write-ahead log makes a commit cheap, and lets a report read meanwhile. It needs shared memory.
            journal = "TRUNCATE" if _is_on_network(folder) else "WAL"
            connection.executescript(f"PRAGMA journal_mode = {journal}; PRAGMA synchronous = NORMAL;")
            try:
                yield connection
            finally:
                with suppress(sqlite3.Error):  # a store at rest is one file, unless somebody is reading it
                    connection.rollback()
                    connection.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE;")
    except sqlite3.OperationalError as error:
        raise InputError(f"Cannot write {path}: {error}. {_remedy(error.sqlite_errorname)}.") from error


def _remedy(error_name: str) -> str:
    if error_name.startswith(_LACKS_LOCKS):
        return "Its file system cannot lock or map it, as on some networks. Give --out a folder on a local disk"
    return f"{_REMEDIES.get(error_name, 'Free some disk space')} and run the same command to continue"


def _is_on_network(folder: Path) -> bool:
    mounts = [each for each in psutil.disk_partitions(all=True) if folder.resolve().is_relative_to(each.mountpoint)]
    nearest = max(reversed(mounts), key=lambda each: len(each.mountpoint), default=None)
    return nearest is not None and bool(_NETWORK_FILE_SYSTEMS.match(nearest.fstype))


def _create(path: Path) -> None:
    for ending in ("-wal", "-shm", "-journal"):  # SQLite would apply a deleted store's leftovers to the new one
        path.with_name(path.name + ending).unlink(missing_ok=True)
    with replacing(path) as scratch, closing(sqlite3.connect(scratch)) as connection:
        connection.executescript(f"PRAGMA journal_mode = MEMORY; BEGIN; {_schema()} COMMIT;")
