"""Reads all that a cluster holds. It asks the API server which kinds there are, and uses none of the journal's code."""

import base64
from typing import NamedTuple

from schedlab import SchedlabError
from schedlab_clusters.client.blocking import JsonClient
from schedlab_clusters.kube.discovery import DISCOVERY_HEADERS, DISCOVERY_PATHS
from schedlab_clusters.parts.machine.commands import Inspection


class Resource(NamedTuple):
    api_version: str
    kind: str
    plural: str
    verbs: list[str]

    @property
    def path(self):
        return f"/{'apis' if '/' in self.api_version else 'api'}/{self.api_version}/{self.plural}"


def client_of(cluster):
    config = cluster.access().kubeconfig
    server, user = config["clusters"][0]["cluster"], config["users"][0]["user"]
    return JsonClient(server["server"], user["token"], base64.b64decode(server["certificate-authority-data"]).decode())


def discover(client):
    """Each kind, in the version that its group prefers."""
    found = {}
    for path in DISCOVERY_PATHS:
        for group in client.request("GET", path, headers=DISCOVERY_HEADERS)["items"]:
            name = group["metadata"].get("name", "")
            for version in group["versions"]:
                api_version = f"{name}/{version['version']}".removeprefix("/")
                for each in version.get("resources", []):
                    resource = Resource(api_version, each["responseKind"]["kind"], each["resource"], each["verbs"])
                    found.setdefault((name, resource.plural), resource)
    return list(found.values())


def read_objects(cluster):
    client = client_of(cluster)
    # What cannot be written is measured, as metrics are. Events tell of one run, and a resumed cluster has its own.
    resources = [each for each in discover(client) if {"list", "create"} <= set(each.verbs) and each.kind != "Event"]
    return [
        obj | {"apiVersion": resource.api_version, "kind": resource.kind}
        for resource in resources
        for obj in client.request("GET", resource.path)["items"]
    ]


def read_machines(cluster):
    """Each in the shape of an object."""
    return [
        {"apiVersion": "", "kind": "Machine", "metadata": {"name": node}, **_read_machine(cluster, node)}
        for node in cluster.call(Inspection.addresses)
    ]


def _read_machine(cluster, node):
    try:
        machine = cluster.call(Inspection.machine, node)
    except SchedlabError:
        # It is off, or it is a node group's instance.
        return {"has_console": False}
    return {key: machine[key] for key in ("files", "units", "unit_files", "needs_reload", "kubelet_command")}


def read_everything(cluster):
    return read_objects(cluster) + read_machines(cluster)
