"""A learner repairs exactly what a debrief names, or writes the right thing in other words. No cluster is used."""

import pytest

from schedlab.drills.company.intents import COMMAND
from schedlab.drills.company.manifests import toleration_of
from schedlab.drills.company.placement import REQUIRED
from schedlab.drills.setup import NODE_GROUP

from .drawing import Trial, company_number, drill_at, drill_with


def drill_where(fault, form, suits):
    companies = (company_number(number) for number in range(600))
    drills = (drill_at(each, fault, form) for each in companies if any(map(suits, each.services)))
    return next(drill for drill in drills if drill and suits(drill.injections[0].services[0]))


def after(drill, change, start="broken"):
    """Whether the change passes, and the messages of what fails."""
    (service,), setup = drill.injections[0].services, getattr(drill, start).copy()
    change(setup, setup.pod_of(service.key), service)
    report = Trial(drill).after(setup)
    return report.passed, " ".join(result.message for result in report.results if not result.passed)


def cause_of(drill):
    return drill.injections[0].notes[0].cause


def lower_the_skew(setup, pod, service):
    pod["topologySpreadConstraints"][0]["maxSkew"] = 1


def test_a_lower_skew_passes_where_the_runbook_asks_for_spreading():
    drill = drill_where("replicas-on-one-node", "large-skew", lambda service: service.spread == "node")
    assert after(drill, lower_the_skew) == (True, "")


def test_where_no_two_replicas_may_share_a_node_both_check_and_debrief_say_why_a_lower_skew_is_not_enough():
    drill = drill_where("replicas-on-one-node", "large-skew", lambda service: service.spread == "one-per-node")
    passed, why = after(drill, lower_the_skew)
    assert not passed and "anti-affinity" in why and "takes required anti-affinity" in cause_of(drill)


def test_the_debrief_warns_where_a_corrected_anti_affinity_finds_too_few_nodes():
    def correct(setup, pod, service):
        pod["affinity"]["podAntiAffinity"][REQUIRED][0]["labelSelector"] = {"matchLabels": {"app": service.name}}

    def is_crowded(service):
        return service.spread == "node" and service.replicas >= len(service.pool.nodes)

    drill = drill_where("replicas-on-one-node", "wrong-selector", is_crowded)
    assert not after(drill, correct)[0] and "Required anti-affinity does not suit" in cause_of(drill)


def test_the_programs_name_may_be_corrected_inside_the_shell():
    def correct(setup, pod, service):
        command = pod["containers"][0]["command"]
        command[2] = f"{COMMAND[0]} {command[2].partition(' ')[2]}"

    assert after(drill_with("command-not-found", "in-a-shell"), correct) == (True, "")


def test_a_quota_may_use_the_other_keys():
    def respell(setup, pod, service):
        spec = setup.of_kind("ResourceQuota")[0]["spec"]
        spec["hard"] = {key.removeprefix("requests."): figure for key, figure in spec["hard"].items()}

    assert after(drill_with("quota-too-low", "requests.cpu"), respell, "healthy") == (True, "")


def test_a_database_that_cannot_write_does_not_pass():
    def protect(setup, pod, service):
        pod["volumes"][0]["persistentVolumeClaim"]["readOnly"] = True

    passed, why = after(drill_with("claim-name"), protect, "healthy")
    assert not passed and "read-only" in why


def raise_the_maximum(setup, pod, service):
    setup.of_kind(NODE_GROUP)[0]["max"] = service.pool.group.max


def raise_the_limit(setup, pod, service):
    pod["containers"][0]["resources"]["limits"]["memory"] = f"{service.most_memory}Mi"


def add_the_toleration(setup, pod, service):
    pod["tolerations"].append(toleration_of(service.pool))


def remove_the_node_name(setup, pod, service):
    del pod["nodeName"]


@pytest.mark.parametrize(
    ("fault", "form", "suits", "first_half", "rest"),
    [
        ("group-maximum", "zero", lambda each: each.pool.group and each.pool.group.min, raise_the_maximum, "minimum"),
        ("memory-limit-too-low", "older-size", lambda each: each.program, raise_the_limit, "request"),
        ("memory-limit-too-low", "limit-only", lambda each: each.program, raise_the_limit, "request"),
        ("toleration-missing", "other-pool", lambda each: True, add_the_toleration, "team"),
        ("node-name-in-template", "reserved-node", lambda each: each.requires_pool, remove_the_node_name, "require"),
    ],
)
def test_a_cause_with_two_halves_is_named_whole(fault, form, suits, first_half, rest):
    drill = drill_where(fault, form, suits)
    passed, why = after(drill, first_half)
    assert not passed and rest in why and rest in cause_of(drill)
