"""An outage that the learner caused breaks a rule against outages by any route, live and in a replay alike."""

import json

import pytest

from clusters.tests.sim.rig import eventually
from schedlab.runner.journal import read_journal
from schedlab.session_factory import lab_session
from schedlab_clusters.journal.steps import Placement
from schedlab_clusters.kube.objects import is_ready, items, name_of, node_of
from schedlab_clusters.parts.kubelet.share import History
from schedlab_clusters.parts.machine.steps import Systemctl

from .replaying import replay
from .running import in_lab_shell

pytestmark = pytest.mark.slow

UPDATE = """
kubectl patch sts ledger -n accounts -p '{0}'
generation=$(kubectl get sts ledger -n accounts -o jsonpath='{{.metadata.generation}}')
kubectl wait sts ledger -n accounts --for="jsonpath={{.status.observedGeneration}}=$generation"
"""
WRONG_PORT = {"tcpSocket": {"port": 8080}, "periodSeconds": 1, "failureThreshold": 1}


def started(home, lab):
    session = lab_session(home, lab, 0, "sim")
    session.start()
    return session


def pods(session, namespace="accounts"):
    return {name_of(pod): pod for pod in session.snapshot().index.of_kind("Pod", namespace)}


def restarts(pod):
    return sum(status["restartCount"] for status in items(pod, "status", "containerStatuses"))


def update_ledger(**fields):
    container = {"name": "member", "resources": {"requests": {"memory": "128Mi"}}, **fields}
    in_lab_shell(UPDATE.format(json.dumps({"spec": {"template": {"spec": {"containers": [container]}}}})))


def assert_rule(session, *, holds):
    def verdict():
        return next(result for result in session.check().results if result.id == "no-outage")

    live = verdict()
    assert live.passed == holds, live.message
    journal = read_journal(session.work_dir.journal)
    assert replay(session, journal.steps, journal.staging) == {}
    assert verdict().passed == holds


def test_members_that_a_probe_stops_together_are_an_outage(home):
    session = started(home, "stuck-statefulset")
    # The update is over before the first probe fails, so no deletion meets a member that is down.
    update_ledger(livenessProbe=WRONG_PORT | {"initialDelaySeconds": 8})
    in_lab_shell("kubectl delete pod ledger-2 -n accounts")
    eventually(lambda: sum(not is_ready(pod) and restarts(pod) > 0 for pod in pods(session).values()) >= 2, 120)
    assert_rule(session, holds=False)


def test_one_member_that_fails_and_comes_back_is_no_outage(home):
    session = started(home, "stuck-statefulset")
    in_lab_shell(UPDATE.format(json.dumps({"spec": {"updateStrategy": {"rollingUpdate": {"partition": 2}}}})))
    update_ledger(livenessProbe=WRONG_PORT | {"initialDelaySeconds": 2})
    in_lab_shell("kubectl delete pod ledger-2 -n accounts")
    eventually(lambda: restarts(pods(session).get("ledger-2", {})))
    assert_rule(session, holds=True)
    assert "unready" in [step.do for step in read_journal(session.work_dir.journal).steps]


def test_a_probe_that_is_removed_before_it_fails_is_no_outage(home):
    session = started(home, "stuck-statefulset")
    update_ledger(livenessProbe=WRONG_PORT | {"initialDelaySeconds": 3600})
    in_lab_shell("kubectl delete pod ledger-2 -n accounts; kubectl rollout status sts ledger -n accounts")
    update_ledger(livenessProbe=None)
    assert_rule(session, holds=True)


@pytest.mark.parametrize(
    ("commands", "holds"),
    [
        ("kubectl set image pod ledger-0 -n accounts member=nginx:1.28-alpine", False),
        ("ssh {node} sudo systemctl stop kubelet; {down}; ssh {node} sudo systemctl start kubelet", False),
        ("schedlab fail-node {node}; schedlab restore-node {node}", True),
    ],
    ids=["an image that is changed in place", "a stopped kubelet", "a failed node is not the learner's doing"],
)
def test_a_second_member_goes_down(home, commands, holds):
    session = started(home, "stuck-statefulset")
    down = "kubectl wait pod ledger-0 -n accounts --for=condition=Ready=false"
    in_lab_shell(commands.format(node=node_of(pods(session)["ledger-0"]), down=down))
    assert_rule(session, holds=holds)


@pytest.mark.parametrize("seconds", [1, 15], ids=["on the simulator", "on kind"])
def test_a_kubelet_that_was_back_before_it_was_missed_is_no_outage_in_a_replay(home, seconds):
    session = started(home, "stuck-statefulset")
    kubelet = {"do": "systemctl", "name": "kubelet", "node": node_of(pods(session)["ledger-0"])}
    # Two waits in vain outlast the grace period, as a replay on a busy computer may.
    slow_step = Placement(do="placed", by="scheduler", namespace="accounts", name="absent", node="node-01", time=100.5)
    steps = [
        Systemctl(**kubelet, resource="stop", time=100),
        slow_step,
        slow_step,
        Systemctl(**kubelet, resource="start", time=100 + seconds),
    ]
    assert list(replay(session, steps)) == [1, 2]
    assert not [change for change in session.snapshot().share(History).readiness if not change.is_ready]


def test_lowering_a_node_group_by_hand_can_be_an_outage(home):
    session = started(home, "will-not-scale-down")
    group = "--auto-scaling-group-name eks-services"
    in_lab_shell(f"aws autoscaling update-auto-scaling-group {group} --min-size 0 --desired-capacity 0")
    eventually(lambda: sum("eks-services" in str(node) for node in session.snapshot().nodes.values()) < 2)
    assert_rule(session, holds=False)
