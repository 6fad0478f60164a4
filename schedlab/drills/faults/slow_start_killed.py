from ..company.intents import Company, Service
from ..topics import MAINTENANCE
from .base import Fault, Notes, Site, may_be_down
from .wrong_repairs import drop_the_liveness_probe


class SlowStartKilled(Fault):
    """A liveness probe does not wait for a program to be ready. A startup probe holds it back, and allows about
    `failureThreshold` times `periodSeconds` for the start. If that is too short, every new container is stopped too.
    """

    topic = MAINTENANCE
    lab = "killed-while-starting"
    forms = ("no-startup-probe", "impatient-startup-probe")
    needs_simulator = True
    repair_wrongly = staticmethod(drop_the_liveness_probe)

    def applies(self, service: Service, company: Company) -> bool:
        return bool(service.program and service.program.start_seconds) and may_be_down(service)

    def inject(self, site: Site) -> Notes:
        assert site.service.program
        if site.form == "no-startup-probe":
            del site.container["startupProbe"]
            mistake = "There was no startup probe, so the liveness probe stopped it before that."
            advice = "Copy the liveness probe to a `startupProbe`, with `periodSeconds: 1` and `failureThreshold: 30`."
        else:
            failures = site.container["startupProbe"]["failureThreshold"] = site.chance.between(2, 3)
            mistake = f"Its startup probe stopped it after {failures} tries, one second apart."
            advice = "Raise the startup probe's `failureThreshold` to 30."
        return Notes(
            f"The program needs about {site.service.program.start_seconds} seconds before it listens. {mistake}",
            (site.describe_pods,),
            (
                "The containers keep ending. How did the last one end? Read `Last State` in a pod's description.",
                "A probe stops it, though its port and path are right. How long does that probe wait for an answer?",
                advice,
            ),
        )
