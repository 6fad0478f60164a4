"""The names under which students know an assignment's labs. A lab's own name may tell its cause."""

from itertools import count
from pathlib import Path

from ..home import damaged, read_record, write_record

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
