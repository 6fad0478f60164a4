"""The kinds that an API server says it serves, custom ones among them."""

from collections.abc import Iterable, Iterator

from .kinds import Kind, Use, known_kind
from .objects import Json, condition, dig, items

# One request to each gives every group, with the preferred group and version first.
DISCOVERY_PATHS = ("/api", "/apis")
DISCOVERY_HEADERS = {"Accept": "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"}
# In a snapshot, an object of this kind says which kind a check's word for it stood for.
API_RESOURCE = "APIResource"


def served_kinds(answers: Iterable[Json]) -> list[Kind]:
    groups = (group for answer in answers for group in items(answer, "items"))
    return [kind for group in groups for version in items(group, "versions") for kind in _kinds_in(group, version)]


def is_served(definition: Json, kinds: Iterable[Kind]) -> bool:
    """Whether discovery shows this CustomResourceDefinition, and not an earlier one of its name."""
    spec, names = definition["spec"], definition["spec"]["names"]
    wanted = {
        (f"{spec['group']}/{version['name']}", names["kind"], spec["scope"] == "Namespaced")
        for version in spec["versions"]
        if version["served"]
    }
    found = {
        (kind.api_version, kind.name, kind.is_namespaced)
        for kind in kinds
        if (kind.group, kind.plural) == (spec["group"], names["plural"])
    }
    return condition(definition, "Established").get("status") == "True" and found == wanted


def api_resource(word: str, kind: Kind) -> Json:
    return {"kind": API_RESOURCE, "metadata": {"name": word}, "standsFor": kind.qualified_name}


def _kinds_in(group: Json, version: Json) -> Iterator[Kind]:
    group_name = dig(group, "metadata", "name") or ""
    for resource in items(version, "resources"):
        if name := dig(resource, "responseKind", "kind"):
            known = known_kind(group_name, resource["resource"])
            yield Kind(
                name,
                f"{group_name}/{version['version']}".removeprefix("/"),
                resource["resource"],
                known.uses if known else Use(0),
                is_namespaced=resource["scope"] == "Namespaced",
                other_names=(resource.get("singularResource", ""), *items(resource, "shortNames")),
                has_status=any(part["subresource"] == "status" for part in items(resource, "subresources")),
            )
