from schedlab_clusters.kube.objects import HOSTNAME

from ..company import placement
from ..topics import CHOOSING_NODES
from .base import Fault, Notes, Site, is_confined
from .wrong_repairs import drop_the_pool


class StaleRequirement(Fault):
    """A node must meet every requirement in a `nodeSelector`, or in one term of a node affinity. One that no node meets
    stops the pod, however right the others are.
    """

    topic = CHOOSING_NODES
    lab = "required-or-preferred"
    forms = ("architecture", "operating-system", "disk", "retired-node")
    conditions = (is_confined,)
    repair_wrongly = staticmethod(drop_the_pool)

    def inject(self, site: Site) -> Notes:
        key, value = {
            "architecture": ("kubernetes.io/arch", site.chance.pick(("x86_64", "x64"))),
            "operating-system": ("kubernetes.io/os", site.chance.pick(("windows", "Linux"))),
            "disk": site.chance.pick((("disktype", "ssd"), ("storage", "nvme"))),
            "retired-node": (HOSTNAME, f"{site.pool.name}-{site.chance.between(20, 49)}"),
        }[site.form]
        placement.also_require(site.pod, key, value)
        return Notes(
            f"Besides its pool, the template required `{key}={value}`, which no node has.",
            (site.describe_pods, site.get_workload, f"kubectl get nodes -l {key}={value}"),
            (
                "Read a waiting pod's event. Why do the nodes of its own pool refuse it?",
                "The pool's label in the template is right. Is that all that the template requires?",
                f"Remove the requirement on `{key}`, and keep the one on `{site.pool.key}`.",
            ),
        )
