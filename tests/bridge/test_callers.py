"""Threads, forks, pools and plain scripts as callers."""

import os
import signal
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
from bridge_kit import SUPPORT, eventually, find_planted, worker_processes

from fsparity.processes.family import is_alive, kill


@pytest.fixture
def script(tmp_path):
    """Start a script that has no __main__ guard, with a temporary and a working folder of its own."""
    started = []

    def start(code):
        for name in ("tmp", "cwd"):
            (tmp_path / name).mkdir()
        path = tmp_path / "script.py"
        path.write_text("import os, sys\nfrom bridge_kit import *\n" + textwrap.dedent(code))
        environment = os.environ | {"PYTHONPATH": str(SUPPORT), "TMPDIR": str(tmp_path / "tmp")}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, "-W", "ignore::DeprecationWarning", path]
        started.append(subprocess.Popen(command, env=environment, cwd=tmp_path / "cwd", process_group=0, **pipes))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def output(process):
    return process.communicate(timeout=120)


def test_threads_get_their_own_answers(tool):
    columns = [0, 1, 2, 3] * 6
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(find_planted, [tool] * len(columns), columns)) == columns


def test_a_plain_script_prints_nothing_of_the_tools_and_leaves_nothing(script, tmp_path):
    process = script("""
        import fsparity
        assert not psutil.Process().children() and not {"jpype", "weka", "oct2py"} & set(sys.modules)
        environment = dict(os.environ)
        print(find_planted("weka", 1), find_planted("octave", 2), fit(planted(3), "svm-rfe").ranking[0])
        assert dict(os.environ) == environment
    """)
    assert output(process) == ("1 2 3\n", "")
    assert not [*(tmp_path / "tmp").iterdir(), *(tmp_path / "cwd").iterdir()]


def test_forks_after_use_and_while_another_thread_is_in_a_fit(script, tmp_path):
    process = script("""
        import fsparity, multiprocessing, threading
        from fsparity.plumbing.errors import BackendError

        find_planted("weka", 0)
        before = worker_processes()
        if os.fork() == 0:
            sys.exit()  # runs the exit handlers, which must spare the parent's worker
        assert os.wait()[1] == 0
        assert find_planted("weka", 1) == 1 and worker_processes() == before

        running = threading.Event()
        def stay_busy():
            try:
                with during_the_fit(running.set):
                    endless_fit("weka")
            except BackendError:
                print("stopped")
        thread = threading.Thread(target=stay_busy)
        thread.start()
        running.wait()
        with multiprocessing.get_context("fork").Pool(2) as pool:
            fsparity.shutdown()
            thread.join()
            print(pool.starmap(find_planted, [("weka", 3), ("octave", 2), ("weka", 1)]))
    """)
    assert output(process) == ("stopped\n[3, 2, 1]\n", "")
    assert eventually(lambda: not list((tmp_path / "tmp").iterdir()))


def test_joblib_workers(script):
    process = script("""
        from joblib import Parallel, delayed
        find_planted("weka", 0)
        print(Parallel(n_jobs=2)(delayed(find_planted)("weka", column) for column in range(4)))
    """)
    assert output(process) == ("[0, 1, 2, 3]\n", "")


def test_daemonic_dask_workers(script):
    process = script("""
        if __name__ == "__main__":  # Dask's own need
            from distributed import Client
            with Client(n_workers=1, threads_per_worker=2, dashboard_address=None, host="127.0.0.1") as client:
                print(client.gather(client.map(find_planted, ["weka"] * 4, range(4))))
    """)
    assert output(process)[0] == "[0, 1, 2, 3]\n"


@pytest.mark.parametrize(
    ("tool", "ending"), [("weka", signal.SIGKILL), ("octave", signal.SIGKILL), ("weka", signal.SIGINT)]
)
def test_no_worker_outlives_a_caller_that_is_ended_during_a_fit(script, tmp_path, tool, ending):
    process = script(f"""
        with during_the_fit(lambda: print("running", flush=True)):
            endless_fit({tool!r})
    """)
    assert process.stdout.readline() == "running\n"
    workers = worker_processes(process.pid)
    assert len(workers) == (2 if tool == "octave" else 1)
    try:
        os.killpg(process.pid, ending)  # to the whole group, as a terminal sends it
        assert eventually(lambda: not any(map(is_alive, workers)))
    finally:
        kill(workers)
    assert eventually(lambda: not list((tmp_path / "tmp").iterdir()))  # an interrupted caller clears it afterwards


def test_an_orphaned_worker_removes_a_folder_that_its_own_threads_keep_filling(script, tmp_path):
    process = script("""
        from fsparity.processes.role import Role
        from fsparity.processes.supervisor import Supervisor

        with Supervisor().worker(Role("a tool", "busy_service:Littering", (), None, has_scratch_folder=True)):
            os._exit(0)
    """)
    assert output(process) == ("", "")
    assert eventually(lambda: not list((tmp_path / "tmp").iterdir()))


def test_a_worker_runs_and_ends_with_its_caller_where_pipes_cannot_be_passed(script):
    process = script("""
        import subprocess, time
        from fsparity.processes import worker
        from fsparity.processes.role import Role

        def as_on_windows(*words, pass_fds, start=subprocess.Popen, **options):
            assert not pass_fds
            return start(*words, **options)

        worker._CAN_PASS_PIPES, subprocess.Popen = False, as_on_windows
        started = worker.Worker(Role("a check", "busy_service:Littering", (), None))
        started.start()
        if os.fork() == 0:  # it holds the worker's input open, so that only the caller's end can stop the worker
            time.sleep(60)
            os._exit(0)
        print("started", flush=True)
        time.sleep(60)
    """)
    assert process.stdout.readline() == "started\n"
    (worker,) = worker_processes(process.pid)
    process.kill()
    try:
        assert eventually(lambda: not is_alive(worker))
    finally:
        os.killpg(process.pid, signal.SIGKILL)
