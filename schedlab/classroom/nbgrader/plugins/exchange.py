"""Files an assignment of labs under the student's id. nbgrader alone would use the Unix account, even a shared one."""

import pwd
from collections import defaultdict
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.exchange.default import ExchangeCollect, ExchangeSubmit

from schedlab_clusters.errors import SchedlabError

from .gradebook import lab_of


class LabSubmit(ExchangeSubmit):
    def init_src(self) -> None:
        # Every Jupyter server imports this module, and should not wait for the scenario's models.
        from ..filing import filing_id

        super().init_src()
        if self.coursedir.student_id != "*":
            return
        try:
            student = filing_id(Path(self.src_path))
        except SchedlabError as error:
            self.fail(f"Not submitted. {error}")
        if student:
            self.log.info("Handing in as %s", student)
            self.coursedir.student_id = student


class LabCollect(ExchangeCollect):
    """Where students type their ids, no account's work may replace another account's."""

    _asks_id = False

    def init_src(self) -> None:
        with Gradebook(self.coursedir.db_url, self.coursedir.course_id) as gradebook:
            assignments = (each for each in gradebook.assignments if each.name == self.coursedir.assignment_id)
            labs = [lab for assignment in assignments for lab in map(lab_of, assignment.notebooks) if lab]
            self._spellings = {student.id.casefold(): student.id for student in gradebook.students}
        self._asks_id = bool(labs) and all(lab.asks_id for lab in labs)
        if self._asks_id:
            # A typed id is not the account's name, and nbgrader would take each student for a cheat.
            self.check_owner = False
            self._accounts = self._accounts_by_id()
        super().init_src()

    def _accounts_by_id(self) -> dict[str, set[str]]:
        accounts = defaultdict(set)
        for path in sorted(
            Path(self.root, self.coursedir.course_id).glob(f"inbound/*+{self.coursedir.assignment_id}+*")
        ):
            typed = super()._path_to_record(str(path))["username"]
            accounts[self._spellings.setdefault(typed.casefold(), typed)].add(_account_of(path))
        return accounts

    def _path_to_record(self, path: str) -> Any:
        record = super()._path_to_record(path)
        if self._asks_id:
            student = record["username"] = self._spellings.get(record["username"].casefold(), record["username"])
            if len(accounts := self._accounts[student]) > 1:
                record["username"] = _account_of(Path(path))
                self.log.warning(
                    "The accounts %s each handed in work as %s. Each one's is filed under the account's name.",
                    " and ".join(sorted(accounts)),
                    student,
                )
        return record


def _account_of(path: Path) -> str:
    owner = path.stat().st_uid
    try:
        return pwd.getpwuid(owner).pw_name
    except KeyError:  # On a shared disk, the account may exist only on another computer.
        return f"uid-{owner}"
