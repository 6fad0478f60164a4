from ..company.intents import Company, Service
from ..topics import SPREADING
from .base import Fault, Notes, Site, with_release


class RolloutHasNoRoom(Fault):
    """With one replica on every node that it may use, a rollout has nowhere to start a new pod. It must be allowed to
    stop an old one first. The default of 25% unavailable is rounded down.
    """

    topic = SPREADING
    lab = "rollout-deadlock"
    forms = ("default-strategy", "none-unavailable")

    def applies(self, service: Service, company: Company) -> bool:
        return service.must_roll_out and service.replicas == len(service.pool.machines)

    def inject(self, site: Site) -> Notes:
        limits = (
            {"maxSurge": "25%", "maxUnavailable": "25%"}
            if site.form == "default-strategy"
            else {"maxSurge": 1, "maxUnavailable": 0}
        )
        site.workload["spec"]["strategy"]["rollingUpdate"] = limits
        site.setup.earlier[site.key] = [with_release(site.workload, -1)]
        return Notes(
            f"With `maxUnavailable: {limits['maxUnavailable']}` no old pod could stop, "
            "and the old pods kept the new one off every node.",
            (site.get_pods, site.describe_pods, site.get_workload),
            (
                "List the pods and their ReplicaSets. Which one is waiting, and for what?",
                "The new pod needs a node that an old pod has to leave first. What stops the old pod from leaving?",
                "Set `maxUnavailable: 1` in the Deployment's strategy.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        site.workload["spec"]["template"] = site.setup.earlier[site.key][0]["spec"]["template"]
        return "Going back to the old template ends this rollout, and the next one gets stuck in the same way."
