from grader.tests.builders import check, cluster, node
from grader.tests.tables import PASSES, assert_outcome, table
from schedlab_clusters.state.snapshot import Snapshot

STAGED = cluster(node("a"), node("b"))


def with_kubelet(**state):
    return Snapshot(**STAGED.model_dump(), kubelets={"b": state})


@table(
    "now, expected",
    {
        "no console was opened": (STAGED, PASSES),
        "disabled": (with_kubelet(disabled_units=["containerd"]), "b would not start containerd"),
        "it runs on files that are gone": (with_kubelet(works_after_restart=False), "would not work after a restart"),
    },
)
def test_survives_reboot(now, expected):
    assert_outcome(check("survives-reboot").run(STAGED, now), expected)


@table(
    "changed, expected",
    {"none": ([], PASSES), "an allowed one": (["maxPods"], PASSES), "another": (["maxPods", "port"], "another port;")},
)
def test_kubelet_settings_kept(changed, expected):
    wanted = check("kubelet-settings-kept", may_change=["maxPods"])
    assert_outcome(wanted.run(STAGED, with_kubelet(changed_settings=changed)), expected)
