"""Reads a cluster that is in the user's kubeconfig. Every request is a GET, and the kubeconfig is not written."""

import difflib
import os
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote

import urllib3
import yaml
from kubernetes.client import Configuration
from kubernetes.client.rest import RESTClientObject
from kubernetes.config import ConfigException
from kubernetes.config.kube_config import KubeConfigLoader, KubeConfigMerger

from schedlab_clusters.client.blocking import decode, tidy
from schedlab_clusters.errors import ApiError, ClusterUnavailable, SchedlabError
from schedlab_clusters.kube.kinds import Kind
from schedlab_clusters.kube.objects import Json, dig

from ...home import Home
from ..printable import printable
from .fields import KINDS

_PAGE_SIZE = 500
_TRY_ANOTHER = "Choose another namespace with -n."
_TIMEOUT = urllib3.Timeout(connect=10, read=60)
# Pods and claims in other namespaces also use resources. For other kinds, only the pod's namespace matters.
_NEEDED_EVERYWHERE = ("Pod", "PersistentVolumeClaim")


class Reading(NamedTuple):
    objects: list[Json]
    unread: dict[str, str]  # kind -> why it is missing or partial


def read_context(name: str, namespace: str | None, kinds: Mapping[str, Kind] = KINDS) -> Reading:
    reader, reading = _Reader(name), Reading([], {})
    fallback = namespace or reader.default_namespace
    for kind, resource in kinds.items():
        scope = namespace if resource.is_namespaced and kind not in _NEEDED_EVERYWHERE else None
        found = reader.read(resource, scope)
        if isinstance(found, str) and resource.is_namespaced and scope is None:
            found = reader.read(resource, fallback)
            reading.unread[kind] = f"only namespace {fallback} could be read"
        if isinstance(found, str):
            reading.unread[kind] = found
        else:
            reading.objects.extend(tidy(obj, kind) for obj in found)
        if isinstance(found, str) and kind == "Pod":
            raise SchedlabError(printable(f"Pods in namespace {fallback} of context {name}: {found}. {_TRY_ANOTHER}"))
    return reading


def _is_lab_shell() -> bool:
    return os.environ.get("KUBECONFIG") == str(Home.default().kubeconfig)


def _loader(name: str) -> KubeConfigLoader:
    paths = os.environ.get("SCHEDLAB_OWN_KUBECONFIG" if _is_lab_shell() else "KUBECONFIG") or "~/.kube/config"
    try:
        if (config := KubeConfigMerger(paths).config) is None:
            raise SchedlabError(f"There is no kubeconfig at {paths}. Set KUBECONFIG to the path of yours.")
        known = [str(entry["name"]) for entry in config["contexts"].value]
        if name not in known:
            options = ", ".join(difflib.get_close_matches(name, known) or known) or "none"
            raise SchedlabError(printable(f"{paths} has no context {name!r}. It has: {options}."))
        # With no persister, a refreshed token is not saved.
        return KubeConfigLoader(config, active_context=name, config_base_path=None)
    except (ConfigException, yaml.YAMLError, OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise SchedlabError(printable(f"{paths} cannot be read as a kubeconfig: {error}")) from None


class _Reader:
    def __init__(self, name: str) -> None:
        self._name, self._settings, loader = name, Configuration(), _loader(name)
        # The client's default is a server on localhost, which the user did not name.
        self._settings.host = ""
        try:
            loader.load_and_set(self._settings)
            self._pool = RESTClientObject(self._settings).pool_manager
        except (ConfigException, OSError, ValueError, TypeError, AttributeError) as error:
            raise SchedlabError(printable(f"Context {name} cannot be used: {error}")) from None
        if not self._settings.host:
            raise SchedlabError(printable(f"Context {name} cannot be used: its cluster has no server."))
        self.default_namespace: str = dig(loader.current_context, "context", "namespace") or "default"

    def read(self, kind: Kind, namespace: str | None) -> list[Json] | str:
        """Return the objects from all pages, or the reason why they cannot be read."""
        path = kind.path(namespace and quote(namespace, safe=""))
        found: list[Json] = []
        position = ""
        try:
            while True:
                page = self._get(f"{path}?limit={_PAGE_SIZE}&continue={quote(position)}")
                found += page["items"] or []
                if not (position := dig(page, "metadata", "continue")):
                    return found
        except ApiError as error:
            if error.status == 403:
                return "access is forbidden"
            if error.status == 404 and kind.group:
                return "the cluster does not serve them"
            problem = f"answered {error.status} when asked for {kind.plural}: {error}"
            raise self._failure(problem, error.status) from None
        except ClusterUnavailable as error:
            raise self._failure(f"is not ready: {error}") from None

    def _get(self, path: str) -> Json:
        credentials: Json = dict(self._settings.auth_settings())
        headers = {entry["key"]: entry["value"] for entry in credentials.values() if entry["value"]}
        try:
            response = self._pool.request(
                "GET",
                self._settings.host + path,
                headers={**headers, "Accept": "application/json", "Accept-Encoding": "gzip"},
                timeout=_TIMEOUT,
                retries=False,
            )
        except (urllib3.exceptions.HTTPError, OSError) as error:
            raise self._failure(f"cannot be reached: {error.__cause__ or error}") from None
        page = decode(response.status, response.data)
        if not isinstance(page, dict) or "items" not in page:
            raise self._failure("does not answer as a Kubernetes API server does")
        return page

    def _failure(self, problem: str, status: int = 0) -> SchedlabError:
        message = f"Context {self._name}, at {self._settings.host}, {problem.rstrip('.')}."
        if status == 401:
            message += " Log in again."
            if _is_lab_shell():
                message += " A lab's shell hides your cloud credentials, so use another terminal."
        return SchedlabError(printable(message))
