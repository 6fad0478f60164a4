"""Owners that are written by hand, and deletions that leave or wait for the dependents."""

from .samples import samples


def own_by_hand(learner):
    every = samples(name := learner.name(), learner.namespace())
    owner, dependent = every[learner.pick(["ServiceAccount", "Deployment", "ClusterRole"])], every["ConfigMap"]
    if not (uid := learner.send("create -o jsonpath={.metadata.uid}", owner)):
        return
    owned = {"ownerReferences": [{"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": name, "uid": uid}]}
    if learner.maybe(0.5):
        learner.create(dependent | {"metadata": dependent["metadata"] | owned})
    else:
        learner.create(dependent)
        learner.patch(dependent, {"metadata": owned})
    if learner.maybe(0.5):
        learner.pause(0, 1)
        learner.delete(owner, f"--cascade={learner.pick(['background', 'foreground', 'orphan'])}")


def orphan_pods(learner):
    kind = learner.pick(["Deployment", "ReplicaSet", "ReplicationController", "StatefulSet"])
    workload = samples(learner.name(), learner.namespace())[kind]
    learner.create(workload)
    learner.pause(1, 0)
    learner.delete(workload, "--cascade=orphan")
    if learner.maybe(0.5):
        learner.pause(1, 0)
        learner.create(workload)


MOVES = {own_by_hand: 3, orphan_pods: 2}
