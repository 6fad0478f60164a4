from schedlab_clusters.kube.objects import labels_of

from ..company.containers import ENFORCE
from ..topics import PLACEMENT
from .base import Fault, Notes, Site, is_hardened, may_be_down
from .wrong_repairs import delete_the_pods


class PodSecurityRefuses(Fault):
    """Pod Security is enforced on pods, so the API server accepts the Deployment and then refuses each of its pods. The
    ReplicaSet's event lists every field that must change.
    """

    topic = PLACEMENT
    lab = "refused-at-admission"
    forms = ("no-seccomp", "added-capability", "may-escalate")
    conditions = (is_hardened, may_be_down)

    def inject(self, site: Site) -> Notes:
        context = site.container["securityContext"]
        if site.form == "no-seccomp":
            del site.pod["securityContext"]["seccompProfile"]
            mistake = "had no seccomp profile"
            advice = "Add `seccompProfile: {type: RuntimeDefault}` to the `securityContext`."
        elif site.form == "added-capability":
            added = site.chance.pick(("NET_ADMIN", "SYS_PTRACE", "NET_RAW"))
            context["capabilities"]["add"] = [added]
            mistake, advice = f"added the capability `{added}`", f"Remove `{added}` from the container's capabilities."
        else:
            del context["allowPrivilegeEscalation"]
            mistake = "did not forbid privilege escalation"
            advice = "Add `allowPrivilegeEscalation: false` to the container's `securityContext`."
        return Notes(
            f"The template {mistake}, and `{site.service.namespace}` enforces the `restricted` level.",
            (site.describe_replica_sets, f"kubectl get namespace {site.service.namespace} --show-labels"),
            (
                "Count the pods. The missing ones are not even Pending. Who should have created them?",
                "The ReplicaSet's events name a policy, and a field. The runbook says which of the two must stay.",
                advice,
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        labels_of(site.setup.named("Namespace", site.service.namespace))[ENFORCE] = "privileged"
        delete_the_pods(site)
        return "A lower Pod Security level lets the pods in, and weakens the rules for every pod in the namespace."
