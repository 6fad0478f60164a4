"""Checks on what is done at a node's console."""

from typing import Literal

from pydantic import Field

from schedlab_clusters.parts.machine.share import Installations
from schedlab_clusters.state.snapshot import Snapshot

from ..wording import listed
from .base import BaseCheck, Finding, NodesCheck, met, unmet


class SurvivesReboot(NodesCheck):
    """On each of those nodes the kubelet and containerd are enabled, and the kubelet would work with its files."""

    check: Literal["survives-reboot"] = "survives-reboot"

    def examine(self, names: list[str], baseline: Snapshot, snapshot: Snapshot) -> Finding:
        for name in names:
            kubelet = snapshot.share(Installations).kubelet_of(name)
            if kubelet.disabled_units:
                seen = f"After a reboot, {name} would not start {listed(kubelet.disabled_units)}."
                return unmet(seen, f"ssh {name} systemctl status {kubelet.disabled_units[0]}")
            if not kubelet.works_after_restart:
                seen = f"With its files as they are now, the kubelet on {name} would not work after a restart."
                return unmet(seen, f"ssh {name} sudo journalctl -u kubelet")
        return met("Those kubelets would come back after a reboot.")


class KubeletSettingsKept(NodesCheck):
    """Each of those kubelets has the settings that its machine was installed with, apart from those in `may-change`."""

    check: Literal["kubelet-settings-kept"] = "kubelet-settings-kept"
    may_change: list[str] = Field(default_factory=list)

    def examine(self, names: list[str], baseline: Snapshot, snapshot: Snapshot) -> Finding:
        for name in names:
            if changed := set(snapshot.share(Installations).kubelet_of(name).changed_settings) - set(self.may_change):
                seen = f"The kubelet on {name} has, or would start with, another {listed(changed)}"
                return unmet(f"{seen}; wanted the cluster's own.", f"ssh {name} sudo cat /var/lib/kubelet/config.yaml")
        return met("Those kubelets have the cluster's settings.")


class ControllerManagerRuns(BaseCheck):
    """The controller manager runs."""

    check: Literal["controller-manager-runs"] = "controller-manager-runs"

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        if snapshot.controllers_run:
            return met("The controller manager runs.")
        return unmet("Nothing is running the controllers.", "kubectl get pods -n kube-system")
