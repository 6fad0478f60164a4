from ..company.businesses import HEALTH_PATHS, PORTS
from ..topics import MAINTENANCE
from .base import Fault, Notes, Site, has_a_program, may_be_down
from .wrong_repairs import drop_the_liveness_probe

_USUAL: dict[str, tuple[int | str, ...]] = {"port": PORTS, "path": HEALTH_PATHS}


class LivenessTarget(Fault):
    """The kubelet believes a liveness probe. One that asks the wrong port or path restarts a healthy program again and
    again, and the program's log shows no error.
    """

    topic = MAINTENANCE
    lab = "killed-while-starting"
    forms = ("port", "path")
    needs_simulator = True
    # On real nodes such a pod is ready between its restarts, so a grade would depend on the moment.
    conditions = (has_a_program, may_be_down)
    repair_wrongly = staticmethod(drop_the_liveness_probe)

    def inject(self, site: Site) -> Notes:
        request = site.container["livenessProbe"]["httpGet"]
        right = request[site.form]
        wrong = request[site.form] = site.chance.pick([each for each in _USUAL[site.form] if each != right])
        return Notes(
            f"The liveness probe had the {site.form} `{wrong}`, and the program answers at `{right}`.",
            (site.describe_pods, site.previous_log),
            (
                "The containers keep ending. How did the last one end? Read `Last State` in a pod's description.",
                "The program does not end by itself. Read the events before `Killing`, and compare the probes.",
                f"Set the liveness probe's {site.form} to `{right}`.",
            ),
        )
