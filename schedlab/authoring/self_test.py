"""A short proof that labs work with this machine's Kubernetes programs."""

from collections.abc import Iterator
from contextlib import closing

from schedlab_clusters.backends import backend_named
from schedlab_clusters.controlplane import programs
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.objects import condition, name_of, node_of
from schedlab_clusters.model.scheduling import judge
from schedlab_clusters.state.snapshot import Snapshot

from ..home import Home
from ..runner.scratch import on_scratch_clusters
from ..scenario.catalog import entry_of, labs_folder
from ..scenario.folder import SCENARIO_FILE
from ..scenario.loading import Scenario, load_scenario
from ..session.session import Session
from ..session.spec import LabSpec
from .verify import Finding, objection_to_answer, objection_to_start


def prove_this_machine(cluster: str) -> Iterator[Finding]:
    backend, version = backend_named(cluster), programs.wanted_version()
    by_topic: dict[str, Scenario] = {}
    for entry in map(entry_of, sorted(path.parent for path in labs_folder().glob(f"*/{SCENARIO_FILE}"))):
        if entry.topics[0] not in by_topic and (backend.simulates_machines or not entry.simulator_only):
            scenario = load_scenario(entry.folder)
            # A lab with node groups would download the aws command.
            if not scenario.layout.node_groups and not scenario.kubernetes.obstacle_on(version):
                by_topic[entry.topics[0]] = scenario
    specs = [LabSpec(scenario.name, cluster, folder=str(scenario.folder)) for scenario in by_topic.values()]
    with closing(on_scratch_clusters(_test, specs, 2 if backend.runs_in_parallel else 1)) as tested:
        for findings in tested:
            yield from findings


def _test(home: Home, spec: LabSpec) -> list[Finding]:
    session = Session(home, spec)
    findings: list[Finding] = []
    try:
        session.take_over()
        objection = objection_to_start(session.check())
        findings += compare_with_the_model(spec.lab, session.snapshot())
        objection = objection or objection_to_answer(session, session.scenario.fixes()[0], replay=True)
        session.take_over()
        if after_reset := objection_to_start(session.check()):
            objection = objection or f"after a reset, {after_reset}"
    except SchedlabError as error:
        objection = str(error)
    return [Finding(f"{spec.lab} starts at 0, passes with a fix, replays and resets", objection), *findings]


def compare_with_the_model(lab: str, snapshot: Snapshot) -> Iterator[Finding]:
    """One finding, if the scheduler has refused any pod."""
    objections = []
    waiting = (pod for pod in snapshot.of_kind("Pod") if not node_of(pod))
    refused = [pod for pod in waiting if condition(pod, "PodScheduled").get("reason") == "Unschedulable"]
    for pod in refused:
        real, model = condition(pod, "PodScheduled")["message"], judge(pod, snapshot.view).summary
        if not real.startswith(model):
            objections.append(f"of {name_of(pod)}, the scheduler says `{real}` and the model `{model}`")
    if refused:
        yield Finding(f"{lab}: explain's model repeats the scheduler's message", objections[0] if objections else None)
