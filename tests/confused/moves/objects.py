"""Objects of any kind, written in each of kubectl's ways."""

from .samples import sample, samples

WAYS_TO_MAKE = ("create", "create --save-config", "apply", "apply --server-side")
# What a learner is likely to write is chosen more often than the rest.
_COMMON = ("ConfigMap", "Endpoints", "Ingress", "Lease", "NetworkPolicy", "ReplicationController", "Service")
_EDITS = {
    "ConfigMap": {"data": {"empty": None, "more": "1"}, "binaryData": {"bytes": "/wD+"}},
    "CronJob": {"spec": {"suspend": True}},
    "Deployment": {"spec": {"paused": True}},
    "Endpoints": {"subsets": [{"addresses": [{"ip": "10.244.9.99"}], "ports": [{"port": 81}]}]},
    "Ingress": {"spec": {"tls": [{"hosts": ["shop.example.test"], "secretName": "shop"}]}},
    "Job": {"spec": {"suspend": True}},
    "Lease": {"spec": {"holderIdentity": "another", "renewTime": "2030-01-01T00:00:00.000000Z"}},
    "NetworkPolicy": {"spec": {"ingress": None, "policyTypes": ["Ingress", "Egress"]}},
    "PodTemplate": {"template": {"spec": {"nodeSelector": {"disk": "ssd"}}}},
    "ReplicationController": {"spec": {"replicas": 1}},
    "Secret": {"stringData": {"password": "changed"}},
    "Service": {"spec": {"externalTrafficPolicy": "Local", "sessionAffinity": "ClientIP"}},
    "StatefulSet": {"spec": {"replicas": 2}},
}


def edit(learner, obj):
    noted = obj | {"metadata": obj["metadata"] | {"annotations": {"example.test/note": "second try"}}}
    if obj["kind"] in _EDITS and learner.maybe(0.7):
        learner.patch(obj, _EDITS[obj["kind"]])
    elif learner.maybe(0.5):
        learner.patch(obj, {"metadata": {"labels": {"try": "yes"}}})
    else:
        learner.send(learner.pick(["apply", "apply --server-side --force-conflicts", "replace"]), noted)


def write_any_kinds(learner):
    every = samples(learner.name(), learner.namespace())
    kinds = dict.fromkeys([*learner.random.sample(sorted(every), 3), learner.pick(_COMMON)])
    learner.send(learner.pick(WAYS_TO_MAKE), *(every[kind] for kind in kinds))
    for kind in kinds:
        if learner.maybe(0.5):
            edit(learner, every[kind])
        if learner.maybe(0.2):
            learner.delete(every[kind])


def hand_over_a_node_port(learner):
    first = sample("Service", learner.name(), learner.namespace())
    learner.create(first)
    learner.delete(first)
    learner.create(sample("Service", learner.name(), learner.namespace(), spec=first["spec"]))


def make_again(learner):
    """These cannot be changed, so the learner deletes one and makes another of its name."""
    obj = sample("ConfigMap", learner.name(), learner.namespace(), immutable=True)
    learner.create(obj)
    learner.send("replace --force", obj | {"data": {"text": "corrected"}})


def share_fields(learner):
    """Server-side apply, by two managers. What the first leaves out the second time is removed."""
    name, namespace = learner.name(), learner.namespace()
    for manager, data in (("one", {"a": "1", "b": "1"}), ("two", {"c": "2"}), ("one", {"a": "3"})):
        obj = sample("ConfigMap", name, namespace, data=data)
        learner.send(f"apply --server-side --field-manager={manager}", obj)


def scratch_namespace(learner):
    every = samples(name := learner.name(), name)
    learner.create(*(every[kind] for kind in ("Namespace", "ConfigMap", "Service", "Deployment")))
    if learner.maybe(0.6):
        learner.delete(every["Namespace"])
        if learner.maybe(0.2):
            learner.kubectl(f"wait --for=delete namespace/{name} --timeout=15s")
            learner.create(every["Namespace"], every["ServiceAccount"])


def request_a_certificate(learner):
    learner.create(sample("CertificateSigningRequest", name := learner.name()))
    learner.kubectl(f"certificate {learner.pick(['approve', 'approve', 'deny'])} {name}")


MOVES = {
    write_any_kinds: 20,
    hand_over_a_node_port: 1,
    make_again: 1,
    share_fields: 1,
    scratch_namespace: 2,
    request_a_certificate: 2,
}
