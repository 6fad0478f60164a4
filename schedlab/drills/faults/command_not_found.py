import json
import shlex

from ..company.intents import COMMAND, Company, Service
from ..topics import MAINTENANCE
from .base import Fault, Notes, Site, may_be_down
from .wrong_repairs import only_sleep


class CommandNotFound(Fault):
    """The first word of `command` names a program in the image, and no shell splits it. If there is no such program,
    the container ends with `StartError` and has no log. Inside `sh -c`, the shell logs the error and exits with 127.
    """

    topic = MAINTENANCE
    lab = "crash-loop"
    forms = ("misspelt", "one-word", "in-a-shell")
    repair_wrongly = staticmethod(only_sleep)

    def applies(self, service: Service, company: Company) -> bool:
        return service.has_command and may_be_down(service)

    def inject(self, site: Site) -> Notes:
        wrong = [site.chance.pick(("ngnix", "ngix", "nginxx", "nignx")), *COMMAND[1:]]
        site.container["command"] = {
            "misspelt": wrong,
            "one-word": [shlex.join(COMMAND)],
            "in-a-shell": ["sh", "-c", shlex.join(wrong)],
        }[site.form]
        cause = f"The command named `{wrong[0]}`, and the image has no such program."
        if site.form == "one-word":
            cause = "The whole command was one item of the list, so all of it was taken as the program's name."
        return Notes(
            cause,
            (site.describe_pods, site.previous_log) if site.form == "in-a-shell" else (site.describe_pods,),
            (
                "The containers keep ending. How did the last one end? Read `Last State` in a pod's description.",
                "nginx never ran. What was the container told to run? Read `Command`, one line for each item.",
                f"Set the container's `command` to `{json.dumps(COMMAND)}`.",
            ),
        )
