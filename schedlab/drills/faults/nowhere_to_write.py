from ..company.containers import NGINX_WRITES
from ..topics import MAINTENANCE
from .base import Fault, Notes, Site, is_hardened, may_be_down


class NowhereToWrite(Fault):
    """With a read-only root filesystem, a program can write only in a volume. It needs one, mounted as writable, at
    each folder where it writes.
    """

    topic = MAINTENANCE
    lab = "crash-loop"
    forms = ("no-volume", "read-only-mount")
    conditions = (is_hardened, may_be_down)

    def inject(self, site: Site) -> Notes:
        name, path = site.chance.pick(list(NGINX_WRITES.items()))
        mounts = site.container["volumeMounts"]
        if site.form == "no-volume":
            site.container["volumeMounts"] = [mount for mount in mounts if mount["name"] != name]
            site.pod["volumes"] = [volume for volume in site.pod["volumes"] if volume["name"] != name]
            mistake, advice = "no volume was mounted there", f"Add an `emptyDir` volume, and mount it at `{path}`."
        else:
            next(mount for mount in mounts if mount["name"] == name)["readOnly"] = True
            mistake, advice = "that mount was read-only too", f"Remove `readOnly` from the mount at `{path}`."
        return Notes(
            f"nginx must write in `{path}`. The root filesystem is read-only, and {mistake}.",
            (site.previous_log, site.describe_pods),
            (
                "The containers keep ending. How did the last one end? Read `Last State` in a pod's description.",
                "The program chose to exit. Read its log, and compare that with `Mounts` in the pod's description.",
                advice,
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        site.container["securityContext"]["readOnlyRootFilesystem"] = False
        return "A writable root filesystem gives up a protection, and a user other than root still cannot write there."
