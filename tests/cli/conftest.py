import sys

import pytest

from fsparity.cli.main import main


@pytest.fixture
def run_command(tmp_path, monkeypatch, capsys):
    """Run `fsparity` in an empty folder, and return its status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["fsparity", *map(str, words)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run
