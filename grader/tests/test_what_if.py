import pytest

from schedlab_clusters.journal.user_fields import user_fields
from schedlab_grader.checks.what_if import new_node_like


@pytest.mark.parametrize(
    ("key", "effect", "lasts"),
    [
        ("node.kubernetes.io/memory-pressure", "NoSchedule", False),
        ("node.kubernetes.io/disk-pressure", "NoSchedule", False),
        ("node.kubernetes.io/unreachable", "NoExecute", False),
        ("ToBeDeletedByClusterAutoscaler", "NoSchedule", False),
        ("node.kubernetes.io/memory-pressure", "NoExecute", True),
        ("node.kubernetes.io/out-of-service", "NoExecute", True),
        ("dedicated", "NoSchedule", True),
    ],
)
def test_the_grader_and_the_journal_keep_only_the_taints_that_no_controller_removes(key, effect, lasts):
    taints = [{"key": key, "effect": effect}]
    node = {"metadata": {"name": "node-01"}, "spec": {"taints": taints}}
    kept = taints if lasts else []
    assert new_node_like(node, "node-02", {})["spec"]["taints"] == kept
    assert user_fields("Node", node)["spec"]["taints"] == kept
