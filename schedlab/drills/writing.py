"""A drill as the files of an ordinary lab."""

from collections.abc import Iterable, Iterator
from inspect import cleandoc

from schedlab_clusters.kube.objects import Json

from .answers import answers_of
from .chance import Chance
from .company.checks import check, goals_of, guards_of, symptoms_of
from .company.intents import Service
from .company.manifests import OPS
from .company.runbook import opening_of, quoted, runbook_of
from .folder import Files, lab_files
from .generator import Drill
from .injection import Injection
from .proof import Symptom

TOPIC = "drills"
LEVEL_NAMES = ("beginner", "intermediate", "advanced")
_MINUTES_FOR_A_FAULT = 8
_PODS_LEFT_BEHIND = (
    "Correcting a cause does not always replace the pods. Running pods never move, a StatefulSet waits for its stuck "
    "pod, and a refused ReplicaSet may not try again for minutes. Then delete those pods, or restart the workload."
)


def files_of(drill: Drill) -> Files:
    company, size = drill.company, len(drill.injections)
    story = "\n\n".join([opening_of(company), "**Alerts**", "\n".join(_alerts(drill)), runbook_of(company)])
    head: Json = {"title": f"On call at {company.name}", "topics": [TOPIC], "level": LEVEL_NAMES[size - 1]}
    head |= {"minutes": _MINUTES_FOR_A_FAULT * size, "story": story + "\n"}
    rest = {"symptom": list(_starting_state(drill)), "goals": goals_of(company), "guards": guards_of(company)}
    texts = {"hints": [_hint(drill, number) for number in range(3)], "debrief": _debrief(drill)}
    return lab_files(head, company, drill.broken, rest | texts) | answers_of(drill)


def _alerts(drill: Drill) -> Iterator[str]:
    for service in drill.company.services:
        if symptom := drill.proof.symptoms.get(service.name):
            yield f"- {_alert(service, symptom, Chance(drill.company.key, 'alert', service.name))}"


def _alert(service: Service, symptom: Symptom, chance: Chance) -> str:
    name, count = f"`{service.name}`", f"{symptom.ready} of {service.replicas}"
    if symptom.check == "ready" and symptom.has_old_pods:
        return chance.pick((f"The latest rollout of {name} has not finished.", f"A rollout of {name} is overdue."))
    # A container that a liveness probe restarts is ready for a moment each time, so no count of ready pods is true.
    if symptom.check == "ready" and symptom.restarts:
        return chance.pick((f"{name} does not stay up.", f"{name} keeps restarting."))
    if symptom.check == "ready" and not symptom.ready:
        return chance.pick((f"{name} is down.", f"{name} has no ready pod.", f"The service {name} does not answer."))
    return {
        "ready": chance.pick((f"{name} has {count} replicas ready.", f"{name} is slow: {count} replicas answer.")),
        "on-every-node": f"Some workers send no data from {name}.",
        "runs-on": f"An audit found {name} on a node where it does not belong.",
        "survives-node-loss": f"One failed node would take {name} down.",
        "survives-zone-loss": f"The loss of one zone would leave {name} with too few pods.",
        "budget": f"A rehearsal of the node upgrade could not move any pod of {name}.",
        "serves": chance.pick((f"Requests to {name} fail.", f"The clients of {name} cannot connect to it.")),
        "would-shrink": f"The bill for the nodes of {name} is higher than planned.",
    }[symptom.check]


def _starting_state(drill: Drill) -> Iterator[Json]:
    """Staging waits for these and for the cluster to settle, so that no healthy service is taken for an alert."""
    company = drill.company
    yield check("no-handmade-nodes")
    for service in company.services:
        if service.name not in drill.proof.symptoms:
            yield from symptoms_of(service, company)
    if company.finished_job:
        yield check("pod-state", workload=f"{OPS}/job/{company.finished_job}", states=["Completed"])


def _by_service(injection: Injection, texts: Iterable[str]) -> list[str]:
    """Services for which the text is the same are named together."""
    names: dict[str, list[str]] = {}
    for service, text in zip(injection.services, texts, strict=True):
        names.setdefault(text, []).append(service.name)
    return [f"For {quoted(services)}: {text}" for text, services in names.items()]


def _hint(drill: Drill, number: int) -> str:
    parts = [part for each in drill.injections for part in _by_service(each, (n.hints[number] for n in each.notes))]
    targets = [service for injection in drill.injections for service in injection.services]
    if number == 0 and len(set(targets)) < len(targets):
        parts.append("A service can have two faults, and one can hide the other.")
    if number == 2 and drill.proof.follow_up:
        parts.append(_PODS_LEFT_BEHIND)
    return "\n\n".join(dict.fromkeys(parts))


def _debrief(drill: Drill) -> str:
    parts = []
    for number, injection in enumerate(drill.injections, 1):
        heading = f"Cause {number}" if len(drill.injections) > 1 else "The cause"
        causes = " ".join(_by_service(injection, (notes.cause for notes in injection.notes)))
        aimed_at = [service.name for service in injection.services]
        others = [name for name in drill.proof.alerted_by[injection.fault.name] if name not in aimed_at]
        parts += [
            f"**{heading}.** {causes}" + (f" That also affected {quoted(others)}." if others else ""),
            " ".join(cleandoc(injection.fault.__doc__ or "").split()),
            f"The shortest way to see it:\n\n{_block(injection.notes[0].trail)}",
            f"*A tempting wrong fix.* {injection.wrongly_repaired()[1]}",
            f"The lab that teaches this: `schedlab start {injection.fault.lab}`",
        ]
    if drill.proof.follow_up:
        parts.append(f"**One more step.** {_PODS_LEFT_BEHIND}\n\n{_block(drill.proof.follow_up)}")
    return "\n\n".join(dict.fromkeys(parts)) + "\n"


def _block(commands: Iterable[str]) -> str:
    return "\n".join(["```", *commands, "```"])
