from ..company.intents import memory_text
from ..topics import RESOURCES
from .base import Fault, Notes, Site, has_a_program, may_be_down


class MemoryLimitTooLow(Fault):
    """The kernel kills a container that reaches its own memory limit, however much the node has free: `OOMKilled`, with
    exit code 137. A request cannot be above its limit, so the two may have to rise together.
    """

    topic = RESOURCES
    lab = "out-of-memory"
    forms = ("older-size", "limit-only")
    needs_simulator = True
    conditions = (has_a_program, may_be_down)

    def inject(self, site: Site) -> Notes:
        service, resources = site.service, site.container["resources"]
        assert service.program
        limit = resources["limits"]["memory"] = memory_text(service.memory * site.chance.between(2, 3) // 4)
        if site.form == "older-size":
            resources["requests"]["memory"] = memory_text(service.memory // 2)
            request = f"The request was only `{resources['requests']['memory']}`"
        else:
            del resources["requests"]["memory"]
            request = "There was no request, so the limit served as one"
        return Notes(
            f"The memory limit was `{limit}`, and the program uses {memory_text(service.program.memory)}. "
            f"{request}, and the runbook has `{memory_text(service.memory)}`.",
            (site.describe_pods,),
            (
                "The containers keep ending. How did the last one end? Read `Last State` in a pod's description.",
                "The node has memory to spare. Compare the container's `Limits` and `Requests` with the runbook.",
                f"Set the memory request to `{memory_text(service.memory)}`, "
                f"and the limit to `{memory_text(service.most_memory)}`.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        resources = site.container["resources"]
        del resources["limits"]
        resources["requests"]["memory"] = memory_text(site.service.memory)
        return "With no limit of its own the program runs, but a leak can then take memory that other pods need."
