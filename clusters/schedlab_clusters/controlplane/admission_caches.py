"""Waits until the API server no longer enforces the webhooks and admission policies that a reset removed.

It compiles policies once a second, and nothing says when it has. So a marker of the same kind is made, which refuses
only one probe. Changes are seen in order: once the probe is refused, the removals have been seen too.
"""

import asyncio
import secrets
import time
from collections.abc import Callable, Collection

from ..client.asynchronous import AsyncApi
from ..errors import ClusterUnavailable, SchedlabError
from ..kube.objects import Json

_GROUP = "/apis/admissionregistration.k8s.io/v1"
_WAIT_SECONDS = 30
_POLL_SECONDS = 0.02
_RULE = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["configmaps"]}


def _webhook(name: str) -> Json:
    """It names no Service that exists, so it fails without a call."""
    webhook = {
        "name": name,
        "clientConfig": {"service": {"namespace": "kube-system", "name": "schedlab-reset"}},
        "rules": [_RULE],
        "objectSelector": {"matchLabels": {name: ""}},
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    }
    return {"webhooks": [webhook]}


def _policy(name: str) -> Json:
    constraints = {"resourceRules": [_RULE], "objectSelector": {"matchLabels": {name: ""}}}
    return {"spec": {"matchConstraints": constraints, "validations": [{"expression": "false"}]}}


def _binding(name: str) -> Json:
    return {"spec": {"policyName": name, "validationActions": ["Deny"]}}


# For each of the API server's caches, what makes its markers, by resource.
_CACHES: list[dict[str, Callable[[str], Json]]] = [
    {"mutatingwebhookconfigurations": _webhook},
    {"validatingadmissionpolicies": _policy, "validatingadmissionpolicybindings": _binding},
    {"validatingwebhookconfigurations": _webhook},
]


async def until_forgotten(api: AsyncApi, removed_resources: Collection[str]) -> None:
    for markers in _CACHES:
        if not any(resource in removed_resources for resource in markers):
            continue
        # A new name each time, since an earlier marker may still be cached.
        name = f"{secrets.token_hex(4)}.schedlab.invalid"
        for resource, fields in markers.items():
            await api.request("POST", f"{_GROUP}/{resource}", {"metadata": {"name": name}} | fields(name))
        await _until_refused_by(api, name)
        for resource in markers:
            await api.request("DELETE", f"{_GROUP}/{resource}/{name}")


async def _until_refused_by(api: AsyncApi, marker: str) -> None:
    probe = {"metadata": {"name": "probe", "labels": {marker: ""}}}
    deadline = time.monotonic() + _WAIT_SECONDS
    while time.monotonic() < deadline:
        try:
            await api.request("POST", "/api/v1/namespaces/kube-system/configmaps?dryRun=All", probe)
        except SchedlabError as refusal:
            if marker in str(refusal):
                return
        await asyncio.sleep(_POLL_SECONDS)
    raise ClusterUnavailable("The API server still enforces the last lab's admission rules.")
