"""The Kubernetes objects that a staging step creates. The API server validates all but their basic fields."""

from pathlib import Path

from schedlab_clusters.kube.objects import Json

from .files import Document, Location, documents_in, fault, read_text, suggestion
from .variants import Variant


def read_manifest(scenario: Document, location: Location, name: str, variant: Variant) -> list[Json]:
    path, text = read_lab_file(scenario, location, name)
    documents = documents_in(path, text)
    if not documents:
        raise fault(path, None, "the file holds no object. Add one, or remove the step that applies it.")
    for document in documents:
        _check_outline(document)
    return [variant.data(document.data) for document in documents]


def read_lab_file(scenario: Document, location: Location, name: str) -> tuple[Path, str]:
    """The path and the text of a file that the scenario names at this location."""
    if name in scenario.encoded_files:
        return scenario.path / name, scenario.encoded_files[name]
    path = _path_inside_lab(scenario, location, name)
    return path, read_text(path)


def _path_inside_lab(scenario: Document, location: Location, name: str) -> Path:
    folder = scenario.path.parent
    try:
        path = (folder / name).resolve()
        exists = path.is_file()
    except (OSError, RuntimeError, ValueError):
        raise scenario.fault(location, f"{name[:60]!r} cannot be the name of a file.") from None
    if not path.is_relative_to(folder):
        raise scenario.fault(location, f"{name} is outside the lab's folder. Copy it into manifests/.")
    if not exists:
        known = (found.relative_to(folder).as_posix() for found in folder.glob("manifests/*"))
        raise scenario.fault(location, f"there is no file {name}. {suggestion(name, known)}")
    return path


def _check_outline(document: Document) -> None:
    if not isinstance(document.data, dict):
        raise document.fault([], "write a Kubernetes object, with apiVersion, kind and metadata.")
    if document.data.get("kind") == "List":
        raise document.fault(["kind"], "a List is not supported. Put a line of --- between the objects.")
    for location in (["apiVersion"], ["kind"], ["metadata", "name"]):
        value: object = document.data
        for key in location:
            value = value.get(key) if isinstance(value, dict) else None
        if not value or not isinstance(value, str):
            raise document.fault(location, "every object needs this field, as text. Add it.")
    if not isinstance(document.data["metadata"].get("namespace", ""), str):
        raise document.fault(["metadata", "namespace"], "write the namespace as text, in quotes if needed.")
    for field in ("name", "namespace"):
        if "/" in document.data["metadata"].get(field, ""):
            raise document.fault(["metadata", field], "a name cannot hold a slash. Change it.")
