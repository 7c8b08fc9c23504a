"""This module loads Colon (Alon et al. 1999) and KDD Cup 99 (Stolfo et al.; the UCI KDD Archive's 10% file)."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from fsparity.plumbing.arrays import Floats
from fsparity.plumbing.errors import InputError
from fsparity.study.datasets.download import Remote, fetch
from fsparity.tabular.table import Table

_PRINCETON = "http://genomics-pubs.princeton.edu/oncology/affydata/"
_COLON_GENES = Remote(
    "I2000.html", "74cc7b47d40a0fbca8dde05f42bcb799b7babad29ea634139a221bb4386b1c3d", (f"{_PRINCETON}I2000.html",)
)
_COLON_TISSUES = Remote(
    "tissues.html", "0c5b377c5dd5544d015bff479a4260d5ccf0bcf98657f600a1d37e34193e0f52", (f"{_PRINCETON}tissues.html",)
)
_KDD = Remote(
    "kddcup.data_10_percent.gz",
    "8045aca0d84e70e622d1148d7df782496f6333bf6eb979a1b0837c42a9fd9561",
    (
        "https://ndownloader.figshare.com/files/5976042",  # scikit-learn's copy
        "https://archive.ics.uci.edu/ml/machine-learning-databases/kddcup99-mld/kddcup.data_10_percent.gz",
    ),
)
_COLON_CSV = "colon.csv.gz"
_KDD_SYMBOLIC = (1, 2, 3)
_KDD_NAMES = """
    duration protocol_type service flag src_bytes dst_bytes land wrong_fragment urgent hot num_failed_logins logged_in
    num_compromised root_shell su_attempted num_root num_file_creations num_shells num_access_files num_outbound_cmds
    is_host_login is_guest_login count srv_count serror_rate srv_serror_rate rerror_rate srv_rerror_rate same_srv_rate
    diff_srv_rate srv_diff_host_rate dst_host_count dst_host_srv_count dst_host_same_srv_rate dst_host_diff_srv_rate
    dst_host_same_src_port_rate dst_host_srv_diff_host_rate dst_host_serror_rate dst_host_srv_serror_rate
    dst_host_rerror_rate dst_host_srv_rerror_rate
"""


def load_colon(data_dir: str | Path | None = None) -> Table:
    """Load Colon (Alon et al. 1999), which has 62 tissues by 2,000 genes.

    Parameters
    ----------
    data_dir : str or path, optional
        Holds the authors' I2000.html and tissues.html, or a colon.csv.gz whose last column is tumor or normal. Without
        it, they are downloaded once and checked against a pinned SHA-256.

    Returns
    -------
    Table
    """
    import pandas as pd

    with _reading("colon"):
        if data_dir is None or (Path(data_dir) / _COLON_GENES.name).is_file():
            genes, tissues = (_locate(remote, data_dir) for remote in (_COLON_GENES, _COLON_TISSUES))
            values, tumor = _numbers(genes).reshape(-1, 62).T, _numbers(tissues) < 0
        else:
            frame = pd.read_csv(_in_folder(_COLON_CSV, data_dir))
            values, tumor = frame.iloc[:, :-1].to_numpy(np.float64), frame.iloc[:, -1].to_numpy() == "tumor"
    names = tuple(f"g{gene + 1}" for gene in range(values.shape[1]))
    return _checked(
        "colon", Table(np.ascontiguousarray(values), tumor.astype(np.int64), ("normal", "tumor"), {}, names)
    )


def load_kddcup99(data_dir: str | Path | None = None) -> Table:
    """Load the 10% file of KDD Cup 99 (UCI KDD Archive): 494,021 connections by 41 features, normal or attack.

    Symbolic columns become numbers, in alphabetical order.

    Parameters
    ----------
    data_dir : str or path, optional
        Holds kddcup.data_10_percent.gz. Without it, that is downloaded once and checked against a pinned SHA-256.

    Returns
    -------
    Table
    """
    import pandas as pd

    names = tuple(_KDD_NAMES.split())
    with _reading("kddcup99"):
        kinds = dict.fromkeys((*_KDD_SYMBOLIC, len(names)), "category")
        frame = pd.read_csv(_locate(_KDD, data_dir), header=None, dtype=kinds)
        attack = (frame.pop(len(names)) != "normal.").to_numpy(np.int64)
        for column in _KDD_SYMBOLIC:
            frame[column] = frame[column].cat.reorder_categories(sorted(frame[column].cat.categories)).cat.codes
        values = np.ascontiguousarray(frame.to_numpy(np.float64))
    return _checked("kddcup99", Table(values, attack, ("normal", "attack"), {}, names))


@dataclass(frozen=True)
class RealData:
    load: Callable[[str | Path | None], Table]
    class_sizes: tuple[int, int]
    n_features: int

    @property
    def shape(self) -> tuple[int, int]:
        return sum(self.class_sizes), self.n_features


REAL_DATA = {"colon": RealData(load_colon, (22, 40), 2000), "kddcup99": RealData(load_kddcup99, (97_278, 396_743), 41)}


def load_real(name: str, data_dir: str | Path | None, coded_by_appearance: Iterable[int]) -> Table:
    import pandas as pd

    table = REAL_DATA[name].load(data_dir)
    if not (columns := list(coded_by_appearance)):
        return table
    values = table.values.copy()
    for column in columns:
        values[:, column] = pd.factorize(values[:, column])[0]
    return replace(table, values=values)


def _locate(remote: Remote, data_dir: str | Path | None) -> Path:
    return fetch(remote) if data_dir is None else _in_folder(remote.name, data_dir)


def _in_folder(name: str, data_dir: str | Path) -> Path:
    path = Path(data_dir) / name
    if not path.is_file():
        raise InputError(f"{data_dir} has no file {name}. Put it there, or leave out --data-dir to download the data.")
    return path


def _numbers(page: Path) -> Floats:
    """Return every number on those lines of a web page that hold nothing but numbers."""
    text = re.sub(r"<[^>]*>", "\n", page.read_text("latin-1"))
    lines = [line.split() for line in text.splitlines()]
    number = re.compile(r"[-+]?\d+(\.\d*)?([eE][-+]?\d+)?")
    return np.array([float(word) for words in lines if all(map(number.fullmatch, words)) for word in words])


def _wrong_file(name: str, detail: object) -> InputError:
    return InputError(f"The {name} file is not the expected one ({detail}). Replace it, or leave out --data-dir.")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, EOFError, ValueError, KeyError, zlib.error) as error:
        raise _wrong_file(name, str(error).strip()) from error


def _checked(name: str, table: Table) -> Table:
    expected = REAL_DATA[name]
    sizes = tuple(np.bincount(table.labels, minlength=2).tolist())
    if table.values.shape != expected.shape or sizes != expected.class_sizes:
        raise _wrong_file(name, f"{table.n_samples:,} by {table.n_features:,}, with classes of {sizes} rows")
    if not np.isfinite(table.values).all():
        raise _wrong_file(name, "some values are missing")
    return table
