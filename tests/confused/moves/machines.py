"""Nodes, their power, and the cloud's node groups."""

from schedlab import SchedlabError
from schedlab_clusters.parts.autoscaler.share import node_groups


def edit_node(learner):
    node = learner.worker()
    do, undo = learner.pick(
        [
            (f"label node {node} try=yes --overwrite", f"label node {node} try-"),
            (f"taint node {node} try=yes:NoSchedule", f"taint node {node} try-"),
            (f"taint node {node} try=yes:NoExecute", f"taint node {node} try-"),
            (f"cordon {node}", f"uncordon {node}"),
            (f"drain {node} --ignore-daemonsets --delete-emptydir-data --timeout=3s", f"uncordon {node}"),
        ]
    )
    learner.kubectl(do)
    if learner.maybe(0.85):
        learner.pause(0, 1)
        learner.kubectl(undo)


def _switch(learner, command, node):
    learner.log.append(f"{command.__name__} {node}")
    try:
        command(node)
    except SchedlabError as refusal:
        learner.log.append(f"-> {refusal}")


def fail_node(learner):
    _switch(learner, learner.session.fail_node, node := learner.worker())
    learner.pause(0, 2, 7)
    if learner.maybe(0.6):
        restore(learner, node)
    else:
        learner.failed_nodes.append(node)


def restore(learner, node):
    _switch(learner, learner.session.restore_node, node)


def resize_a_node_group(learner):
    if group := learner.pick([group for group in node_groups(learner.state()) if group.max > group.min]):
        size = min(max(group.size + learner.pick([-2, -1, 1]), group.min), group.max)
        named = ["--auto-scaling-group-name", group.name]
        learner.run("aws", "autoscaling", "set-desired-capacity", *named, "--desired-capacity", str(size))
        learner.pause(0, 6, 20, 70)


MOVES = {edit_node: 4, fail_node: 2, resize_a_node_group: 4}
