"""The same source, run as plain Python, gives what Weka and Octave gave."""

import subprocess
import sys

from fsparity.catalogue import METHODS

SCRIPT = """
import sys, warnings
sys.modules["numba"] = None
from fsparity import select
from fsparity.catalogue import METHODS
from fsparity.parity.case import fitted_to
from fsparity.parity.compare import compare_with_answer
from fsparity.parity.recorded.archive import read_recordings

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    for method in METHODS.values():
        recording, *apart = read_recordings(method)
        for params, answers in recording.settings[:2]:
            cases = sorted(zip(recording.tables, answers), key=lambda case: case[0].values.size)
            for table, answer in cases[5:35:2] if method.family == "filter" else cases[:3]:
                verdict = compare_with_answer("native", answer, fitted_to(table, method, method.resolve(params)))
                assert verdict.outcome == "match", (method.id, verdict)
        for one in apart:
            [(params, answers)] = one.settings
            table, answer = min(zip(one.tables, answers), key=lambda case: case[0].values.size)
            verdict = compare_with_answer("native", answer, fitted_to(table, method, method.resolve(params)))
            assert verdict.outcome == "match", (method.id, params, verdict)
        print(method.id)
    for _ in range(15):  # enough fits to ask for the kernels
        select([[0], [1], [0], [1]], [0, 1, 0, 1], "chi2", categorical="all")
assert [str(warning.message)[:22] for warning in caught] == ["Numba is not installed"], [*map(str, caught[:3])]
"""


def test_all_methods_agree_and_one_warning_is_given():
    run = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert run.stdout.split() == list(METHODS)
