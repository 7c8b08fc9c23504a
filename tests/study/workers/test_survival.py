import random
import resource
import signal
import time

import psutil
import pytest
from studies import TINY, odd, outcomes, query, run, stored_fits, wait_for

from fsparity.plumbing.errors import InputError

# Slow enough that twenty kills all land before the end, and quick to start.
LONG = TINY | {"methods": [odd("dawdle"), odd() | {"output": "ranking"}], "repetitions": 75}


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    run(folder := tmp_path_factory.mktemp("undisturbed"), LONG, jobs=2)
    return outcomes(folder)


def assert_resumes(folder, undisturbed):
    before = query(folder, "SELECT * FROM fits")
    assert 0 < len(before) < len(undisturbed)
    assert run(folder, LONG, jobs=2).new_fits == len(undisturbed) - len(before)
    assert query(folder, "SELECT * FROM fits")[: len(before)] == before
    assert outcomes(folder) == undisturbed


@pytest.mark.parametrize("n_kills", [4, pytest.param(20, marks=pytest.mark.deep)])
@pytest.mark.deep
def test_the_driver_is_killed_at_random_moments(n_kills, tmp_path, family, cluster, undisturbed):
    chance = random.Random(0)
    for kill in range(n_kills):
        before = stored_fits(tmp_path)
        driver = family.drive(tmp_path, LONG, **({"scheduler": cluster.address} if kill % 3 == 0 else {"jobs": 2}))
        if kill % 4 == 1:
            time.sleep(chance.uniform(0.2, 1.0))  # somewhere in the start
        else:
            wait_for(lambda before=before: stored_fits(tmp_path) > before)
            time.sleep(chance.uniform(0, 0.1))
        driver.kill()
        assert driver.wait() == -signal.SIGKILL
        wait_for(lambda: not family.members() and not cluster.fitting_processes(), 20)
        assert stored_fits(tmp_path) >= before
    assert_resumes(tmp_path, undisturbed)


@pytest.mark.deep
def test_a_full_disk(tmp_path, family, undisturbed, capfd):
    driver = family.drive(tmp_path, LONG)
    wait_for(lambda: stored_fits(tmp_path))
    full = (tmp_path / "results.sqlite-wal").stat().st_size + 50_000
    driver.rlimit(resource.RLIMIT_FSIZE, (full, full))
    assert driver.wait(60) == 1
    assert "Free some disk space" in capfd.readouterr().err
    assert not family.members()
    assert_resumes(tmp_path, undisturbed)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_running_study_holds_its_folder_and_takes_a_stuck_fit_with_it(tmp_path, family, ending):
    study = TINY | {"methods": [odd("hold-the-interpreter", rows=64)]}
    driver = family.drive(tmp_path, study, jobs=1)
    wait_for(lambda: stored_fits(tmp_path) == 3)
    with pytest.raises(InputError, match="Another study is running"):
        run(tmp_path, study)
    assert len(outcomes(tmp_path)) == 3
    driver.send_signal(ending)
    driver.wait(20)
    wait_for(lambda: not family.members(), 20)
    assert run(tmp_path, study | {"n_samples": [32]}).new_fits == 3


@pytest.mark.deep
def test_a_worker_the_jvm_octave_and_the_driver_are_killed(tmp_path, family):
    study = TINY | {"methods": ["infogain", "fsp"], "n_features": [8], "n_samples": [16], "repetitions": 60}
    run(tmp_path / "native", study)
    driver = family.drive(out := tmp_path / "out", study, jobs=1, backends=["original"])

    def jvm():
        return [p for p in family.members("bridge.weka") if any("libjvm" in part.path for part in p.memory_maps())]

    victims = (jvm, lambda: family.members("octave-cli"), lambda: family.members("workers.serving"), lambda: [driver])
    for victim in victims:
        before = stored_fits(out)
        wait_for(lambda before=before: stored_fits(out) > before + 4)
        psutil.Process(victim()[0].pid).kill()
    wait_for(lambda: not family.members(), 20)
    assert run(out, study, backends=["original"]).passed
    assert list(outcomes(out).values()) == list(outcomes(tmp_path / "native").values())
