from grader.tests.builders import WEB, by_hand, check, cluster, deployment, node, thing
from grader.tests.tables import PASSES, assert_outcome, table
from schedlab_clusters.kube.objects import HOSTNAME, ZONE
from schedlab_clusters.model.scheduling.view import REQUIRED

NODES = [node(name, **{ZONE: name[0]}) for name in ("a1", "a2", "b1")]
OWN = {"labelSelector": {"matchLabels": {"app": "web"}}}


def spread(when, key=ZONE, **more):
    return {"topologySpreadConstraints": [{"maxSkew": 1, "topologyKey": key, "whenUnsatisfiable": when, **OWN, **more}]}


@table(
    "hosts, expected", {"two zones": (["a1", "b1"], PASSES), "two nodes of one zone": (["a1", "a2"], "would leave 0")}
)
def test_survives_zone_loss(hosts, expected):
    now = cluster(*NODES, deployment(*hosts))
    assert_outcome(check("survives-zone-loss", workload=WEB, leaves=1).run(now, now), expected)


@table(
    "spec, expected",
    {
        "hard, by zone": (spread("DoNotSchedule"), PASSES),
        "soft, by zone": (spread("ScheduleAnyway"), PASSES),
        "hard, by node": (spread("DoNotSchedule", HOSTNAME), "could run in one zone"),
        "soft, by node": (spread("ScheduleAnyway", HOSTNAME), "could run in one zone"),
    },
)
def test_a_spread_rule_about_zones(spec, expected):
    now = cluster(*NODES, deployment("a1", "b1", **spec))
    assert_outcome(check("spread-rule", workload=WEB, topology_key=ZONE).run(now, now), expected)


@table(
    "spec, expected",
    {
        "a soft constraint does not block": (spread("ScheduleAnyway"), PASSES),
        "the dark zone still counts as the emptiest": (spread("DoNotSchedule"), "would find no working node"),
        "unless taints are honoured": (spread("DoNotSchedule", nodeTaintsPolicy="Honor"), PASSES),
        "there is no room": ({"cpu": "3"}, "If a were lost"),
    },
)
def test_recovers_from_zone_loss(spec, expected):
    now = cluster(*NODES, deployment("a1", "b1", **spec))
    assert_outcome(check("recovers-from-zone-loss", workload=WEB).run(now, now), expected)


@table(
    "limits, term, expected",
    {
        "the surge pod has no node": ((1, 0), {}, "get stuck with 0 of 3"),
        "25% of three rounds down to none": (("25%", "25%"), {}, "get stuck with 0 of 3"),
        "one may go first": ((0, 1), {}, PASSES),
        "revisions may share": ((1, 0), {"matchLabelKeys": ["pod-template-hash"]}, PASSES),
        "too many may go": ((0, 2), {}, "down to 1 available"),
        "Recreate": (None, {}, "down to 0 available"),
    },
)
def test_can_roll_out(limits, term, expected):
    workload = deployment(
        "a1", "a2", "b1", affinity={"podAntiAffinity": {REQUIRED: [{"topologyKey": HOSTNAME, **OWN, **term}]}}
    )
    if limits:
        workload[0]["spec"]["strategy"] = {
            "rollingUpdate": dict(zip(("maxSurge", "maxUnavailable"), limits, strict=True))
        }
    now = cluster(*NODES, workload)
    assert_outcome(check("can-roll-out", workload=WEB, available=2).run(now, now), expected)


@table(
    "name, fields, expected",
    {
        "a rollout": ("can-roll-out", {"available": 1}, "get stuck with 0 of 2"),
        "a lost zone": ("recovers-from-zone-loss", {}, "would find no working node"),
    },
)
def test_new_pods_have_a_limit_ranges_defaults(name, fields, expected):
    workload, run = deployment("a1", "b1"), check(name, workload=WEB, **fields).run
    workload[0]["spec"]["strategy"] = {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}
    for obj in workload[:2]:
        obj["spec"]["template"]["spec"]["containers"][0]["resources"] = {}
    limits = thing("LimitRange", "sizes", spec={"limits": [{"type": "Container", "defaultRequest": {"cpu": "99"}}]})
    free, limited = cluster(*NODES, workload), cluster(*NODES, workload, limits)
    assert_outcome(run(free, free), PASSES)
    assert_outcome(run(limited, limited), expected)


def budget(name="one", app="web", **limit):
    return thing("PodDisruptionBudget", name, spec={"selector": {"matchLabels": {"app": app}}, **limit})


@table(
    "budgets, expected",
    {
        "one of two": ([budget(minAvailable=1)], PASSES),
        "51% rounds up to both": ([budget(minAvailable="51%")], "lets none"),
        "1% rounds up to one": ([budget(maxUnavailable="1%")], PASSES),
        "it protects nothing": ([budget(maxUnavailable=2)], "keeps 0 of 2"),
        "it selects other pods": ([budget(app="db", minAvailable=1)], "0 budgets"),
        "two make every eviction fail": ([budget(minAvailable=1), budget("two", minAvailable=1)], "2 budgets"),
    },
)
def test_budget(budgets, expected):
    now = cluster(*NODES, deployment("a1", "a2"), budgets)
    assert_outcome(check("budget", workload=WEB, keeps=1).run(now, now), expected)


@table(
    "host, cordoned, expected",
    {
        "empty and closed": ("b", True, PASSES),
        "only closed": ("a", True, "still runs"),
        "only empty": ("b", False, "not cordoned"),
    },
)
def test_drained(host, cordoned, expected):
    now = cluster(node("a", cordoned=cordoned), node("b"), deployment(host))
    assert_outcome(check("drained", nodes=["a"]).run(now, now), expected)


@table(
    "removed, expected",
    {
        "one of its pods": ("web-new-x7k2p", "removed by force"),
        "all at once, by scaling to zero": ("web-*", "removed by force"),
        "a pod of a namesake": ("web-cache-new-x7k2p", PASSES),
    },
)
def test_not_deleted_by_hand(removed, expected):
    now = cluster(node("a"), deployment("a"), writes=[by_hand("pods/delete", removed)])
    assert_outcome(check("not-deleted-by-hand", workload=WEB).run(now, now), expected)


def test_a_replacement_of_the_same_name_is_a_disturbance():
    staged, replaced = deployment("a"), deployment("a")
    replaced[2]["metadata"]["uid"] = "another"
    undisturbed = check("undisturbed", workload=WEB).run
    assert_outcome(undisturbed(cluster(node("a"), staged), cluster(node("a"), staged)), PASSES)
    assert_outcome(undisturbed(cluster(node("a"), staged), cluster(node("a"), replaced)), "1 running pod")


@table(
    "labels, expected", {"still its own": ({"app": "web", "seen": "1"}, PASSES), "disowned": ({"app": "x"}, "by force")}
)
def test_relabelling_a_pod_takes_it_out_of_its_budget(labels, expected):
    now = cluster(node("a"), deployment("a"), writes=[by_hand("pods/edit", "web-new-x7k2p", labels=labels)])
    assert_outcome(check("not-deleted-by-hand", workload=WEB).run(now, now), expected)
