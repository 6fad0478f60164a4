from ..company.manifests import toleration_of
from ..topics import TAINTS
from .base import Fault, Notes, Site, has_a_tainted_pool, is_confined, misspelt
from .wrong_repairs import tolerate_everything


class TolerationMismatch(Fault):
    """A toleration must match the taint's key, value and effect. One effect does not include another, and without
    `operator: Exists` an absent value means an empty one.
    """

    topic = TAINTS
    lab = "taint-effects"
    forms = ("effect", "value", "key", "no-value")
    conditions = (is_confined, has_a_tainted_pool)
    repair_wrongly = staticmethod(tolerate_everything)

    def inject(self, site: Site) -> Notes:
        toleration = toleration_of(site.pool)
        if site.form == "no-value":
            del toleration["operator"], toleration["value"]
            seen = "no value and no operator"
        else:
            other_effect = site.chance.pick(
                sorted({"NoSchedule", "NoExecute", "PreferNoSchedule"} - {site.pool.effect})
            )
            wrong = other_effect if site.form == "effect" else misspelt(toleration[site.form], site.chance)
            toleration[site.form], seen = wrong, f"the {site.form} `{wrong}`"
        site.pod["tolerations"] = [toleration]
        return Notes(
            f"The toleration had {seen}, and the taint is `{site.pool.taint}`.",
            (site.describe_pods, f"kubectl describe node {site.pool.names[0]}"),
            (
                "Read a waiting pod's event. Why do the nodes of its own pool refuse it?",
                "The template has a toleration. Compare each of its fields with the taint.",
                f"Make the toleration match `{site.pool.taint}`.",
            ),
        )
