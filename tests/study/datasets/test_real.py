import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from fsparity.plumbing.errors import InputError
from fsparity.study import load_colon, load_kddcup99
from fsparity.study.datasets import real
from fsparity.study.datasets.download import Remote, fetch


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Puts a file on a server on this machine."""
    monkeypatch.setenv("FSPARITY_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()

    def publish(name, text):
        (tmp_path / name).write_text(text)
        urls = tuple(f"http://127.0.0.1:{server.server_port}/{path}" for path in ("gone", name))
        return Remote(name, hashlib.sha256(text.encode()).hexdigest(), urls)

    yield publish
    server.shutdown()
    server.server_close()


def test_a_download_is_cached_and_a_damaged_cache_is_replaced(publish, tmp_path):
    remote = publish("data.txt", "right")
    fetch(remote).write_text("damaged")
    assert fetch(remote).read_text() == "right"
    (tmp_path / "data.txt").unlink()
    assert fetch(remote).read_text() == "right"


def test_a_wrong_download_is_refused_and_not_kept(publish, tmp_path):
    remote = publish("data.txt", "right")
    (tmp_path / "data.txt").write_text("wrong")
    with pytest.raises(InputError, match=r"404.*wrong checksum.*--data-dir"):
        fetch(remote)
    assert not (tmp_path / "cache").exists()


def test_colon_from_web_pages_with_genes_in_rows(publish, monkeypatch, tmp_path):
    values = np.arange(2000 * 62).reshape(2000, 62) + 0.5
    page = "<html><title>I2000</title><body>{}</body></html>".format
    genes = "<p>\r\n".join(" ".join(f"{value:.7e}" for value in row) for row in values)
    tissues = "<br>\n".join(str(number if number <= 22 else -number) for number in range(1, 63))
    monkeypatch.setattr(real, "_COLON_GENES", publish("I2000.html", page(genes)))
    monkeypatch.setattr(real, "_COLON_TISSUES", publish("tissues.html", page(tissues)))
    for table in (load_colon(), load_colon(tmp_path)):
        assert np.array_equal(table.values, values.T)
        assert table.y.tolist() == ["normal"] * 22 + ["tumor"] * 40


def test_a_folder_without_the_file_or_with_another(tmp_path):
    with pytest.raises(InputError, match=r"has no file colon\.csv\.gz"):
        load_colon(tmp_path)
    (tmp_path / "kddcup.data_10_percent.gz").write_text("not gzip")
    with pytest.raises(InputError, match="not the expected one"):
        load_kddcup99(tmp_path)


def test_the_real_files(shared_data):
    colon, kdd = load_colon(shared_data), load_kddcup99(shared_data)
    assert colon.values[0, :2] == pytest.approx([8589.4163, 5468.2409])
    assert kdd.y.value_counts().to_dict() == {"attack": 396_743, "normal": 97_278}
    assert (kdd.values[:, 1:4].max(axis=0) + 1).tolist() == [3, 66, 11]
    assert not kdd.levels
