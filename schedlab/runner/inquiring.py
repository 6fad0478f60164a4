"""Adds to a snapshot what only some checks need, since checks themselves read nothing from the cluster."""

from collections.abc import Iterable

from schedlab_clusters.cluster import Cluster, Reader
from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.objects import name_of, namespace_of, uid_of
from schedlab_clusters.parts.inside.commands import Looking
from schedlab_clusters.state.inquiry import Inquiry
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import Check


def completed_for(checks: Iterable[Check], cluster: Cluster, snapshot: Snapshot) -> Snapshot:
    """Returns the same snapshot. What it has already is not read again."""
    wanted = Inquiry.merged(check.inquiry() for check in checks)
    kinds = sorted(wanted.kinds - set(snapshot.extra_kinds))
    questions = [question for question in wanted.questions if question.key not in snapshot.allowed]
    if kinds:
        # Checks may have several words for one kind.
        read = {Key.of(obj): obj for obj in cluster.read(kinds)}
        snapshot.add(kinds, [obj for key, obj in read.items() if not snapshot.named(*key)])
    if questions:
        snapshot.allowed = snapshot.allowed | cluster.review(questions)
    for inside in wanted.insides:
        workload = snapshot.workload(*inside.workload)
        for pod in workload.active_pods if workload else ():
            if (key := inside.into(pod).key(uid_of(pod))) not in snapshot.inside:
                seen = cluster.call(Looking.look, namespace_of(pod), name_of(pod), inside.into(pod))
                snapshot.inside = snapshot.inside | {key: seen}
    return snapshot


def add_secret_values(graded_secrets: Iterable[str], cluster: Reader, snapshot: Snapshot) -> None:
    """A journal that is handed in has only these values. So checks see no others, live or in a replay."""
    for secret in graded_secrets:
        namespace, name = secret.split("/")
        if found := snapshot.named("Secret", namespace, name):
            found["data"] = cluster.secret_values(namespace, name)
