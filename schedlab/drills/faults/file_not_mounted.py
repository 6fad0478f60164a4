from ..company.containers import SETTINGS_VOLUME
from ..company.intents import Company, Service
from ..topics import MAINTENANCE
from .base import Fault, Notes, Site, may_be_down
from .wrong_repairs import only_sleep


class FileNotMounted(Fault):
    """A volume in a pod gives a container nothing by itself. The container sees its files only where one of its
    `volumeMounts` puts them, and Kubernetes does not know where the program will look.
    """

    topic = MAINTENANCE
    lab = "crash-loop"
    forms = ("no-mount", "other-folder")
    needs_simulator = True
    repair_wrongly = staticmethod(only_sleep)

    def applies(self, service: Service, company: Company) -> bool:
        return bool(service.program and service.program.file) and may_be_down(service)

    def inject(self, site: Site) -> Notes:
        file = site.service.program and site.service.program.file
        assert file
        if site.form == "no-mount":
            del site.container["volumeMounts"]
            mistake = "the container did not mount it"
        else:
            folder = site.chance.pick(("/config", "/etc/config", f"/opt/{site.service.name}", f"{file.folder}/conf.d"))
            site.container["volumeMounts"][0]["mountPath"] = folder
            mistake = f"it was mounted at `{folder}`"
        return Notes(
            f"The program exits without `{file.path}`. The pod had the volume with that file, but {mistake}.",
            (site.previous_log, site.describe_pods),
            (
                "The containers keep ending. How did the last one end? Read `Last State` in a pod's description.",
                "The program chose to exit. Read its log, and compare that with `Mounts` in the pod's description.",
                f"In the container's `volumeMounts`, mount `{SETTINGS_VOLUME}` at `{file.folder}`.",
            ),
        )
