"""Journals as students would hand them in, and the files that come back."""

import csv
import io
import json
import zipfile

from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario
from schedlab.session.spec import seed_for

from ..running import schedlab

LAB = "selector-mismatch"
FILE = f"{LAB}.journal.json"
_POOL = {"platform.test/node-pool": "general"}
# Alone it earns 30 points, and with the next step 100.
LABEL_STEP = {"do": "change", "resource": "nodes", "name": "node-02", "content": {"metadata": {"labels": _POOL}}}
_API = {"resource": "deployments", "namespace": "payments-prod", "name": "payments-api"}
SELECTOR_STEP = {"do": "change", **_API, "content": {"spec": {"template": {"spec": {"nodeSelector": _POOL}}}}}


def journal(*steps, student="", assignment="", lab=LAB, **more):
    seed = seed_for(student, assignment, lab) if student else 0
    varied = load_scenario(find_lab(LAB), seed).variant.data(list(steps))
    head = {"format": 1, "lab": lab, "seed": seed, "student": student, "assignment": assignment}
    return json.dumps(head | more | {"steps": varied})


def graded(*arguments, cwd):
    return json.loads(schedlab("grade", *arguments, "--json", cwd=cwd).stdout)


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def table(path):
    """By each row's first cell."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {next(iter(row.values())): row for row in csv.DictReader(file)}
