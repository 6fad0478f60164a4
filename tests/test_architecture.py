"""Rules on the source that the import contracts in pyproject.toml cannot express."""

import ast
import re
from pathlib import Path

import pytest

from grader.tests.tables import table
from schedlab.scenario.catalog import labs_folder
from schedlab.scenario.folder import SCENARIO_FILE, lab_name
from schedlab_clusters.backends import BACKENDS
from schedlab_clusters.kube.kinds import Use, kinds_for
from schedlab_grader.references import ObjectRef

ROOT = Path(__file__).resolve().parents[1]
ABOVE_THE_CLUSTERS = [ROOT / "schedlab", ROOT / "grader/schedlab_grader"]
PACKAGES = [*ABOVE_THE_CLUSTERS, ROOT / "clusters/schedlab_clusters"]
BACK_END_NAMES = {backend.name for backend in BACKENDS}


def sources(packages):
    paths = [ROOT / "run.py", *(path for package in packages for path in package.rglob("*.py"))]
    own = (path for path in paths if not path.is_relative_to(ROOT / "schedlab/authoring/scaffold"))
    return {path.relative_to(ROOT): path.read_text(encoding="utf-8") for path in own}


def compared_or_default(node):
    """The expressions that this node compares with, or falls back on."""
    match node:
        case ast.Compare(ops=[ast.In() | ast.NotIn()], left=ast.Constant("kind")):
            return []  # It asks whether an object has that field.
        case ast.Compare():
            return [node.left, *node.comparators]
        case ast.arguments():
            return [*node.defaults, *node.kw_defaults]
        case ast.MatchValue() | ast.Assign() | ast.AnnAssign() | ast.keyword():
            return [node.value]
        case ast.BoolOp():
            return node.values
        case ast.IfExp():
            return [node.body, node.orelse]
        case ast.Call(func=ast.Attribute(attr="get" | "getenv" | "pop" | "setdefault")):
            return node.args[1:]
        case ast.Call(func=ast.Attribute(attr="Option" | "Argument") | ast.Name(id="Field")):
            return node.args[:1]
    return []


def lines_with_a_back_ends_name(text):
    return [
        value.lineno
        for node in ast.walk(ast.parse(text))
        for found in compared_or_default(node)
        for value in (found.elts if isinstance(found, ast.Tuple | ast.List | ast.Set) else [found])
        if isinstance(value, ast.Constant) and value.value in BACK_END_NAMES
    ]


@table(
    "text, is_found",
    {
        "a comparison": ('cluster == "kind"', True),
        "a test of membership": ('cluster in ("sim", "other")', True),
        "a case": ('match cluster:\n case "kind": pass', True),
        "a parameter's default": ('def start(*, lab, cluster="sim"): pass', True),
        "a field's default": ('cluster: str = "sim"', True),
        "a fallback": ('start(cluster or "sim")', True),
        "a setting's default": ('os.environ.get("CLUSTER", "kind")', True),
        "reading the Kubernetes field": ('obj["kind"] == other.get("kind")', False),
        "asking for the Kubernetes field": ('"kind" in obj', False),
        "writing the Kubernetes field": ('obj = {"kind": "Pod"}', False),
    },
)
def test_the_search_for_a_back_ends_name(text, is_found):
    assert bool(lines_with_a_back_ends_name(text)) == is_found


def test_nothing_above_the_clusters_compares_with_or_defaults_to_a_back_ends_name():
    found = [
        f"{path}:{line}"
        for path, text in sources(ABOVE_THE_CLUSTERS).items()
        if any(f'"{name}"' in text for name in BACK_END_NAMES)
        for line in lines_with_a_back_ends_name(text)
    ]
    assert found == []


def test_no_source_names_a_lab():
    # static-pod is also the name of a check and of a journal's step.
    names = {lab_name(path.parent) for path in labs_folder().glob(f"*/{SCENARIO_FILE}")} - {"static-pod"}
    assert names
    found = [
        f"{path}: {name}"
        for path, text in sources(PACKAGES).items()
        for name in names
        # A fault and a task each name the lab that teaches them.
        if not path.is_relative_to("schedlab/drills/faults") and not path.is_relative_to("schedlab/drills/tasks")
        if name in text and re.search(rf"\b{name}\b", text)
    ]
    assert found == []


def test_every_kind_that_checks_can_name_is_in_the_snapshot():
    assert kinds_for(Use.CHECKS).keys() <= (kinds_for(Use.SNAPSHOT) | kinds_for(Use.ON_REQUEST)).keys()


@pytest.mark.parametrize("kind", kinds_for(Use.CHECKS).values(), ids=lambda kind: kind.name)
def test_a_check_can_name_an_object_of_the_kind(kind):
    namespace = "shop" if kind.is_namespaced else ""
    reference = ObjectRef.model_validate(f"{namespace}/{kind.name.lower()}/web".lstrip("/"))
    assert (reference.namespace, reference.kind, reference.name) == (namespace, kind.name, "web")
