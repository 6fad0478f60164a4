"""What nbgrader must be told about a course. What protects its grades is installed with schedlab, for every course."""

import re
from pathlib import Path

from jupyter_core.paths import jupyter_config_path

from ..folders import CONFIG

_SETTINGS = """\
# The usual stub raises an error, and a student who works in a terminal leaves their cell as it is.
c.ClearSolutions.code_stub = dict(python="# YOUR CODE HERE")
"""
_NO_PLUG_INS = (
    "Warning: schedlab's plug-ins for nbgrader are not installed, or their etc/jupyter/jupyter_config.py was replaced. "
    'Install schedlab again. Until then, cells that you add under "Your fix" are released, and autograde fails.'
)


def configure(course: Path) -> list[str]:
    return _write_config(course) + ([] if _has_plug_ins() else [_NO_PLUG_INS])


def _write_config(course: Path) -> list[str]:
    if (config := course / CONFIG).exists():
        return [] if b"code_stub" in config.read_bytes() else [f"You may want to add this to {config}:\n\n{_SETTINGS}"]
    course.mkdir(parents=True, exist_ok=True)
    course_id = re.sub(r"[^\w.-]+", "-", course.name)
    config.write_text(f"c = get_config()\nc.CourseDirectory.course_id = {course_id!r}\n{_SETTINGS}", encoding="utf-8")
    return [f"Wrote {config}"]


def _has_plug_ins() -> bool:
    files = (Path(folder, "jupyter_config.py") for folder in jupyter_config_path())
    return any(file.is_file() and b"schedlab.classroom.nbgrader" in file.read_bytes() for file in files)
