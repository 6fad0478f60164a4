"""A selector is judged by what it would take tomorrow, also where nothing else matches it today."""

import pytest

from grader.tests.builders import WEB, check, cluster, deployment, node, node_affinity, thing
from grader.tests.tables import PASSES, assert_outcome, table
from schedlab_clusters.kube.objects import HOSTNAME
from schedlab_clusters.model.cloud.groups import NODE_GROUP_LABEL
from schedlab_clusters.model.scheduling.view import PREFERRED, REQUIRED

NODES = [node("a"), node("b")]
TOO_WIDE = "which another application's pods could have too"


def labelled(objects, **labels):
    """The Deployment's own selector stays as it is."""
    for obj in objects:
        metadata = obj["metadata"] if obj["kind"] == "Pod" else obj["spec"]["template"]["metadata"]
        metadata["labels"] = metadata["labels"] | labels
    return objects


def expression(key, operator, *values):
    return {"matchExpressions": [{"key": key, "operator": operator, "values": list(values)}]}


def web(**spec):
    return labelled(deployment("a", "b", **spec), track="stable")


def budget(selector):
    covering = thing("PodDisruptionBudget", "web", spec={"selector": selector, "maxUnavailable": 1})
    return check("budget", workload=WEB, keeps=1), [*web(), covering]


def term(selector):
    return {"topologyKey": HOSTNAME, "labelSelector": selector}


def one_per_node(selector):
    return check("one-per-node", workload=WEB), web(affinity={"podAntiAffinity": {REQUIRED: [term(selector)]}})


def preferred_apart(selector):
    wish = {"weight": 1, "podAffinityTerm": term(selector)}
    return check("spread-rule", workload=WEB), web(affinity={"podAntiAffinity": {PREFERRED: [wish]}})


def constraint(selector, **fields):
    return term(selector) | {"maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule", **fields}


def spread(selector):
    return check("spread-rule", workload=WEB), web(topologySpreadConstraints=[constraint(selector)])


def beside(selector):
    attraction = {"podAffinity": {REQUIRED: [term(selector) | {"namespaces": ["shop"]}]}}
    cache = deployment("a", name="cache", namespace="caching", affinity=attraction)
    return check("beside", workload="caching/deployment/cache", other=WEB), [*web(), *cache]


@pytest.mark.parametrize("use", [budget, one_per_node, preferred_apart, spread, beside])
@table(
    "selector, expected",
    {
        "its name": ({"matchLabels": {"app": "web"}}, PASSES),
        "as an expression": (expression("app", "In", "web"), PASSES),
        "with a general label too": ({"matchLabels": {"app": "web", "track": "stable"}}, PASSES),
        "only a general label": ({"matchLabels": {"track": "stable"}}, TOO_WIDE),
        "any name": (expression("app", "Exists"), TOO_WIDE),
        "all but one name": (expression("app", "NotIn", "db"), TOO_WIDE),
        "the lack of a label": (expression("canary", "DoesNotExist"), TOO_WIDE),
    },
)
def test_a_selector_takes_only_its_workload(use, selector, expected):
    wanted, objects = use(selector)
    now = cluster(NODES, objects)
    assert_outcome(wanted.run(now, now), expected)


@pytest.mark.parametrize("use", [budget, one_per_node, preferred_apart, beside])
def test_an_empty_selector_takes_everything(use):
    wanted, objects = use({})
    now = cluster(NODES, objects)
    assert_outcome(wanted.run(now, now), TOO_WIDE)


@pytest.mark.parametrize("use", [budget, beside])
def test_a_selector_that_names_a_workload_without_pods(use):
    wanted, objects = use(expression("app", "In", "web", "standby"))
    now = cluster(NODES, objects, deployment(name="standby"))
    assert_outcome(wanted.run(now, now), "standby; wanted only")


@table(
    "constraints",
    {
        "its revision narrows it": [constraint(expression("app", "Exists"), matchLabelKeys=["pod-template-hash"])],
        "another does the work": [constraint(expression("app", "Exists")), constraint(expression("app", "In", "web"))],
    },
)
def test_a_wide_selector_that_does_not_decide(constraints):
    now = cluster(NODES, web(topologySpreadConstraints=constraints))
    assert_outcome(check("spread-rule", workload=WEB).run(now, now), PASSES)


@pytest.mark.parametrize("symptom_only", [False, True])
@table(
    "selector, expected",
    {
        "its name": ({"app": "web"}, PASSES),
        "a label that the learner made for it": ({"expose": "front"}, PASSES),
        "a general label, even with a new value": ({"track": "live"}, TOO_WIDE),
    },
)
def test_a_services_selector(selector, expected, symptom_only):
    service = thing("Service", "front", spec={"selector": selector})
    now = cluster(NODES, labelled(web(), track="live", expose="front"), service)
    serves = check("serves", workload=WEB, service="front", symptom_only=symptom_only)
    assert_outcome(serves.run(cluster(NODES, web()), now), expected)


def test_a_preference_against_the_other_nodes_would_take_a_new_site():
    wish = {"weight": 1, "preference": expression("site", "NotIn", "far")}
    spec = {"affinity": {"nodeAffinity": {PREFERRED: [wish]}}}
    now = cluster(node("a", site="near"), node("b", site="far"), deployment("a", **spec))
    assert_outcome(check("prefers", workload=WEB, label="site=near").run(now, now), "a new value of site")


def member(*taints):
    return node("b", *taints, **{NODE_GROUP_LABEL: "costly"})


@table(
    "members, spec, expected",
    {
        "by the group's label": (
            [member()],
            {"affinity": node_affinity([(NODE_GROUP_LABEL, "NotIn", "costly")])},
            PASSES,
        ),
        "by today's names": ([member()], {"affinity": node_affinity([(HOSTNAME, "NotIn", "b")])}, "a new node"),
        "by a taint on today's nodes": ([member("k=v:NoSchedule")], {}, "a new node"),
        "the group is empty for now": ([], {}, "a new node"),
    },
)
def test_kept_off_a_node_group(members, spec, expected):
    staged, now = cluster(node("a"), member(), deployment("a")), cluster(node("a"), members, deployment("a", **spec))
    assert_outcome(check("kept-off", workload=WEB, nodes=[f"{NODE_GROUP_LABEL}=costly"]).run(staged, now), expected)
