"""The names under which students know an assignment's labs. A lab's own name may tell its cause."""

import re
from dataclasses import replace
from itertools import count
from pathlib import Path

from ..home import damaged, read_record, write_record
from ..scenario.loading import Scenario

_FILE, _FORMAT = ".names.json", 1


def hidden_names(answers_folder_of_assignment: Path) -> dict[str, str]:
    """From each lab's own name to the one that students see. A lab that is shown under its own name is not in it."""
    path = answers_folder_of_assignment / _FILE
    record = read_record(path, _FORMAT)
    names = {} if record is None else record.get("names")
    if not isinstance(names, dict) or not all(isinstance(shown, str) for shown in names.values()):
        raise damaged(path, "it does not give each lab a name")
    return names


def shown_name(answers: Path, lab: str, *, hide: bool) -> str:
    """A lab keeps the name that it was first assigned under, since journals and variants depend on it."""
    names = hidden_names(answers)
    if lab in names:
        return names[lab]
    is_another_labs = lab in names.values()
    if not is_another_labs and (not hide or (answers / lab).exists()):
        return lab
    taken = {*names.values(), *(folder.name for folder in answers.glob("*"))}
    names[lab] = next(name for number in count(1) if (name := f"task-{number}") not in taken)
    write_record(answers / _FILE, _FORMAT, {"names": names})
    return names[lab]


def as_shown(whole_lab: Scenario) -> Scenario:
    """A hidden lab also loses its title, since `schedlab list` leads from that to its name."""
    if (own := _own_name(whole_lab)) is None:
        return whole_lab
    story, *hints = (_with_shown_folder(text, own, whole_lab) for text in (whole_lab.story, *whole_lab.hints))
    return replace(whole_lab, title=whole_lab.name.replace("-", " ").capitalize(), story=story, hints=hints)


def adapt_answers(whole_lab: Scenario) -> None:
    """Validate runs the first fix on the course's own copy, so the fixes must find the learner's files."""
    if (own := _own_name(whole_lab)) is None:
        return
    for path in (*whole_lab.folder.glob("fixes/*"), *whole_lab.folder.glob("non-fixes/*")):
        if path.is_file():
            text = path.read_text(encoding="utf-8", errors="surrogateescape")
            path.write_text(_with_shown_folder(text, own, whole_lab), encoding="utf-8", errors="surrogateescape")


def _own_name(whole_lab: Scenario) -> str | None:
    names = hidden_names(whole_lab.folder.parent)
    return next((own for own, shown in names.items() if shown == whole_lab.name), None)


def _with_shown_folder(text: str, own_name: str, lab: Scenario) -> str:
    """The learner's files are in NAME-files. In a lab without any, that word is something else's name."""
    has_files = lab.files or any(node.manifest_folder for node in lab.layout.nodes)
    return re.sub(rf"(?<![\w-]){re.escape(own_name)}-files\b", f"{lab.name}-files", text) if has_files else text
