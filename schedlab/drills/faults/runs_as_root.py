from ..company.containers import NGINX_USER
from ..topics import PLACEMENT
from .base import Fault, Notes, Site, is_hardened, may_be_down


class RunsAsRoot(Fault):
    """`runAsNonRoot` tests the user, and does not choose one. Admission never looks inside an image, so it accepts the
    pod. The kubelet then finds that the image would run as root, and does not start it.
    """

    topic = PLACEMENT
    lab = "refused-at-admission"
    forms = ("no-user", "group-for-user")
    conditions = (is_hardened, may_be_down)

    def inject(self, site: Site) -> Notes:
        context = site.pod["securityContext"]
        del context["runAsUser"]
        mistake = "named no user"
        if site.form == "group-for-user":
            field = site.chance.pick(("runAsGroup", "fsGroup"))
            context[field], mistake = NGINX_USER, f"had `{field}` where `runAsUser` was meant"
        return Notes(
            f"The template had `runAsNonRoot: true` and {mistake}. The image's default user is root.",
            (site.get_pods, site.describe_pods),
            (
                "List the pods with `-o wide`. Do they have a node?",
                "The kubelet refuses to start the container, and its event says why. Which user would it run as?",
                f"Add `runAsUser: {NGINX_USER}` to the `securityContext`.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        del site.pod["securityContext"]["runAsNonRoot"]
        return "Without `runAsNonRoot` the namespace's Pod Security level refuses the new pods."
