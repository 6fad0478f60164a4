"""The resource metrics API behind `kubectl top`, served to the API server as metrics-server would."""

import time
from collections.abc import Callable, Mapping
from urllib.parse import urlencode

from aiohttp import web

from ...kube.objects import Json, format_time, labels_of, name_of, uid_of
from .part import Kubelets

ADDRESS = "10.96.0.20"
_VERSION = "metrics.k8s.io/v1beta1"
_NAME = "metrics-server"
API_SERVICE = "/apis/apiregistration.k8s.io/v1/apiservices/v1beta1.metrics.k8s.io"
# What makes the API server send metrics requests here, by the collection that each goes in.
REGISTRATION: dict[str, Json] = {
    "/api/v1/namespaces/kube-system/services": {
        "metadata": {"name": _NAME},
        "spec": {"clusterIP": ADDRESS, "ports": [{"name": "https", "port": 443}]},
    },
    "/apis/discovery.k8s.io/v1/namespaces/kube-system/endpointslices": {
        "metadata": {"name": _NAME, "labels": {"kubernetes.io/service-name": _NAME}},
        "addressType": "IPv4",
        "endpoints": [{"addresses": ["10.244.0.254"], "conditions": {"ready": True}}],
        "ports": [{"name": "https", "port": 443}],
    },
    # Before 1.34, the API server looks here instead.
    "/api/v1/namespaces/kube-system/endpoints": {
        "metadata": {"name": _NAME, "labels": {"endpointslice.kubernetes.io/skip-mirror": "true"}},
        "subsets": [{"addresses": [{"ip": "10.244.0.254"}], "ports": [{"name": "https", "port": 443}]}],
    },
    "/apis/apiregistration.k8s.io/v1/apiservices": {
        "metadata": {"name": "v1beta1.metrics.k8s.io"},
        "spec": {
            "group": "metrics.k8s.io",
            "version": "v1beta1",
            "service": {"namespace": "kube-system", "name": _NAME},
            "insecureSkipTLSVerify": True,
            "groupPriorityMinimum": 100,
            "versionPriority": 100,
        },
    },
}


class MetricsRoutes:
    def __init__(self, kubelets: Callable[[], Kubelets]) -> None:
        self._kubelets = kubelets

    def table(self) -> list[web.RouteDef]:
        paths = ["/{resource:nodes|pods}", "/namespaces/{namespace}/{resource:pods}"]
        return [
            web.get(f"/apis/{_VERSION}", self._resources),
            *(web.get(f"/apis/{_VERSION}{path}{one}", self._read) for path in paths for one in ("", "/{name}")),
        ]

    async def _resources(self, request: web.Request) -> web.Response:
        resources = [
            {"name": name, "singularName": "", "namespaced": name == "pods", "kind": kind, "verbs": ["get", "list"]}
            for name, kind in (("nodes", "NodeMetrics"), ("pods", "PodMetrics"))
        ]
        listing = {"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": _VERSION, "resources": resources}
        return web.json_response(listing)

    async def _read(self, request: web.Request) -> web.Response:
        # The same path in the core API lists the subjects, and so the API server applies the selectors.
        path = request.path.replace(f"/apis/{_VERSION}", "/api/v1", 1)
        selectors = {key: request.query[key] for key in ("labelSelector", "fieldSelector") if key in request.query}
        answer = await self._kubelets().runtime.api.request("GET", f"{path}?{urlencode(selectors)}")
        name, is_nodes = request.match_info.get("name"), request.match_info["resource"] == "nodes"
        subjects = [answer] if name else answer["items"]
        found = await (self._of_nodes(subjects) if is_nodes else self._of_pods(subjects))
        kind = "NodeMetrics" if is_nodes else "PodMetrics"
        if name and not found:
            message = f'{kind.lower()}.metrics.k8s.io "{name}" not found'
            status = {"kind": "Status", "apiVersion": "v1", "status": "Failure", "reason": "NotFound", "code": 404}
            return web.json_response(status | {"message": message}, status=404)
        body = {"kind": kind, **found[0]} if name else {"kind": f"{kind}List", "metadata": {}, "items": found}
        return web.json_response({"apiVersion": _VERSION, **body})

    async def _of_nodes(self, nodes: list[Json]) -> list[Json]:
        usage = await self._kubelets().of_nodes()
        return [_sample(node, usage=_quantities(usage[name_of(node)])) for node in nodes if name_of(node) in usage]

    async def _of_pods(self, pods: list[Json]) -> list[Json]:
        used, samples = await self._kubelets().of_pods(), []
        for pod in pods:
            containers = [{"name": n, "usage": _quantities(usage)} for n, usage in used.get(uid_of(pod), {}).items()]
            if containers:
                samples.append(_sample(pod, containers=containers))
        return samples


def _quantities(usage: Mapping[str, int]) -> Json:
    return {"cpu": f"{usage['cpu']}m", "memory": f"{usage['memory'] // 1024}Ki"}


def _sample(subject: Json, **content: object) -> Json:
    metadata = {
        "name": name_of(subject),
        "namespace": subject["metadata"].get("namespace"),
        "labels": labels_of(subject),
    }
    return {"metadata": metadata, "timestamp": format_time(time.time()), "window": "15s", **content}
