"""Finds the volumes that would suit a waiting claim, but for one thing."""

from collections.abc import Iterator

from schedlab_clusters.kube.objects import Json, dig, labels_of, name_of, namespace_of, uid_of
from schedlab_clusters.kube.quantity import describe_apart
from schedlab_clusters.kube.selectors import selector_text, selects, selects_node
from schedlab_clusters.model.scheduling.claims import claims_of, class_name, is_bound, volume_name
from schedlab_clusters.model.scheduling.node_affinity import selector_mismatch
from schedlab_clusters.model.scheduling.volume_binding import lacking_modes, size_of, size_wanted

from ..case import Case


def volume_misses(case: Case) -> Iterator[str]:
    for claim in claims_of(case.probe, case.view):
        for name, volume in {} if is_bound(claim) else case.view.volumes.items():
            holder = dig(volume, "spec", "claimRef") or {}
            is_in_use = dig(volume, "status", "phase") == "Bound" and holder.get("name") != name_of(claim)
            if volume_name(claim) in ("", name) and (volume_name(claim) or not is_in_use):
                match list(_obstacles(claim, volume, case)):
                    case [only]:
                        yield f"Volume {name} would suit claim {name_of(claim)}, but {only}."


def _obstacles(claim: Json, volume: Json, case: Case) -> Iterator[str]:
    def named(obj: Json) -> str:
        return f"storage class {class_name(obj)}" if class_name(obj) else "no storage class"

    if class_name(volume) != class_name(claim):
        yield f"it has {named(volume)}, and the claim has {named(claim)}"
    if size_of(volume) < size_wanted(claim):
        held, wanted = describe_apart("storage", size_of(volume), size_wanted(claim))
        yield f"it holds {held}, and the claim asks for {wanted}"
    if lacking := lacking_modes(volume, claim):
        yield f"it does not offer {' or '.join(lacking)}"
    ours, theirs = (dig(obj, "spec", "volumeMode") or "Filesystem" for obj in (claim, volume))
    if ours != theirs:
        yield f"its volumeMode is {theirs}, and the claim's is {ours}"
    if (selector := dig(claim, "spec", "selector")) and not selects(selector, labels_of(volume)):
        yield f"it lacks the labels that the claim selects: {selector_text(selector)}"
    if holder := dig(volume, "spec", "claimRef"):
        if (holder.get("namespace"), holder.get("name")) != (namespace_of(claim), name_of(claim)):
            yield f"its claimRef keeps it for claim {holder.get('namespace')}/{holder.get('name')}"
        elif holder.get("uid") not in (None, "", uid_of(claim)):
            yield "it is Released: its claimRef still has the UID of an earlier claim of that name"
    if required := dig(volume, "spec", "nodeAffinity", "required"):
        others_allow = (
            name for name, failed in case.verdict.rejections.items() if all("Volume" in f.plugin for f in failed)
        )
        nodes = [case.view.nodes[name].node for name in others_allow]
        if nodes and not any(selects_node(required, node) for node in nodes):
            yield (
                f"no node that the pod may use can reach it. On {name_of(nodes[0])}, it "
                f"{selector_mismatch(required, nodes[0])}"
            )
