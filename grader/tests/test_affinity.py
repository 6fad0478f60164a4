from grader.tests.builders import WEB, check, cluster, deployment, node
from grader.tests.tables import PASSES, assert_outcome, table
from schedlab_clusters.kube.objects import HOSTNAME
from schedlab_clusters.model.scheduling.view import PREFERRED, REQUIRED

NODES = [node("a", site="near", rack="1"), node("b", site="far", rack="1")]


def preferring(*weighted):
    terms = [
        {"weight": weight, "preference": {"matchExpressions": [{"key": "site", "operator": "In", "values": [site]}]}}
        for site, weight in weighted
    ]
    return {"affinity": {"nodeAffinity": {PREFERRED: terms}}}


def rule(kind, app, key=HOSTNAME, **more):
    return {
        "affinity": {kind: {REQUIRED: [{"topologyKey": key, "labelSelector": {"matchLabels": {"app": app}}, **more}]}}
    }


@table(
    "spec, expected",
    {
        "any weight will do": (preferring(("near", 1)), PASSES),
        "the greater weight counts": (preferring(("near", 60), ("far", 40)), PASSES),
        "equal weights prefer nothing": (preferring(("near", 50), ("far", 50)), "wanted the first to be higher"),
        "no term at all": ({}, "a weight of 0"),
        "a requirement is no preference": (
            preferring(("near", 1)) | {"nodeSelector": {"site": "near"}},
            "may use only nodes",
        ),
    },
)
def test_prefers(spec, expected):
    now = cluster(*NODES, deployment("a", **spec))
    assert_outcome(check("prefers", workload=WEB, label="site=near").run(now, now), expected)


@table(
    "host, spec, expected",
    {
        "a required term by host name": ("a", rule("podAffinity", "db", namespaces=["data"]), PASSES),
        "every namespace": (
            "a",
            rule("podAffinity", "db", namespaceSelector={}),
            "in any other namespace; wanted only data",
        ),
        "its own namespace only": ("a", rule("podAffinity", "db"), "could start on no node"),
        "too wide a domain": ("a", rule("podAffinity", "db", "rack", namespaces=["data"]), "could start on a and b"),
        "together by luck": ("a", {}, "With no db pod at all"),
        "left behind": ("b", rule("podAffinity", "db", namespaces=["data"]), "No db pod runs beside web on b"),
    },
)
def test_beside(host, spec, expected):
    now = cluster(*NODES, deployment(host, **spec), deployment("a", name="db", namespace="data"))
    assert_outcome(check("beside", workload=WEB, other="data/deployment/db").run(now, now), expected)


SPREAD = {"maxSkew": 1, "topologyKey": HOSTNAME, "labelSelector": {"matchLabels": {"app": "web"}}}


@table(
    "spec, expected",
    {
        "anti-affinity": (rule("podAntiAffinity", "web"), PASSES),
        "within a revision": (rule("podAntiAffinity", "web", matchLabelKeys=["pod-template-hash"]), PASSES),
        "against other pods": (rule("podAntiAffinity", "db"), "does not select its own pods"),
        "a spread allows a second round": (
            {"topologySpreadConstraints": [SPREAD]},
            "Required pod anti-affinity never does",
        ),
    },
)
def test_one_per_node(spec, expected):
    now = cluster(*NODES, deployment("a", "b", **spec))
    assert_outcome(check("one-per-node", workload=WEB).run(now, now), expected)


@table(
    "tolerations, seconds, expected",
    {
        "without limit": ([{"key": "k", "operator": "Exists"}], None, PASSES),
        "a limit where none is wanted": ([{"key": "k", "value": "v", "tolerationSeconds": 9}], None, "wanted no limit"),
        "within the bounds": ([{"key": "k", "value": "v", "tolerationSeconds": 60}], {"at-most": 60}, PASSES),
        "for ever is too long": ([{"key": "k", "value": "v"}], {"at-most": 60}, "without limit; wanted at most 60"),
        "the first match decides": (
            [{"operator": "Exists"}, {"key": "k", "value": "v", "tolerationSeconds": 60}],
            {"at-most": 60},
            "without limit",
        ),
        "another effect": ([{"key": "k", "value": "v", "effect": "NoSchedule"}], None, "has no toleration"),
    },
)
def test_tolerates(tolerations, seconds, expected):
    now = cluster(*NODES, deployment("a", tolerations=tolerations))
    assert_outcome(check("tolerates", workload=WEB, taint="k=v:NoExecute", seconds=seconds).run(now, now), expected)


@table(
    "taints, expected",
    {
        "the taint": (["k=v:NoExecute"], PASSES),
        "another effect, which is not given away": (["k=v:NoSchedule"], "wanted only k=v, with the effect"),
        "every effect at once": (["k=v:NoExecute", "k=v:NoSchedule"], "wanted only"),
        "a cordon's taint is not counted": (["k=v:NoExecute", "node.kubernetes.io/unschedulable:NoSchedule"], PASSES),
    },
)
def test_tainted(taints, expected):
    finding = check("tainted", nodes=["a"], taint="k=v:NoExecute").run(cluster(node("a")), cluster(node("a", *taints)))
    assert_outcome(finding, expected)


TOLERANT = {"tolerations": [{"key": "k", "operator": "Exists"}]}


@table(
    "workload, template, expected",
    {
        "only its pod does": (deployment("a", pod_edits=TOLERANT), False, PASSES),
        "its template must too": (deployment("a", pod_edits=TOLERANT), True, "The pod template of web has no"),
        "an old pod does not": (deployment("a", old=["a"], **TOLERANT), False, "Pod web-old-0 has no"),
        "it has no pod": (deployment(**TOLERANT), False, "has no pod"),
    },
)
def test_tolerates_with_or_without_the_template(workload, template, expected):
    now = cluster(*NODES, workload)
    assert_outcome(check("tolerates", workload=WEB, taint="k=v:NoExecute", template=template).run(now, now), expected)


@table(
    "toleration, expected",
    {
        "its own key": ({"key": "dedicated", "operator": "Exists"}, PASSES),
        "one that every pod gets": ({"key": "node.kubernetes.io/not-ready", "operator": "Exists"}, PASSES),
        "the cordon": ({"key": "node.kubernetes.io/unschedulable", "operator": "Exists"}, "unschedulable"),
        "no key": ({"operator": "Exists"}, "any key"),
    },
)
def test_tolerates_only(toleration, expected):
    now = cluster(node("a"), deployment("a", tolerations=[toleration]))
    assert_outcome(check("tolerates-only", workload=WEB, taint_keys=["dedicated"]).run(now, now), expected)
