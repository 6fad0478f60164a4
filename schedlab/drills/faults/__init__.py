"""Every kind of fault. A new one is a file here, and a line in this list."""

from importlib import import_module

from .base import Fault

_NAMES = (
    "scheduler-name",
    "scheduling-gate",
    "node-name-in-template",
    "image-not-found",
    "config-not-found",
    "host-port-taken",
    "selector-value",
    "selector-key",
    "node-label",
    "stale-requirement",
    "pool-not-required",
    "affinity-too-loose",
    "volume-zone-conflict",
    "claim-does-not-fit",
    "claim-name",
    "runtime-class-selector",
    "toleration-missing",
    "toleration-mismatch",
    "node-taint",
    "pool-left-open",
    "toleration-not-needed",
    "agent-misses-nodes",
    "replicas-on-one-node",
    "replicas-in-one-zone",
    "anti-affinity-too-wide",
    "repelled-by-neighbour",
    "pod-affinity-finds-nothing",
    "zone-label",
    "too-few-domains",
    "rollout-has-no-room",
    "request-unit",
    "limit-becomes-request",
    "init-container-request",
    "leftover-holds-room",
    "quota-too-low",
    "leftover-uses-quota",
    "limit-range",
    "priority-class-not-found",
    "runtime-overhead",
    "cordon-left-on",
    "taint-left-on",
    "rollout-paused",
    "bad-release",
    "left-scaled-down",
    "budget-allows-nothing",
    "group-maximum",
    "autoscaler-not-running",
    "larger-than-any-node",
    "no-group-matches",
    "group-minimum",
    "pod-blocks-scale-down",
    "variable-missing",
    "file-not-mounted",
    "command-not-found",
    "nowhere-to-write",
    "readiness-port",
    "readiness-path",
    "liveness-target",
    "slow-start-killed",
    "memory-limit-too-low",
    "runs-as-root",
    "pod-security-refuses",
    "stale-member",
    "service-selector",
    "service-target-port",
    "volume-held",
)


def _load(name: str) -> Fault:
    """`node-label` is the class `NodeLabel` in `node_label.py`."""
    module = import_module(f".{name.replace('-', '_')}", __name__)
    kind: type[Fault] = getattr(module, name.title().replace("-", ""))
    return kind()


FAULTS = {name: _load(name) for name in _NAMES}
