import queue

from fsparity.cli import console
from fsparity.plumbing import progress


def test_a_log_gets_a_line_only_when_the_percentage_has_changed(monkeypatch, capsys):
    clock = iter(range(0, 10_000, 20))
    monkeypatch.setattr(console.time, "monotonic", lambda: next(clock))
    with console.showing_progress():
        for done in (0, 1, 2, 3, 500, 501, 900):
            progress.advance("Counting", done, 1000)
    monkeypatch.undo()
    lines = capsys.readouterr().err.splitlines()
    assert [line.partition(",")[0] for line in lines] == ["Counting: 0%", "Counting: 50%", "Counting: 90%"]


def test_a_long_silent_step_shows_that_work_goes_on(monkeypatch):
    said = queue.Queue()
    monkeypatch.setattr(console, "_LONGEST_SILENCE", 0.01)
    monkeypatch.setattr(console.err, "print", said.put)
    with console.showing_progress():
        assert said.get(timeout=60).startswith("Working: 0:00:0")
