"""FSPARITY_INTERACT_PATH and FSPARITY_MRMR_PATH, with stand-ins whose answers no real method would give."""

import os
import subprocess
import zipfile

import numpy as np
import pytest
from bridge_kit import fit, make_table, planted

from fsparity import check_backends
from fsparity.api import dispatch
from fsparity.bridge.jvm.start import bundled_jars
from fsparity.bridge.weka.implementation import WEKA
from fsparity.catalogue import find_method
from fsparity.parity import check_generated
from fsparity.plumbing.errors import BackendError, BackendUnavailableError, MemoryLimitError, RefusedError
from fsparity.study.plan.planner import make_plan

AWKWARD_NAME = """it's "naïve"; error(1) % [x] \\n"""

INTERACT = """
package weka.attributeSelection;

public class INTERACT extends ASSearch {
    private int first = 3;
    %s
    public int[] search(ASEvaluation evaluator, weka.core.Instances data) {
        System.out.println("chatter");
        if (data.numInstances() == 16) System.exit(7);
        boolean paired = evaluator.getClass().getSimpleName().equals("SymmetricalUncertAttributeSetEval");
        return new int[] {first, paired ? 1 : 0};
    }
}
"""
SETTER = "public void setThreshold(double threshold) { first = (int) threshold; }"

MID = """function columns = mrmr_mid_d(X, y, k)
    disp('chatter');
    columns = last_first(size(X, 2), k);
end
"""
LAST_FIRST = "function columns = last_first(m, k)\n    columns = m:-1:m - k + 1;\nend\n"
FAULTY_MIQ = """function columns = mrmr_miq_d(X, y, k)
    switch k
        case 1, columns = 0;
        case 2, columns = 1;
        case 3, error('no such luck');
        case 4, columns = zeros(1e9, 1e9);
        case 5, error('MATLAB:array:SizeLimitExceeded', 'in any words');
    end
end
"""


def evidence(method_id):
    method = find_method(method_id)
    return dispatch.provenance(method, method.original, {}).evidence


def compile_interact(folder, setter):
    folder.mkdir()
    (folder / "INTERACT.java").write_text(INTERACT % setter)
    libraries = os.pathsep.join(map(str, bundled_jars()))
    subprocess.run(["javac", "-cp", libraries, "-d", ".", "INTERACT.java"], cwd=folder, check=True, capture_output=True)
    return folder


def test_the_authors_interact_runs_instead_of_ours(monkeypatch, tmp_path, capfd):
    monkeypatch.setenv("FSPARITY_INTERACT_PATH", str(compile_interact(tmp_path / AWKWARD_NAME, SETTER)))
    assert evidence("interact") == "original"
    selection = fit(planted(0), "interact")
    assert (selection.order.tolist(), selection.subset.tolist()) == ([3, 1], [1, 3])
    assert fit(planted(0), "interact", threshold=2).order.tolist() == [2, 1]
    assert capfd.readouterr() == ("", "")
    with pytest.raises(BackendError, match="exit status 7"):
        fit(planted(0, n_rows=16), "interact")
    monkeypatch.delenv("FSPARITY_INTERACT_PATH")
    assert (evidence("interact"), fit(planted(0), "interact").subset.tolist()) == ("recorded", [0])


def test_a_jar_of_interact_without_a_threshold_refuses_one(monkeypatch, tmp_path):
    name = "weka/attributeSelection/INTERACT.class"
    with zipfile.ZipFile(tmp_path / "interact.jar", "w") as jar:
        jar.write(compile_interact(tmp_path / "classes", "") / name, name)
    monkeypatch.setenv("FSPARITY_INTERACT_PATH", str(tmp_path))
    assert fit(planted(0), "interact", threshold=0).order.tolist() == [3, 1]
    with pytest.raises(RefusedError, match="cannot take a threshold"):
        fit(planted(0), "interact", threshold=0.5)


@pytest.mark.parametrize(
    ("method_id", "variable", "other"),
    [("interact", "FSPARITY_INTERACT_PATH", "fcbf"), ("mrmr", "FSPARITY_MRMR_PATH", "fsp")],
)
def test_a_folder_without_the_code_is_an_error_for_that_method_alone(monkeypatch, tmp_path, method_id, variable, other):
    monkeypatch.setenv(variable, str(tmp_path))
    with pytest.raises(BackendUnavailableError, match=f"{variable} is .* which has no"):
        fit(planted(0), method_id)
    assert fit(planted(2), other).columns[0] == 2


@pytest.fixture
def scripts(monkeypatch, tmp_path):
    folder = tmp_path / AWKWARD_NAME
    (folder / "mi").mkdir(parents=True)
    (folder / "mi" / "last_first.m").write_text(LAST_FIRST)
    (folder / "mrmr_mid_d.m").write_text(MID)
    (folder / "mrmr_miq_d.m").write_text(FAULTY_MIQ)
    monkeypatch.setenv("FSPARITY_MRMR_PATH", str(folder))


def test_the_authors_mrmr_runs_instead_of_ours(scripts, capfd):
    assert evidence("mrmr") == "original"
    assert fit(planted(0), "mrmr", pool=None).ranking.tolist() == [3, 2, 1, 0]
    assert fit(planted(0), "mrmr", n_features_to_select=1).ranking.tolist() == [3]
    assert capfd.readouterr() == ("", "")
    with pytest.raises(BackendError, match="mrmr_miq_d did not return distinct columns"):
        fit(planted(0), "mrmr", scheme="miq", n_features_to_select=1)
    with pytest.raises(BackendError, match=r"returned 1 column\(s\), not 2"):
        fit(planted(0), "mrmr", scheme="miq", n_features_to_select=2)


@pytest.mark.parametrize(
    ("k", "error", "message"),
    [(3, BackendError, "no such luck"), (4, MemoryLimitError, "memory"), (5, MemoryLimitError, "memory")],
)
def test_an_error_in_octave_arrives_as_one_line(scripts, k, error, message):
    with pytest.raises(error, match=rf"\A.*{message}.*\Z"):
        fit(make_table(np.eye(2, 5), [0, 1]), "mrmr", scheme="miq", n_features_to_select=k)


@pytest.mark.parametrize(
    ("params", "message"),
    [({"pool": 5}, "fixed pool"), ({"pool": None, "n_features_to_select": 3}, "fixed pool"), ({}, "at most 1000")],
)
def test_settings_that_the_authors_mrmr_cannot_honour_are_refused(scripts, params, message):
    with pytest.raises(RefusedError, match=message):
        fit(make_table(np.eye(2, 1001), [0, 1]), "mrmr", **params)


def test_parity_and_studies_ask_of_the_authors_mrmr_only_what_it_takes(monkeypatch, tmp_path):
    for scheme in ("mid", "miq"):
        body = f"columns = fsparity_mrmr(X, y, k, '{scheme}', 1000);"
        (tmp_path / f"mrmr_{scheme}_d.m").write_text(f"function columns = mrmr_{scheme}_d(X, y, k)\n{body}\nend\n")
    monkeypatch.setenv("FSPARITY_MRMR_PATH", str(tmp_path))
    result = check_generated("mrmr", 40)
    assert (result.passed, result.refusals, result.evidence) == (True, 0, "original")
    plan = make_plan("microarray", ["mrmr"], ["sd1"], ["native", "octave"])
    assert {one.backend: max(one.n_features) for one in plan.series} == {"native": 4096, "octave": 512}
    assert "at most 1,000 features" in plan.notes[0]


def test_parity_leaves_the_threshold_of_the_authors_interact_alone(monkeypatch, tmp_path):
    monkeypatch.setenv("FSPARITY_INTERACT_PATH", str(tmp_path))
    assert WEKA.reach(find_method("interact")).fixed == {"threshold": 1e-4}


def test_the_doctor_notices_that_the_cpp_files_are_not_compiled(monkeypatch, tmp_path):
    (tmp_path / "mrmr_mid_d.m").write_text("function columns = mrmr_mid_d(X, y, k)\ncolumns = estpab(X, y);\nend\n")
    monkeypatch.setenv("FSPARITY_MRMR_PATH", str(tmp_path))
    [status] = [each for each in check_backends() if (each.backend, each.methods) == ("octave", ("mrmr",))]
    assert "mkoctfile --mex" in status.problem
    with pytest.raises(BackendUnavailableError, match=r"matrix\.h"):
        fit(planted(0), "mrmr")


def test_the_authors_mrmr_is_called_once_before_it_is_timed(monkeypatch, tmp_path):
    body = "persistent calls; calls = [calls, 1]; columns = numel(calls);"
    (tmp_path / "mrmr_mid_d.m").write_text(f"function columns = mrmr_mid_d(X, y, k)\n{body}\nend\n")
    monkeypatch.setenv("FSPARITY_MRMR_PATH", str(tmp_path))
    assert [fit(planted(0), "mrmr", n_features_to_select=1).ranking[0] + 1 for _ in range(2)] == [2, 3]
