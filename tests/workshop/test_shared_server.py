import fcntl
import os
import subprocess

import pytest

from clusters.tests.model.scheduling.builders import node
from clusters.tests.sim.rig import eventually, processes_in

from ..jupyter import run_cells
from ..running import FIX, SCHEDLAB, in_lab_shell, schedlab
from ..twin.clusters import saved


def stops_when_an_hour_passes(home):
    for path in (home.last_use, *home.folder.glob("work/*/*.json")):
        os.utime(path, (0, 0))
    return not processes_in(home.folder)


@pytest.mark.slow
def test_an_idle_lab_stops_and_its_next_use_restarts_it_with_the_work(own_home, tmp_path, monkeypatch):
    monkeypatch.setenv("SCHEDLAB_IDLE_MINUTES", "60")

    schedlab("start", "selector-mismatch")
    schedlab("hint")
    in_lab_shell(FIX.strip().splitlines()[0])
    eventually(lambda: stops_when_an_hour_passes(own_home))
    assert in_lab_shell("kubectl get nodes -l platform.test/node-pool -o name").stdout == "node/node-01\nnode/node-02\n"
    assert "Hint 2 of 3" in schedlab("hint").stdout

    idle_marker = (
        "import os, time\nwhile lab._session.cluster.is_running(): time.sleep(0.1); [os.utime(p, (0, 0)) for p in "
    )
    idle_marker += "(lab._session.home.last_use, lab._session.work_dir.journal)]"
    start = "from schedlab import Lab; lab = Lab.start('selector-mismatch'); lab.core.list_node();"
    shown = run_cells(start, idle_marker, "len(lab.core.list_node().items), lab.check().score", folder=tmp_path)
    assert "was idle" in shown[2] and shown[2].endswith("(3, 30)")
    schedlab("stop")
    eventually(lambda: not processes_in(own_home.folder))


@pytest.mark.slow
@pytest.mark.parametrize("is_twin", [False, True])
def test_an_idle_playground_or_twin_stops_too_and_comes_back_with_the_work(own_home, tmp_path, monkeypatch, is_twin):
    monkeypatch.setenv("SCHEDLAB_IDLE_MINUTES", "60")
    schedlab("playground", *(["--from", saved(tmp_path, [node("rack-1")])] if is_twin else []))
    in_lab_shell("kubectl create secret generic mine --from-literal=word=kept")
    eventually(lambda: stops_when_an_hour_passes(own_home))
    assert in_lab_shell("kubectl get secret mine -o jsonpath={.data.word} | base64 -d").stdout == "kept"
    schedlab("stop")
    eventually(lambda: not processes_in(own_home.folder))


def test_a_start_waits_for_a_place_in_the_queue(home, tmp_path, monkeypatch):
    monkeypatch.setenv("SCHEDLAB_START_QUEUE", str(tmp_path))
    assert "holds no files" in schedlab("playground").stderr
    (home.folder / "session.json").unlink()
    with (tmp_path / "0").open("w") as place:
        fcntl.flock(place, fcntl.LOCK_EX)
        start = subprocess.Popen([*SCHEDLAB, "playground"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        assert b"as soon as there is room" in start.stderr.readline()
        assert not (home.folder / "session.json").exists()
    start.communicate()
    assert start.returncode == 0
