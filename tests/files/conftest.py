import pytest

from fsparity.files import read_table


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as the file of that name."""

    def read(content, name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read
