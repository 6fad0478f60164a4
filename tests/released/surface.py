"""Describes the public surface as data. Each release's surface.json and labs.json are its descriptions."""

import inspect
import json
import re
from functools import cache
from types import SimpleNamespace

import yaml

from schedlab.exam import paper
from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario

from ..running import schedlab


def _entries(page, heading):
    """Each as its name and its description, however the lines were wrapped."""
    section = re.search(rf"^{heading}:\n((?: .*\n?)+)", page, re.MULTILINE)
    entries = re.split(r"^  (?=\S)", section[1], flags=re.MULTILINE)[1:] if section else []
    parts = (re.split(r"\s{2,}", entry.strip(), maxsplit=1) for entry in entries)
    return [(name, " ".join("".join(rest).split())) for name, *rest in parts]


def _terms(description):
    found = re.search(r"\[([^][]*)\]$", description)
    terms = found[1].split("; ") if found else []
    bounds = next(filter(None, (re.fullmatch(r"(?:(\d+)<=)?x(?:<=(\d+)|>=(\d+))", term) for term in terms)), None)
    least, most = (bounds[1] or bounds[3], bounds[2]) if bounds else (None, None)
    return {
        "required": "required" in terms,
        "default": next((term.removeprefix("default: ") for term in terms if term.startswith("default: ")), None),
        "least": least and int(least),
        "most": most and int(most),
    }


@cache
def command(words):
    """Read from --help, since the objects behind the command line are private."""
    page = schedlab(*words.split(), "--help").stdout
    usage = page.split("\n\n")[0].partition("[OPTIONS]")[2].split()
    arguments = [
        {"required": _terms(description)["required"], "many": "..." in word}
        for (_, description), word in zip(_entries(page, "Arguments"), usage, strict=False)
    ]
    flags = {}
    for name, description in _entries(page, "Options"):
        takes_value = not name.split()[-1].startswith("-")
        for flag in re.findall(r"(?<![\w-])--?[a-z][\w-]*", name):
            flags[flag] = {"takes_value": takes_value, **_terms(description)}
    if "--jobs" in flags:
        # It follows from the number of cores.
        flags["--jobs"]["default"] = None
    return {"arguments": arguments, "flags": flags, "commands": [name for name, _ in _entries(page, "Commands")]}


def parameters(function):
    """Each as its name, its kind and its default, which is None where it has none."""
    return [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in inspect.signature(function).parameters.values()
    ]


def shape(value, path=""):
    """Every field of a JSON value, each with the type that it has there."""
    found = {f"{path}: {type(value).__name__}"}
    if isinstance(value, dict):
        found = found.union(*(shape(child, f"{path}.{key}") for key, child in value.items()))
    if isinstance(value, list):
        found = found.union(*(shape(child, f"{path}[]") for child in value))
    return found


def listed():
    return json.loads(schedlab("list", "--json").stdout)


def variants_table(name):
    return yaml.safe_load((find_lab(name) / "scenario.yaml").read_bytes()).get("variants", {})


@cache
def swaps(name, seed):
    return load_scenario(find_lab(name), seed).variant.swaps


@cache
def requirements(folder):
    scenario = load_scenario(folder)
    return {"goals": {goal.id: goal.points for goal in scenario.goals}, "guards": [g.id for g in scenario.guards]}


def exam_paper(rows, count, seed):
    labs = [SimpleNamespace(**row | {"folder": find_lab(row["name"])}) for row in rows]
    return [[task.lab, task.seed, task.weight] for task in paper.draw(labs, count, seed)]
