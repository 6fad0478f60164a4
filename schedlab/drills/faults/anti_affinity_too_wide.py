from schedlab_clusters.kube.objects import HOSTNAME, ZONE

from ..company import placement
from ..company.intents import Company, Service
from ..topics import SPREADING
from .base import Fault, Notes, Site
from .wrong_repairs import drop_the_spreading


class AntiAffinityTooWide(Fault):
    """Anti-affinity allows one pod for each value of its `topologyKey`. It works in both directions, so old pods also
    repel new ones that have a corrected template.
    """

    topic = SPREADING
    lab = "single-node-replicas"
    forms = ("zone", "pool", "operating-system")
    repair_wrongly = staticmethod(drop_the_spreading)

    def applies(self, service: Service, company: Company) -> bool:
        return service.kind == "StatefulSet" and service.spread == "one-per-node"

    def inject(self, site: Site) -> Notes:
        key = {"zone": ZONE, "pool": site.pool.key, "operating-system": "kubernetes.io/os"}[site.form]
        site.pod["affinity"]["podAntiAffinity"][placement.REQUIRED][0]["topologyKey"] = key
        return Notes(
            f"The anti-affinity had `topologyKey: {key}`, which has fewer values than the service has replicas.",
            (site.describe_pods, site.get_workload, f"kubectl get nodes -L {key}"),
            (
                "Read the waiting pod's event. Why does a node refuse it that has no such pod?",
                "Which nodes count as one place for the anti-affinity? Look at its `topologyKey`.",
                f"Set the `topologyKey` to `{HOSTNAME}`. Then delete all the service's pods, "
                "since the old ones still repel.",
            ),
        )
