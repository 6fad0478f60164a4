"""A small blocking client for the API server. The official one takes most of a second to import."""

import json
import ssl
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import urllib3

from ..errors import ApiError, ClusterUnavailable
from ..kube.discovery import DISCOVERY_HEADERS, DISCOVERY_PATHS, api_resource, is_served, served_kinds
from ..kube.kinds import KNOWN_KINDS, Kind, Use, kinds_for
from ..kube.objects import Json, condition, name_of, namespace_of
from ..kube.rbac import Right, Subject

# Large, or always changing, and of no use to a check.
_IGNORED_CONFIG_MAPS = ("kube-root-ca.crt", "extension-apiserver-authentication", "cluster-autoscaler-status")
_FILTERS = {"ConfigMap": "?fieldSelector=" + ",".join(f"metadata.name!={name}" for name in _IGNORED_CONFIG_MAPS)}
COLLECTIONS = {name: kind.path() + _FILTERS.get(name, "") for name, kind in kinds_for(Use.SNAPSHOT).items()}
_ON_REQUEST = {name: kind.path() for name, kind in kinds_for(Use.ON_REQUEST).items()}
_ACCESS_REVIEWS = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_DEFINITION = "CustomResourceDefinition.apiextensions.k8s.io"
_MERGE_PATCH = {"Content-Type": "application/merge-patch+json"}
_ADMISSION_LAG_SECONDS = 2
_NEW_KIND_SECONDS = 30
_POLL_SECONDS = 0.02


def decode(status: int, body: bytes) -> Any:
    try:
        answer = json.loads(body)
    except ValueError:
        answer = {"message": body.decode(errors="replace")}
    if status == 503:
        raise ClusterUnavailable(answer.get("message", "The lab's cluster is not ready."))
    if status >= 400:
        raise ApiError(status, answer.get("message", f"HTTP {status}"))
    return answer


def tidy(obj: Json, kind: str) -> Json:
    """Add the kind, which list items lack, and drop managedFields, which nothing reads, and a Secret's values.

    The kind is a qualified name, so that no reader takes another group's Node or Service for the built-in one.
    """
    if kind == "Secret":
        obj["data"] = dict.fromkeys(obj.get("data") or {}, "")
        # kubectl apply, and other tools, keep a copy of the values in an annotation.
        obj["metadata"].pop("annotations", None)
    obj["kind"] = kind
    obj["metadata"].pop("managedFields", None)
    return obj


def _as_json(value: Any) -> Any:
    return value.model_dump(mode="json", exclude_defaults=True) if hasattr(value, "model_dump") else str(value)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except ApiError as error:
        raise ClusterUnavailable(f"The lab's cluster could not be read: {error}") from error


class JsonClient:
    """Never uses a proxy, whatever the environment says: the other end is on this machine."""

    def __init__(self, url: str, token: str, authority: str | None = None) -> None:
        trust: Json = {"ssl_context": ssl.create_default_context(cadata=authority)} if authority else {}
        self._pool = urllib3.connection_from_url(url, maxsize=8, retries=False, **trust)
        self._headers = {"Authorization": f"Bearer {token}"}

    def request(
        self, method: str, path: str, body: Any = None, timeout: float = 30, headers: Mapping[str, str] | None = None
    ) -> Any:
        payload = None if body is None else json.dumps(body, default=_as_json).encode()
        kind = "application/strategic-merge-patch+json" if method == "PATCH" else "application/json"
        headers = {**self._headers, "Content-Type": kind, **(headers or {})}
        try:
            response = self._pool.urlopen(method, path, body=payload, headers=headers, timeout=timeout)
        except urllib3.exceptions.HTTPError as error:
            raise ClusterUnavailable("The lab's cluster does not answer. Look at: schedlab doctor") from error
        return decode(response.status, response.data)


class Api(JsonClient):
    def __init__(self, url: str, token: str, authority: str) -> None:
        super().__init__(url, token, authority)
        self._served: list[Kind] = []

    def read_all(self) -> list[Json]:
        with _reading():
            return [obj for kind, path in COLLECTIONS.items() for obj in self._list(kind, path)]

    def read_kinds(self, kinds: Sequence[str]) -> list[Json]:
        """Each is the name of a kind that is read on request, or kubectl's word for any other."""
        objects = []
        with _reading():
            for kind in kinds:
                objects += self._list(kind, _ON_REQUEST[kind]) if kind in _ON_REQUEST else self._read_called(kind)
        return objects

    def _list(self, kind: str, path: str) -> list[Json]:
        return [tidy(obj, kind) for obj in self.request("GET", path)["items"]]

    def _read_called(self, word: str) -> list[Json]:
        """A kind that is not served has no objects: the learner may have yet to define it, or may have deleted it."""
        deadline = time.monotonic() + _NEW_KIND_SECONDS
        while kind := self._discover(lambda kind: kind.is_called(word)):
            try:
                objects = [] if Use.SNAPSHOT in kind.uses else self._list(kind.qualified_name, kind.path())
                return [api_resource(word, kind), *objects]
            except ApiError as error:
                # Discovery follows a deleted definition a moment later, and a new kind's cache takes a moment to fill.
                if error.status not in (404, 429) or time.monotonic() > deadline:
                    raise
                self._served = []
                time.sleep(_POLL_SECONDS)
        return []

    def _discover(self, matches: Callable[[Kind], bool]) -> Kind | None:
        if not any(map(matches, self._served)):
            self._served = self._read_discovery()
        return next(filter(matches, self._served), None)

    def _read_discovery(self) -> list[Kind]:
        return served_kinds(self.request("GET", path, headers=DISCOVERY_HEADERS) for path in DISCOVERY_PATHS)

    def allows(self, subject: Subject, right: Right) -> bool:
        """Ask the API server's own authorizers. A review stores nothing."""
        resource, _, part = right.resource.partition("/")
        asked = right._asdict() | {"resource": resource, "subresource": part}
        spec = {"user": "" if subject.is_group else subject.name, "groups": subject.groups, "resourceAttributes": asked}
        try:
            return bool(self.request("POST", _ACCESS_REVIEWS, {"spec": spec})["status"]["allowed"])
        except ApiError as error:
            raise ClusterUnavailable(f"The API server did not say what {subject.name} may do: {error}") from error

    def create_all(self, objects: Sequence[Json]) -> list[Json]:
        stored = []
        for obj in objects:
            try:
                stored.append(self._create(obj))
            except ApiError as error:
                raise ApiError(error.status, f"{obj['kind']} {name_of(obj)} was refused: {error}") from error
        return stored

    def patch(self, patch: Json) -> Json:
        try:
            kind = self._kind_for(patch)
            path = f"{kind.path(namespace_of(patch))}/{name_of(patch)}?fieldValidation=Strict"
            try:
                stored = self.request("PATCH", path, patch)
            except ApiError as error:
                # A custom resource takes no strategic merge patch.
                if error.status != 415:
                    raise
                stored = self.request("PATCH", path, patch, headers=_MERGE_PATCH)
            return self._finish_writing(kind, patch, stored)
        except ApiError as error:
            raise ApiError(error.status, f"{patch['kind']} {name_of(patch)} was not patched: {error}") from error

    def add_default_account(self, namespace: str) -> None:
        """Create the default ServiceAccount. Without it, pods are refused and their controller backs off."""
        try:
            self._post(f"/api/v1/namespaces/{namespace}/serviceaccounts", {"metadata": {"name": "default"}})
        except ApiError as error:
            if error.status != 409:
                raise

    def _create(self, obj: Json) -> Json:
        # Without the annotation, a learner's `kubectl apply` could not remove a staged field.
        annotations = {**(obj["metadata"].get("annotations") or {}), _LAST_APPLIED: json.dumps(obj, default=str)}
        applied = {**obj, "metadata": {**obj["metadata"], "annotations": annotations}}
        kind = self._kind_for(obj)
        path = f"{kind.path(namespace_of(obj))}?fieldManager=kubectl-client-side-apply&fieldValidation=Strict"
        stored = self._post(path, applied)
        if kind.qualified_name == "Namespace":
            self.add_default_account(name_of(obj))
        return self._finish_writing(kind, obj, stored)

    def _finish_writing(self, kind: Kind, written: Json, stored: Json) -> Json:
        path = f"{kind.path(namespace_of(written))}/{name_of(written)}"
        if kind.qualified_name == _DEFINITION:
            self._wait_until_served(path)
        elif written.get("status") and kind.has_status and kind.qualified_name != kind.name:
            # No controller runs for such a kind, so only the lab can give it a status.
            status = {"status": written["status"]}
            stored = self.request("PATCH", f"{path}/status?fieldValidation=Strict", status, headers=_MERGE_PATCH)
        return stored | {"kind": kind.qualified_name}

    def _wait_until_served(self, definitions_path: str) -> None:
        deadline = time.monotonic() + _NEW_KIND_SECONDS
        while time.monotonic() < deadline:
            definition = self.request("GET", definitions_path)
            if (names := condition(definition, "NamesAccepted")).get("status") == "False":
                raise ApiError(409, names["message"])
            self._served = self._read_discovery()
            if is_served(definition, self._served):
                return
            time.sleep(_POLL_SECONDS)
        raise ClusterUnavailable(f"The API server did not begin to serve {name_of(definition)}.")

    def _post(self, path: str, obj: Json) -> Json:
        # Admission works from caches, which for a moment still hold the last lab's webhooks and namespaces.
        deadline = time.monotonic() + _ADMISSION_LAG_SECONDS
        while True:
            try:
                return dict(self.request("POST", path, obj))
            except ApiError as error:
                if error.status in (400, 409) or time.monotonic() > deadline:
                    raise
                time.sleep(_POLL_SECONDS)

    def _kind_for(self, obj: Json) -> Kind:
        version, name = obj["apiVersion"], obj["kind"]
        if (known := KNOWN_KINDS.get(name)) and known.api_version == version:
            return known
        if kind := self._discover(lambda kind: (kind.api_version, kind.name) == (version, name)):
            return kind
        raise ApiError(400, f"{version} has no kind {name}")
