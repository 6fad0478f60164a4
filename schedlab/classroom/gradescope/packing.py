"""Packs an assignment and this very schedlab as a Gradescope autograder."""

import base64
import hashlib
import io
import shlex
import zipfile
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.files import write_file

from ...runner.learner_code import CODE_ACCOUNT
from ..folders import archive_of, labs_of
from ..grading.assignment import Course
from ..grading.deciding import Decided, check_aliases
from ..grading.decisions import Decisions, read_decisions
from ..grading.ledger import Ledger
from ..lms.sheet import Sheet
from ..lms.system import System
from ..students.class_list import ClassList
from ..students.roster import Roster

_PACKAGES = ("schedlab", "schedlab_grader", "schedlab_clusters")
_WHEEL = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_ANY_ID = (
    "This assignment does not ask students for their id, so a journal has the name of an account on their computer. "
    "The autograder accepts that name, unless it is a classmate's id in --roster. It sees one upload at a time. "
    "To find copies, run `schedlab grade --any-id` on Gradescope's export. In an assignment that is made with "
    "--ask-id, a copy is refused at once."
)
# Gradescope runs it once, with the network, in /autograder/source.
_SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"

python=python3
if ! python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
  # Ubuntu 22.04 has Python 3.11 only beside its usual one.
  python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || python=python3.11
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y "$python-venv"
fi
"$python" -m venv venv
venv/bin/pip install --quiet ./schedlab-*.whl
SCHEDLAB_CACHE="${SCHEDLAB_CACHE:-$PWD/cache}" venv/bin/schedlab prepare
"""
# Gradescope runs it for each submission, as root, in /autograder.
_RUN = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
export SCHEDLAB_CACHE="${{SCHEDLAB_CACHE:-$PWD/source/cache}}"

# A goal may test the student's own Python. That runs as nobody, who can read the programs and nothing else here.
export {account}=nobody
find source -mindepth 1 -maxdepth 1 ! -name venv -exec chmod go-rwx {{}} +
mkdir -p results
chmod go-rwx results submission_metadata.json
exec source/venv/bin/schedlab grade-upload . --assignment {assignment}
"""
DECISIONS, ROSTER = "decisions.yaml", "roster.csv"


def write_autograder(course: Path, assignment: str, output: Path, decisions: Path | None, roster: Roster | None) -> str:
    """Returns what the instructor should know."""
    labs = labs_of(course, assignment)
    folders = [labs[0].parent, archive_of(labs[0]).folder]
    contents = {f"course/{name}": data for folder in folders for name, data in _files_in(folder, course).items()}
    for notebook in (course / "source" / assignment).glob("*.ipynb"):
        contents[f"course/{notebook.relative_to(course).as_posix()}"] = notebook.read_bytes()
    contents |= _wheel()
    if decisions:
        _require_clear(read_decisions(decisions), Course(course), assignment, roster)
        contents[DECISIONS] = decisions.read_bytes()
    if roster:
        contents[ROSTER] = _ids_only(roster).as_bytes()
    run = _RUN.format(account=CODE_ACCOUNT, assignment=shlex.quote(assignment))
    contents |= {"setup.sh": _SETUP.encode(), "run_autograder": run.encode()}
    takes_any_id = Course(course).labs_without_id(assignment)
    write_file(output, _zipped(contents, scripts=("setup.sh", "run_autograder")))
    lines = [f"Wrote {output}. Upload it in Gradescope, under Configure Autograder. It holds the answers."]
    return "\n".join([*lines, _ANY_ID] if takes_any_id else lines)


def _require_clear(decisions: Decisions, course: Course, name: str, roster: Roster | None) -> None:
    """On Gradescope, nobody would read a notice, and a refusal would stop every student's upload."""
    enrolled = roster.students if roster else []
    check_aliases(decisions, enrolled, is_whole_class=bool(roster))
    people = ClassList(enrolled, decisions.aliases)
    for student in decisions.students:
        people.find_or_add([student])
    names = {each: course.lab_names(each) for each in course.names()}
    due = course.assignment(name, course.scenarios(name))
    if notices := Decided(decisions, people, [due], names, Ledger(), served=names).notices:
        raise SchedlabError(notices[0])


def _ids_only(roster: Roster) -> Sheet:
    """An export has the class's other grades too, and those need not travel."""
    ids = [[student.id, *student.other_ids] for student in roster.students]
    columns = [column for column in System.id_columns if column != "student"][: max(map(len, ids), default=1)]
    return Sheet([columns, *(own[: len(columns)] for own in ids)], [])


def _files_in(folder: Path, root: Path) -> dict[str, bytes]:
    found = (path for path in sorted(folder.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in found}


def _wheel() -> dict[str, bytes]:
    """Made from what is installed, so that Gradescope grades exactly as this computer does."""
    installed, folders = distribution("schedlab"), [Path(str(files(package))) for package in _PACKAGES]
    info = f"schedlab-{installed.version}.dist-info"
    contents = {name: data for folder in folders for name, data in _files_in(folder, folder.parent).items()}
    contents |= {
        f"{info}/{name}": (installed.read_text(name) or "").encode() for name in ("METADATA", "entry_points.txt")
    }
    contents[f"{info}/WHEEL"] = _WHEEL.encode()
    digests = {
        name: base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=") for name, data in contents.items()
    }
    record = [f"{name},sha256={digests[name].decode()},{len(data)}" for name, data in contents.items()]
    contents[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,", ""]).encode()
    return {f"schedlab-{installed.version}-py3-none-any.whl": _zipped(contents)}


def _zipped(contents: dict[str, bytes], scripts: tuple[str, ...] = ()) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in contents.items():
            archive.writestr(name, data)
        for name in scripts:
            archive.getinfo(name).external_attr = 0o100755 << 16
    return packed.getvalue()
