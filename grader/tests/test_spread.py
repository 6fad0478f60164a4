from grader.tests.builders import WEB, check, cluster, deployment, node
from grader.tests.tables import PASSES, assert_outcome, table

HOST, OS, ZONE = "kubernetes.io/hostname", "kubernetes.io/os", "topology.kubernetes.io/zone"
NODES = [node("a"), node("b"), node("c")]
STAGED = cluster(NODES, deployment("a", "a", "a"))


def spread(*keys, soft=False, app="web", **fields):
    rule = {"maxSkew": 1, "whenUnsatisfiable": "ScheduleAnyway" if soft else "DoNotSchedule", **fields}
    selector = {"matchLabels": {"app": app}}
    return {"topologySpreadConstraints": [{**rule, "topologyKey": key, "labelSelector": selector} for key in keys]}


def apart(key, soft=False, app="web", **fields):
    term = {"topologyKey": key, "labelSelector": {"matchLabels": {"app": app}}, **fields}
    strength, entry = ("preferred", {"weight": 1, "podAffinityTerm": term}) if soft else ("required", term)
    return {"affinity": {"podAntiAffinity": {f"{strength}DuringSchedulingIgnoredDuringExecution": [entry]}}}


@table(
    "now, expected",
    {
        "two nodes are enough": (cluster(NODES, deployment("b", "b", "c")), PASSES),
        "one is not": (STAGED, "3 of 3 ready web pods run on a"),
        "a replica on a dead machine is no spare": (cluster(NODES, deployment("a", "a", "b"), down=["b"]), "2 of 2"),
        "nothing runs": (cluster(NODES, deployment(None)), "No web pod is ready"),
    },
)
def test_survives_node_loss(now, expected):
    assert_outcome(check("survives-node-loss", workload=WEB).run(STAGED, now), expected)


@table(
    "spec, expected",
    {
        "luck is not a constraint": ({}, "could run on one node"),
        "nor is a node that happens to be full": ({"cpu": "3"}, "could run on one node"),
        "a hard spread": (spread(HOST), PASSES),
        "a hard spread for each revision": (spread(HOST, matchLabelKeys=["pod-template-hash"]), PASSES),
        "a skew of two still parts three replicas": (spread(HOST, maxSkew=2), PASSES),
        "a skew of three does not": (spread(HOST, maxSkew=3), "maxSkew of 3"),
        "a hard spread of other pods": (spread(HOST, app="other"), "does not select its own pods"),
        "a hard spread over one domain": (spread(OS), "has the same value on all its nodes"),
        "a hard spread that no node can meet": (spread(ZONE), "no node"),
        "a hard spread with only one node to choose": (
            {**spread(HOST), "nodeSelector": {HOST: "a"}},
            "could run on one node",
        ),
        "a soft spread": (spread(HOST, soft=True), PASSES),
        "a soft spread of other pods": (spread(HOST, soft=True, app="other"), "does not select its own pods"),
        "a soft spread over one domain": (spread(OS, soft=True), "has the same value on all its nodes"),
        "a soft spread that tolerates everything": (spread(HOST, soft=True, maxSkew=3), "maxSkew of 3"),
        "one missing key disables every soft spread": (spread(HOST, ZONE, soft=True), f"no {ZONE} label"),
        "required anti-affinity": (apart(HOST), PASSES),
        "required anti-affinity on a key that no node has": (apart(ZONE), "no effect"),
        "required anti-affinity that allows only one": (apart(OS), "no node"),
        "preferred anti-affinity": (apart(HOST, soft=True), PASSES),
        "preferred anti-affinity to another namespace": (apart(HOST, soft=True, namespaces=["x"]), "its own pods"),
        "preferred anti-affinity over one domain": (apart(OS, soft=True), "has the same value on all its nodes"),
    },
)
def test_spread_rule(spec, expected):
    now = cluster(NODES, deployment("a", "b", "c", **spec))
    assert_outcome(check("spread-rule", workload=WEB).run(STAGED, now), expected)


def test_a_constraint_still_counts_while_a_node_is_down():
    nodes = [node("a", "node.kubernetes.io/unreachable:NoSchedule"), *NODES[1:]]
    now = cluster(nodes, deployment("b", "c", None, **apart(HOST)), down=["a"])
    assert_outcome(check("spread-rule", workload=WEB).run(STAGED, now), PASSES)
