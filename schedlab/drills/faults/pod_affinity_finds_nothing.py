from schedlab_clusters.kube.objects import HOSTNAME

from ..company import placement
from ..company.intents import Company, Service
from ..topics import SPREADING
from .base import Fault, Notes, Site, misspelt
from .wrong_repairs import drop_the_spreading


class PodAffinityFindsNothing(Fault):
    """Required pod affinity needs a running pod that it selects, in a namespace that it names, on a node that has its
    `topologyKey`. By default it looks only in the pod's own namespace.
    """

    topic = SPREADING
    lab = "cache-beside-app"
    forms = ("label", "namespace", "topology-key")
    repair_wrongly = staticmethod(drop_the_spreading)

    def applies(self, service: Service, company: Company) -> bool:
        return bool(service.beside)

    def inject(self, site: Site) -> Notes:
        other = site.service.beside
        assert other
        (term,) = site.pod["affinity"]["podAffinity"][placement.REQUIRED]
        if site.form == "label":
            app = term["labelSelector"]["matchLabels"]["app"] = misspelt(other.name, site.chance)
            cause = f"The pod affinity selected `app={app}`, and the pods have `app={other.name}`."
        elif site.form == "namespace":
            if term.pop("namespaces", None) is None:
                term["namespaces"] = ["default"]
            looked_in = term.get("namespaces", [site.service.namespace])[0]
            cause = f"The pod affinity looked in `{looked_in}`, and `{other.name}` runs in `{other.namespace}`."
        else:
            term["topologyKey"] = site.chance.pick(("hostname", "kubernetes.io/host", "k8s.io/hostname"))
            cause = f"The pod affinity had `topologyKey: {term['topologyKey']}`, and no node has that label."
        return Notes(
            cause,
            (site.describe_pods, site.get_workload, f"kubectl get pods -A -l app={other.name} --show-labels"),
            (
                "Read a waiting pod's event. Why do the nodes of its own pool refuse it?",
                "Test the three parts of the affinity term: which labels, in which namespace, over which node label?",
                f"Make the term select `app={other.name}` in `{other.namespace}`, with the `topologyKey` `{HOSTNAME}`.",
            ),
        )
