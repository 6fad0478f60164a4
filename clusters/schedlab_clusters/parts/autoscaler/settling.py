"""Whether a node group is about to gain or lose a node."""

from collections.abc import Iterator

from ...kube.objects import is_unschedulable, labels_of
from ...kube.taints import is_being_removed
from ...kube.workload import Workload
from ...model.cloud.scale_up import plan_scale_up
from ...model.cloud.status import autoscaler_runs, is_autoscaler
from ...model.controllers.next_pod import daemon_pods
from ...state.settling import Scope, Settling
from ...state.snapshot import Snapshot
from .share import Draining, node_groups


class AutoscalerSettling(Settling):
    def changes(self, snapshot: Snapshot, scope: Scope) -> Iterator[str]:
        if not snapshot.controllers_run or not (groups := node_groups(snapshot)):
            return
        for group in groups:
            if group.is_resizing:
                yield f"node group {group.name} is changing its size"
            for instance in group.instances:
                if instance.node in snapshot.nodes and instance.node not in snapshot.machines:
                    yield f"{instance.node} is leaving its node group"
        tainted = [name for name in snapshot.machines if is_being_removed(snapshot.nodes.get(name, {}))]
        yield from (f"the autoscaler is removing {name}" for name in snapshot.share(Draining).removing + tainted)
        if not scope.is_replay and autoscaler_runs(snapshot.of_kind("Pod")):
            waiting = [pod for pod in snapshot.of_kind("Pod") if is_unschedulable(pod)]
            if growth := plan_scale_up(waiting, snapshot.view, groups, daemon_pods(snapshot.index)).growth:
                yield f"the autoscaler is about to grow {growth.group}"

    def runs_in(self, workload: Workload, snapshot: Snapshot) -> bool:
        pod = {"metadata": {"namespace": workload.namespace, "labels": labels_of(workload.template)}}
        return is_autoscaler(pod) and bool(node_groups(snapshot))


SETTLING = AutoscalerSettling()
