"""Rights that are too wide, in the wrong place or built in, and writes under another name."""

import json

from .samples import READ_PODS, sample, samples

_TOO_MANY = ("system:authenticated", "system:serviceaccounts")


def bind_too_widely(learner):
    every = samples(learner.name(), learner.namespace())
    role, binding = (
        every[kind] for kind in learner.pick([("Role", "RoleBinding"), ("ClusterRole", "ClusterRoleBinding")])
    )
    learner.create(role, binding | {"subjects": [{"kind": "Group", "name": learner.pick(_TOO_MANY)}]})
    if learner.maybe(0.5):
        learner.patch(binding, {"subjects": binding["subjects"]})
    elif learner.maybe(0.7):
        learner.delete(binding)
        learner.create(binding)


def grant_too_much(learner):
    name, namespace = learner.name(), learner.namespace()
    account = f"--serviceaccount={namespace}:default"
    learner.kubectl(f"create clusterrolebinding {name} --clusterrole=cluster-admin {account}")
    if learner.maybe(0.8):
        learner.kubectl(f"delete clusterrolebinding {name}")
        learner.kubectl(f"create rolebinding {name} -n {namespace} --clusterrole=view {account}")


def grant_in_kube_system(learner):
    every = samples(name := learner.name(), "kube-system")
    binding = every["RoleBinding"]
    if learner.maybe(0.5):
        binding["subjects"] = [{"kind": "ServiceAccount", "name": name, "namespace": "kube-system"}]
    learner.create(every["ServiceAccount"], every["Role"], binding)
    if learner.maybe(0.3):
        learner.delete(binding)


def edit_a_built_in_role(learner):
    role = learner.pick(["system:aggregate-to-view", "system:basic-user", "system:heapster"])
    rule = READ_PODS | {"resources": ["nodes"]}
    added = [{"op": "add", "path": "/rules/0", "value": rule}]
    learner.kubectl(f"patch clusterrole {role} --type=json -p", json.dumps(added))
    if learner.maybe(0.4):
        learner.kubectl(f"patch clusterrole {role} --type=json -p", json.dumps([{"op": "remove", "path": "/rules/0"}]))


def aggregate_to_a_built_in_role(learner):
    role = sample("ClusterRole", learner.name(), rules=[READ_PODS | {"resources": ["persistentvolumes"]}])
    role["metadata"]["labels"] = {"rbac.authorization.k8s.io/aggregate-to-edit": "true"}
    learner.create(role)


def write_as_another(learner):
    every = samples(name := learner.name(), namespace := learner.namespace())
    user = learner.pick([name, f"system:serviceaccount:{namespace}:{name}"])
    learner.send(f"create --as={user}", every["ConfigMap"])
    learner.kubectl(f"create rolebinding {name} -n {namespace} --clusterrole=edit --user={user}")
    learner.send(f"create --as={user}", every["ConfigMap"], every["Deployment"])
    if learner.maybe(0.4):
        learner.delete(every["RoleBinding"])


MOVES = {
    bind_too_widely: 3,
    grant_too_much: 1,
    grant_in_kube_system: 2,
    edit_a_built_in_role: 2,
    aggregate_to_a_built_in_role: 1,
    write_as_another: 2,
}
