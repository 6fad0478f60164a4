"""The panel's states, without a browser."""

import json
import re
import uuid

import pytest
import urllib3
import websocket

from clusters.tests.journal.entries import step_of
from clusters.tests.sim.rig import eventually
from grader.tests.builders import cluster, deployment, node
from schedlab import Lab, SchedlabError
from schedlab.exam.state import Exam
from schedlab.panel import grade
from schedlab.panel.live import Panel
from schedlab.session.progress import read_progress
from schedlab.session_factory import lab_session, latest_session
from schedlab.views.timeline import timeline_of
from schedlab_clusters.parts.kubelet.share import ReadinessChange

from .jupyter import PLAIN_JUPYTER_LAB, jupyter_server, run_cells
from .running import FIX, in_lab_shell, schedlab

LAB = "selector-mismatch"


class Viewer:
    def __init__(self, home, open_session=None):
        self.state = {}
        self.panel = Panel(home, open_session or (lambda: latest_session(home)), self.state.update)

    def look(self):
        self.panel.draw()
        return self.state

    def click(self, action, value="", variant=None):
        click_id = str(uuid.uuid4())
        self.panel.click({"id": click_id, "do": action, "value": value, "variant": variant or self.look()["variant"]})
        eventually(lambda: click_id in self.state["done"])
        return self.state


def start(home, lab=LAB, seed=0):
    (session := lab_session(home, lab, seed, None)).start()
    return session


def test_a_pass_that_status_shows_is_in_the_list(home):
    session = start(home)
    in_lab_shell(FIX)
    session.wait_until_settled()
    assert not read_progress(home)[LAB].passed
    assert "Passed" in schedlab("status").stdout
    assert (read_progress(home)[LAB].passed, read_progress(home)[LAB].best_score) == (True, 100)


def test_the_saved_picture_keeps_a_pass_until_a_reset(home):
    session, viewer = start(home), Viewer(home)
    for change, live, saved in ((FIX, 100, 100), ("kubectl cordon node-01", 0, 100), ("schedlab reset", 0, 0)):
        in_lab_shell(change)
        session.wait_until_settled()
        assert f"{live} of 100" in viewer.look()["top"]
        assert re.search(r"(\d+) of 100 points", viewer.state["still"])[1] == str(saved)


def test_each_variant_keeps_its_hints_and_coming_back_is_no_attempt(home):
    start(home).next_hints()
    assert len(start(home, seed=1).next_hints()) == 1
    session = start(home)
    assert len(session.next_hints()) == 2
    assert (read_progress(home)[LAB].attempts, read_progress(home)[LAB].hints) == (2, 3)
    session.reset()
    assert len(session.next_hints()) == 1 and read_progress(home)[LAB].attempts == 3


def test_a_click_acts_once_and_only_on_the_lab_that_was_drawn(home):
    start(home)
    viewer = Viewer(home)
    viewer.click("hint", "1")
    assert "Hint 2" in viewer.click("hint", "1")["toolbar"] and read_progress(home)[LAB].hints == 1
    drawn = viewer.state["variant"]
    start(home, seed=1)
    assert viewer.look()["answer"] == ""
    viewer.click("hint", "1", drawn)
    assert read_progress(home)[LAB].hints == 1
    assert "machine is called &#39;&lt;b&gt;" in viewer.click("fail-node", "<b>")["answer"]


def test_undo_is_offered_to_every_panel_until_it_is_used_and_shows_the_hints_again(home):
    session, viewer = start(home), Viewer(home)
    assert "Undo" not in viewer.click("reset")["toolbar"]
    viewer.click("hint", "1")
    in_lab_shell("kubectl create configmap mine")
    session.reset()
    assert "Undo the reset" in viewer.look()["toolbar"] and "Hint" not in viewer.state["answer"]
    other = Viewer(home)
    assert "Undo the reset" in other.look()["toolbar"]
    assert "is undone" in other.click("reset", "undo")["answer"]
    for each in (viewer, other):
        assert "Hint 1 of 3" in each.look()["answer"] and "Undo" not in each.state["toolbar"]


@pytest.mark.slow
def test_a_widget_keeps_an_exam_in_sight_and_ends_it_once_the_time_is_up(home):
    schedlab("exam", "--short", "--lab=missing-toleration")
    assert "keeps running" in schedlab("start", LAB).stdout
    session = latest_session(home)
    viewer = Viewer(home, lambda: session)
    assert "Back to the exam" in viewer.look()["top"] and LAB in viewer.state["top"]
    assert "Task 1 of 1" in viewer.click("back-to-exam")["body"] and "Back to" not in viewer.state["top"]

    session.start()
    exam = Exam.latest(home)
    exam.ends = exam.began
    exam.save(home)
    assert "Time is up" in viewer.look()["top"]
    assert "Not passed: 0%" in viewer.click("back-to-exam")["body"]
    session.start()
    assert "Exam" not in viewer.look()["top"]


@pytest.mark.slow
def test_a_playground_says_in_a_cell_and_in_the_panel_that_its_work_is_resumed(home, tmp_path):
    schedlab("playground")
    in_lab_shell("kubectl create configmap mine")
    start(home)
    assert "Resumed" in run_cells("from schedlab import Lab\nlab = Lab.playground()", folder=tmp_path)[0]
    viewer = Viewer(home)
    viewer.look()
    schedlab("stop")
    assert "Resumed" in viewer.click("resume")["answer"]


def test_a_damaged_exam_leaves_the_panel_to_the_lab(home):
    (folder := home.exams / "1").mkdir(parents=True)
    (folder / "exam.json").write_text("damaged")
    start(home)
    assert "0 of 100" in Viewer(home).look()["top"]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"namespaces": "shop"}, "`namespaces`"),
        ({"namespaces": ["a"]}, "`source`"),
        ({"source": "a", "nodes": 5}, "`nodes`"),
    ],
)
def test_a_playground_refuses_an_option_that_it_would_ignore(own_home, options, named):
    with pytest.raises(SchedlabError, match=named):
        Lab.playground(**options)


def test_an_edit_to_a_file_is_graded_though_the_cluster_stands_still(home):
    session, viewer = start(home, "fix-the-source"), Viewer(home)
    before = viewer.look()["body"]
    (session.work_dir.files_folder / "preflight.py").write_text("raise ValueError('my edit')")
    assert "my edit" not in before and "my edit" in viewer.look()["body"]


def test_a_timeline_follows_readiness_and_marks_only_this_runs_changes():
    baseline = cluster(node("a"), deployment("a", "a"))

    def change(pod, is_ready, after, app="web"):
        who = {"uid": f"uid-{pod}", "namespace": "shop", "name": pod, "labels": {"app": app}, "images": []}
        return ReadinessChange(**who, is_ready=is_ready, by_learner=True, time=baseline.time + after)

    changes = [change("web-new-0", False, 601), change("other", True, 602, "other"), change("web-2", True, 603)]
    patch = {"spec": {"template": {"spec": {"nodeSelector": {"disk": None}}}}}
    steps = [
        step_of(do="fail-node", node="a", time=baseline.time - 50),
        step_of(do="change", resource="deployments", name="web", content=patch, time=baseline.time + 600),
        step_of(do="placed", by="scheduler", time=baseline.time + 601),
    ]
    timeline = timeline_of(baseline, baseline.model_copy(update={"readiness": changes}), steps)
    ((line,), (mark,)) = timeline.lines, timeline.marks
    assert [count for _, count in line.points] == [2, 1, 2] and timeline.earlier == 1
    assert (mark.time, mark.what) == ("10:00", "deployments/web nodeSelector disk: removed")
    assert 0 < mark.share < line.points[1][0] < 0.6


@pytest.mark.slow
def test_the_server_gives_the_panel_only_to_its_user(own_home, tmp_path):
    with jupyter_server(PLAIN_JUPYTER_LAB, tmp_path) as jupyter:
        address = jupyter.url("schedlab/panel", "ws")
        for url, origin in ((address.partition("?")[0], None), (f"{address}wrong", "http://elsewhere.test")):
            with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
                websocket.create_connection(url, timeout=60, origin=origin, http_no_proxy=["*"])
        socket = websocket.create_connection(address, timeout=60, http_no_proxy=["*"])
        assert json.loads(socket.recv()) == {"is_idle": True}
        socket.send("{}")
        assert "No lab is running" in json.loads(socket.recv())["body"]
        socket.close()
        script = urllib3.request("GET", jupyter.url("schedlab/static/plugin.js").partition("?")[0], redirect=False)
        assert "javascript" in script.headers["Content-Type"]


def test_a_large_cluster_is_drawn_from_the_cache_and_its_pass_still_counts(home, monkeypatch):
    monkeypatch.setattr(grade, "_MANY_PODS", 0)
    session, viewer = start(home), Viewer(home)
    viewer.look()
    in_lab_shell("kubectl label node node-01 seen=yes")
    eventually(lambda: "seen=yes" in viewer.look()["body"])
    in_lab_shell(FIX)
    session.wait_until_settled()
    assert "100 of 100" in viewer.look()["top"] and read_progress(home)[LAB].passed
