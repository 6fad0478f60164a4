"""A node's NoSchedule and NoExecute taints must each be tolerated."""

import re
from collections.abc import Iterator

from ...kube.objects import Json, items, taint_text, taints_of
from .rule import NodeTest, Rejection
from .view import ClusterView, NodeView

_INTEGER = re.compile("0|-?[1-9][0-9]{0,18}")
# For each minor version, the first patch whose scheduler keeps taints out of a pod's status.
_HIDES_TAINTS_FROM = {32: 10, 33: 6, 34: 2}


def covers(toleration: Json, taint: Json) -> bool:
    if any(toleration.get(field) and toleration[field] != taint[field] for field in ("key", "effect")):
        return False
    operator, own, actual = toleration.get("operator"), toleration.get("value") or "", taint.get("value") or ""
    if operator in ("Gt", "Lt"):
        if not (_INTEGER.fullmatch(own) and _INTEGER.fullmatch(actual)):
            return False
        return int(actual) > int(own) if operator == "Gt" else int(actual) < int(own)
    return operator == "Exists" or own == actual


def tolerates(pod: Json, taint: Json) -> bool:
    return any(covers(toleration, taint) for toleration in items(pod, "spec", "tolerations"))


def untolerated(pod: Json, node: Json, effects: tuple[str, ...] = ("NoSchedule", "NoExecute")) -> list[Json]:
    return [taint for taint in taints_of(node) if taint["effect"] in effects and not tolerates(pod, taint)]


def _reason(taint: Json, node: NodeView) -> str:
    _, minor, patch = node.release
    if minor < min(_HIDES_TAINTS_FROM) or patch < _HIDES_TAINTS_FROM.get(minor, 0):
        return f"node(s) had untolerated taint {{{taint['key']}: {taint.get('value') or ''}}}"
    return "node(s) had untolerated taint(s)"


def prepare(pod: Json, view: ClusterView) -> NodeTest:
    def test(node: NodeView) -> Iterator[Rejection]:
        if taints := untolerated(pod, node.node):
            detail = f"does not tolerate {', '.join(map(taint_text, taints))}"
            yield Rejection("TaintToleration", _reason(taints[0], node), detail)

    return test
