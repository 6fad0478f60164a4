"""Runs labs' answers on real clusters, and records what the grader was given and what it said."""

import argparse
import lzma
import re
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from schedlab.scenario.catalog import SCENARIO_FILE, labs_folder
from schedlab.scenario.folder import lab_name
from schedlab.scenario.loading import Scenario, load_scenario

from .digests import answers_to, title_of
from .live import Reading, objection_to, run_labs
from .recordings import Recording, packed, save, trimmed, unpacked, verdict_line

# The built-in labs only, whatever other labs the user's settings name.
LABS = {lab_name(path.parent): path.parent for path in sorted(labs_folder().glob(f"*/{SCENARIO_FILE}"))}

# PEM, PEM in base64, and a JSON web token.
_CREDENTIAL = r"-----BEGIN|LS0tLS1CRUdJT|eyJhbGciOi"


def write_lab(scenario: Scenario, readings: list[Reading]) -> str | None:
    """Returns why nothing was written, if nothing was."""
    live = {title_of(reading.attempt): reading for reading in readings}
    objections = [
        f"{title}: {objection}"
        for title, each in live.items()
        if (objection := objection_to(each.attempt, each.report))
    ]
    if objections:
        return "\n".join(objections)
    recordings = {}
    for title, reading in live.items():
        baseline, snapshot = trimmed(reading.baseline, reading.snapshot)
        _, digest = answers_to(scenario, baseline)[title]
        recordings[title] = Recording(digest, baseline, snapshot, reading.report.unsettled)
    data = packed(recordings)
    for title, recording in unpacked(data).items():
        if recording.graded(scenario) != live[title].report:
            return f"{title}: the stored snapshots give another report than the live ones. Trim less in recordings.py."
    if private := _private_text(lzma.decompress(data).decode()):
        return f"the snapshots hold a credential or a path of this machine, which starts with {private}"
    save(scenario.name, data, (verdict_line(scenario.name, title, each.report) for title, each in live.items()))
    return None


def _private_text(text: str) -> str | None:
    # Not the whole temporary folder, as a pod may well mount /tmp.
    paths = [f"{Path.home()}/", f"{labs_folder().parent}/", f"{sys.prefix}/", f"{tempfile.gettempdir()}/schedlab-"]
    found = re.search("|".join([_CREDENTIAL, *map(re.escape, paths)]), text)
    return found[0] if found else None


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.verdicts.record", description=__doc__)
    parser.add_argument("labs", nargs="*", metavar="LAB", help="a built-in lab's name (default: all of them)")
    parser.add_argument("--jobs", type=int, default=3, help="how many clusters run at once (default: 3)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.labs if name not in LABS]:
        parser.error(f"there is no built-in lab {unknown[0]}. See them with: schedlab list")
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    scenarios, status = [load_scenario(LABS[name]) for name in arguments.labs or LABS], 0
    with closing(run_labs(scenarios, arguments.jobs)) as outcomes:
        for scenario, outcome in zip(scenarios, outcomes, strict=True):
            if objection := outcome if isinstance(outcome, str) else write_lab(scenario, outcome):
                print(f"{scenario.name}: NOT recorded\n{objection}", flush=True)
                status = 1
            else:
                print(f"{scenario.name}: recorded {len(outcome)} verdicts", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
