"""Writes a generated lab's folder."""

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

import yaml

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.objects import Json

from ..scenario.folder import SCENARIO_FILE
from .commands import as_yaml
from .company.checks import check
from .company.intents import Company
from .layout import layout_of
from .setup import Setup, copy_of

Files = dict[str, str]  # by their paths in the folder


class _Dumper(yaml.CSafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def lab_files(head: Json, company: Company, setup: Setup, rest: Json) -> Files:
    """The scenario and its manifests. Those are only numbered, since a name could give away a cause."""
    files, stage = {}, list[Json]()
    for number, batch in enumerate(setup.batches(), 1):
        files[f"manifests/{number}.yaml"] = as_yaml(batch.objects)
        stage.append({batch.verb: f"manifests/{number}.yaml"})
        # A quota refuses every pod until its controller has counted.
        for key in (key for key in map(Key.of, batch.objects) if key.kind == "ResourceQuota"):
            counted = check(
                "fields", object=f"{key.namespace}/resourcequota/{key.name}", equal={"status.used.pods": "0"}
            )
            stage.append({"wait": [counted]})
    if company.needs_simulator:
        head = head | {"simulator-only": "One of its services has an image that no registry holds."}
    data = copy_of({"format": 1} | head | {"layout": layout_of(company, setup), "stage": stage} | rest)
    return {SCENARIO_FILE: scenario_text(data)} | files


def scenario_text(data: Json) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, default_flow_style=None, width=120, allow_unicode=True)


def shell_script(lines: Iterable[str]) -> str:
    return "\n".join(lines) + "\n"


def write_folder(folder: Path, files: Mapping[str, str]) -> None:
    """The folder appears whole or not at all."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SchedlabError(f"{folder} exists already, and is left as it is. Name a new or empty folder.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        draft = Path(scratch, "lab")
        for name, text in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_text(text, encoding="utf-8")
        if not folder.exists():
            draft.rename(folder)
            return
        # An empty folder may be someone's working directory, so it is filled and not replaced.
        for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == SCENARIO_FILE):
            entry.rename(folder / entry.name)
