"""The files that outlive a pod, and the node to which each disk is attached."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from ...kube.file_paths import is_within
from ...kube.notice import Notice
from ...kube.objects import Json, dig, is_deleting, name_of, namespace_of, node_of, uid_of
from ...model.containers.pod_run import PodRun
from ...model.volumes.disks import attaches_to_one_node, disk_name, disk_of_volume
from ...shell.files import FOLDER, Entry, Tree
from ..base import Runtime

# A simulated node has files of its own below these.
_OF_THE_NODE = ("/etc", "/usr", "/var/lib/kubelet")


class Disks:
    def __init__(self, runtime: Runtime) -> None:
        self._api, self._informer = runtime.api, runtime.informer
        self.trees: dict[str, Tree] = defaultdict(Tree)
        self.files_of_node: Callable[[str], Mapping[str, str]] = lambda node: {}
        self._volumes: dict[str, dict[str, Json]] = defaultdict(dict)  # by a pod's UID and its claim's name
        self._users: dict[str, list[PodRun]] = defaultdict(list)  # of each attached volume, the first comer first
        self._informer.listen("PersistentVolume", self._forget_if_deleted)

    def _forget_if_deleted(self, volume: Json, gone: bool) -> None:
        if gone:
            self.trees.pop(f"volume {name_of(volume)}", None)

    async def prepare(self, run: PodRun, claims: Mapping[str, Json]) -> None:
        known = self._volumes[uid_of(run.pod)] if claims else {}
        for name, claim in claims.items():
            if name not in known and (volume_name := dig(claim, "spec", "volumeName")):
                volume = await self._api.request("GET", f"/api/v1/persistentvolumes/{volume_name}", tolerate=(404,))
                known[name] = volume or {"metadata": {"name": volume_name}, "spec": {}}
                if attaches_to_one_node(known[name]):
                    self._users[volume_name].append(run)

    def release(self, run: PodRun) -> list[PodRun]:
        """The pod has ended or is gone. Returns the pods that may have waited for that."""
        waiting = []
        for volume in self._volumes.get(uid_of(run.pod), {}).values():
            if run in (users := self._users[name_of(volume)]):
                users.remove(run)
                waiting += users
        return waiting

    def holders(self, run: PodRun) -> tuple[str, list[PodRun]]:
        """The name of a volume that the pod needs and that is on another node, and the pods that keep it there."""
        for volume in () if run.has_sandbox else self._volumes.get(uid_of(run.pod), {}).values():
            users = self._users[name_of(volume)]
            holder = next((each for each in users if each.has_sandbox), users[0] if users else run)
            if run in users and node_of(holder.pod) != node_of(run.pod):
                return name_of(volume), [each for each in users if node_of(each.pod) == node_of(holder.pod)]
        return "", []

    def is_stuck(self, run: PodRun) -> bool:
        return any(not is_deleting(holder.pod) for holder in self.holders(run)[1])

    def multi_attach_error(self, run: PodRun) -> Notice | None:
        volume, holders = self.holders(run)
        if not holders:
            return None
        near = [name_of(each.pod) for each in holders if namespace_of(each.pod) == namespace_of(run.pod)]
        users = f"pod(s) {', '.join(near)}" if near else f"{len(holders)} pod(s) in different namespaces"
        message = f'Multi-Attach error for volume "{volume}" Volume is already used by {users}'
        return Notice("FailedAttachVolume", message, warning=True)

    def disk_of(self, pod: Json, volume: Json) -> tuple[Tree, bool] | None:
        """Its files, and whether they can be written."""
        node, claim = node_of(pod), dig(volume, "persistentVolumeClaim", "claimName")
        if persistent := self._volumes.get(uid_of(pod), {}).get(claim):
            return self.trees[disk_of_volume(persistent, node)], True
        path = dig(volume, "hostPath", "path")
        if path and any(is_within(path, folder) or is_within(folder, path) for folder in _OF_THE_NODE):
            return Tree(lambda: self._copy_of(node, path.rstrip("/"))), False
        name = disk_name(volume, node)
        return (self.trees[name], True) if name else None

    def _copy_of(self, node: str, folder: str) -> dict[str, Entry]:
        """A change there would not reach the node, so it is refused."""
        inside = {
            path.removeprefix(folder): text
            for path, text in self.files_of_node(node).items()
            if is_within(path, folder)
        }
        return {
            path.rstrip("/"): FOLDER if path.endswith("/") else Entry(text.encode())
            for path, text in inside.items()
            if path.rstrip("/")
        }
