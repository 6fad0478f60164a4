"""Gradescope: its roster and scores, Export Submissions, and what its autograder is told about one submission."""

import json
import re
from datetime import timedelta
from typing import Any

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.yaml_reader import Dialect, Rules, read_yaml

from .sheet import Cells, Sheet
from .system import Receipt, SideFileReader, System, Timing, time_in

_OF_AN_EXPORT, _OF_AN_AUTOGRADER = "submission_metadata.yml", "submission_metadata.json"
# Ruby writes an alias wherever a value comes again, and the export has every attempt of a whole class.
_RULES = Rules(Dialect.TEXT, max_aliased_values=2_000_000)


def _receipts(people: Any, created: Any) -> list[Receipt]:
    # Ruby writes a time with a zone as an object.
    timing = Timing(time_in(str((created.get("utc") if isinstance(created, dict) else created) or "")))
    fields = ({key.lstrip(":"): text for key, text in person.items() if isinstance(text, str)} for person in people)
    return [
        Receipt(Gradescope.name, each.get("name", ""), ids=ids, timing=timing)
        for each in fields
        if (ids := tuple(filter(None, [each.get("sid"), each.get("email")])))
    ]


def _of_export(data: bytes) -> dict[str, list[Receipt]]:
    try:
        [submissions] = read_yaml(data.decode(json.detect_encoding(data)), _RULES)
        return {name: _receipts(each[":submitters"], each.get(":created_at")) for name, each in submissions.items()}
    except (ValueError, AttributeError, KeyError, TypeError):
        raise SchedlabError("it is not as Gradescope writes it") from None


def _of_autograder(data: bytes) -> dict[str, list[Receipt]]:
    try:
        submission = json.loads(data)
        # A group gets one result.
        return {"submission": _receipts(submission["users"][:1], submission.get("created_at"))}
    except (ValueError, RecursionError, AttributeError, KeyError, TypeError):
        raise SchedlabError("it is not as Gradescope writes it") from None


class Gradescope(System):
    name = "Gradescope"
    id_columns = ("sid", "email")

    def wrote(self, sheet: Sheet) -> bool:
        # A typed roster with such a column has always been read by it.
        typed = {"sisloginid", "username", "login", "studentid", "id", "student"}
        return {"sid", "email"} <= set(sheet.keys) and typed.isdisjoint(sheet.keys)

    def timing(self, cells: Cells) -> Timing:
        late = re.fullmatch(r"(\d{1,6}):(\d\d):(\d\d)", cells.get("latenesshms", ""))
        late_by = timedelta(hours=int(late[1]), minutes=int(late[2]), seconds=int(late[3])) if late else None
        time = time_in(cells.get("submissiontime", ""))
        # Its lateness allows for an extension, which the file does not state.
        own_due = time - late_by if time and late_by is not None else None
        return Timing(time, bool(late_by), late_by or None, own_due=own_due)

    def receipts(self, entry: str, read_side_file: SideFileReader) -> list[Receipt]:
        by_entry = read_side_file(_OF_AN_AUTOGRADER, _of_autograder) or read_side_file(_OF_AN_EXPORT, _of_export)
        return (by_entry or {}).get(entry, [])

    def is_side_file(self, name: str) -> bool:
        return name in (_OF_AN_EXPORT, _OF_AN_AUTOGRADER)
