"""The files of a lab that is made from a cluster."""

import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.objects import Json, dig, is_ready, name_of, namespace_of, pod_state

from ...explain import Explanation
from ...explain.case import Case
from ...explain.printable import printable
from ...scenario.folder import SCENARIO_FILE, lab_name
from ...scenario.reference import SCHEMA_FILE, json_schema
from ...scenario.schema import FORMAT
from ...twin.nodes import machine_of
from ...twin.removing import top_owners
from .manifests import as_yaml, manifest_of
from .smallest_case import written

GOAL = "running"
SAME_WORK = "same-work"
_MANIFEST = "manifests/cluster.yaml"
_CAUSES = ("near miss", "template", "admission", "platform", "gates")  # topics of an explanation's notes


@dataclass(frozen=True)
class Fix:
    title: str
    script: str


def guards_for(objects: list[Json], subject: Key) -> list[Json]:
    """All that could be asked. Those that a real fix breaks are dropped later."""
    own, tops = [written(subject)], top_owners(objects)
    guards: list[Json] = [
        {"preset": SAME_WORK, "id": SAME_WORK, "workloads": own},
        {"preset": "scheduler-decides", "id": "scheduler-decides", "workloads": own},
        {"preset": "no-blanket-toleration", "id": "no-blanket-toleration", "workloads": own},
        {"id": "same-taints", "title": "The nodes keep their taints", "checks": [{"check": "nodes-unchanged"}]},
        {"id": "no-new-nodes", "title": "No node is added by hand", "checks": [{"check": "no-handmade-nodes"}]},
    ]
    for key in sorted(set(tops.values()) - {subject}):
        checks = [{"check": "workload-intact", "workload": written(key)}]
        pods = [obj for obj in objects if obj["kind"] == "Pod" and tops[Key.of(obj)] == key]
        kept = "its replicas, images and requests"
        if pods and all(map(is_ready, pods)):
            checks.append({"check": "ready", "workload": written(key)})
            kept = f"running, with {kept}"
        title = f"`{key.name}` in `{key.namespace}` keeps {kept}"
        guards.append({"id": f"other-{len(guards) - 4}", "title": title, "checks": checks})
    return guards


def _symptom(case: Case, subject: Key) -> Json:
    workload, pod = written(subject), f"{namespace_of(case.pod)}/pod/{name_of(case.pod)}"
    if case.target.is_next:
        replicas = dig(case.target.workload, "spec", "replicas")
        return {"check": "fields", "object": workload, "equal": {"spec.replicas": replicas}}
    if case.node or case.is_blocked:
        return {"check": "fields", "object": pod, "equal": {"spec.nodeName": case.node or None}}
    if case.lacks_a_node:
        return {"check": "pending", "workload": workload, "replicas": 1}
    return {"check": "ready", "workload": workload}


@dataclass
class Draft:
    objects: list[Json]
    subject: Key
    case: Case
    explanation: Explanation
    guards: list[Json]
    fixes: list[Fix] = field(default_factory=list)
    non_fixes: dict[str, str] = field(default_factory=dict)  # each script, by its name
    fair_play: list[str] = field(default_factory=list)

    def write(self, folder: Path) -> None:
        files = {
            SCENARIO_FILE: f"# yaml-language-server: $schema={SCHEMA_FILE}\n{as_yaml([self._scenario()])}",
            SCHEMA_FILE: json_schema(),
            _MANIFEST: as_yaml([manifest_of(obj) for obj in self.objects if obj["kind"] != "Node"]),
            "lab.ipynb": self._notebook(lab_name(folder)),
            **{f"fixes/{n}.sh": f"# {printable(fix.title)}\n{fix.script}" for n, fix in enumerate(self.fixes, 1)},
            **{f"non-fixes/{name}.sh": script for name, script in self.non_fixes.items()},
        }
        for answers in ("fixes", "non-fixes"):
            shutil.rmtree(folder / answers, ignore_errors=True)
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")

    @property
    def _title(self) -> str:
        return f"{self.subject.name} does not start"

    def _scenario(self) -> Json:
        kind, namespace, name = self.subject
        told = self.explanation
        causes = [note.text for note in told.notes if note.topic in _CAUSES]
        details = [
            f"{row.nodes}: {'; '.join(found.detail for found in row.rejections)}."
            for row in told.rows()
            if row.rejections
        ]
        summary = f"The pod is {pod_state(self.case.pod)}." if self.case.node else told.summary
        repairs = [f"- {fix.title}" for fix in self.fixes] or ["- Write the fix here."]
        return {
            "format": FORMAT,
            "title": self._title,
            "topics": ["from a real cluster"],
            "style": "incident",
            "level": "intermediate",
            "minutes": 15,
            "simulator-only": "its nodes are copies of real ones.",
            "story": (
                f"The {kind} `{name}` in `{namespace}` is not running as it should. You are on call. Find out why, "
                "and fix it."
            ),
            "layout": {
                "style": "imported",
                "nodes": [machine_of(obj) for obj in self.objects if obj["kind"] == "Node"],
            },
            "stage": [{"load": _MANIFEST}],
            "symptom": [_symptom(self.case, self.subject)],
            "goals": [
                {
                    "id": GOAL,
                    "title": f"All pods of `{name}` are ready",
                    "points": 100,
                    "checks": [{"check": "ready", "workload": written(self.subject)}],
                }
            ],
            "guards": self.guards,
            **({"fair-play": self.fair_play} if self.fair_play else {}),
            "hints": [
                (
                    f"Read the Events at the end of `kubectl describe pods -n {namespace}`, and `kubectl get events "
                    f"-n {namespace}`."
                ),
                f"Compare the pod with each node. {summary}",
                self.fixes[0].title if self.fixes else " ".join(causes or details or [summary]),
            ],
            "debrief": "\n\n".join(
                [
                    f"**What was wrong.** {summary}",
                    "\n".join(f"- {line}" for line in [*details, *causes]),
                    "**What fixes it.**",
                    "\n".join(repairs),
                ]
            ),
        }

    def _notebook(self, name: str) -> str:
        cells = [
            new_markdown_cell(f"# {self._title}"),
            new_code_cell(f"from schedlab import Lab\n\nlab = Lab.start({json.dumps(name)})"),
            new_code_cell("lab"),
            new_code_cell("# Your fix goes here, or in a terminal. In a cell, put ! before a command."),
            new_code_cell("lab.check()"),
        ]
        kernel = {"name": "schedlab", "display_name": "schedlab", "language": "python"}
        return str(nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel})))
