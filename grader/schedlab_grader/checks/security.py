"""The check on a pod's privileges. Admission tests them only when a pod is created."""

from typing import Literal

from schedlab_clusters.model.admission import pod_security

from .base import Finding, Subject, WorkloadCheck, met, unmet
from .pods import next_and_current_pods


class Restricted(WorkloadCheck):
    """Its template and pods meet the `restricted` Pod Security Standard. A policy that was lifted for a while leaves
    pods that fail this.
    """

    check: Literal["restricted"] = "restricted"

    def examine(self, subject: Subject) -> Finding:
        for title, pod in next_and_current_pods(subject):
            if breach := next(pod_security.breaches(pod), None):
                return unmet(f"{title} {breach}, which the restricted level forbids.", self.workload.show_spec)
        return met(f"{subject.name} meets the restricted level.")
