from ..company.intents import Company, Service
from ..topics import MAINTENANCE
from .base import Fault, Notes, Site


class BudgetAllowsNothing(Fault):
    """A budget that protects every pod blocks every drain. A percentage in `minAvailable` is rounded up, so it can mean
    all of them.
    """

    topic = MAINTENANCE
    lab = "drain-blocked"
    forms = ("all-available", "none-unavailable", "percentage")

    def applies(self, service: Service, company: Company) -> bool:
        return service.has_budget

    def inject(self, site: Site) -> Notes:
        budget = site.nearby("PodDisruptionBudget", site.service.name)
        field, value = {
            "all-available": ("minAvailable", site.service.replicas),
            "none-unavailable": ("maxUnavailable", site.chance.pick((0, "0%"))),
            "percentage": ("minAvailable", site.chance.pick(("80%", "90%", "100%"))),
        }[site.form]
        budget["spec"] = {field: value, "selector": budget["spec"]["selector"]}
        return Notes(
            f"The budget had `{field}: {value}`, which protects all {site.service.replicas} replicas.",
            (site.kubectl("get poddisruptionbudgets"),),
            (
                "Which kind of object can refuse an eviction?",
                "Read ALLOWED DISRUPTIONS, and work out where that figure comes from.",
                "Give the budget `maxUnavailable: 1`, and no `minAvailable`.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        site.setup.remove(site.nearby("PodDisruptionBudget", site.service.name))
        return "With no budget, one drain may evict every replica at once."
