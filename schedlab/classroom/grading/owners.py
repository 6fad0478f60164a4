"""Decides whose each file is. A system's word wins over the journal's, which a student can edit or copy."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from ...runner.journal import SUFFIX
from ..lms.sheet import words
from ..students.class_list import ClassList, named_in
from ..students.roster import Roster, Student
from .entries import Entry
from .rows import printable


def name_owners(entries: Sequence[Entry], roster: Roster | None, people: ClassList) -> None:
    accounts = {(roster.system.name, each.account): each for each in roster.students if each.account} if roster else {}
    for entry in entries:
        entry.owner = _on_record(entry, accounts, roster, people)
    guessed = [entry for entry in entries if not entry.owner]
    for entry in entries:
        if entry.head and entry.head.student:
            people.find_or_add([entry.head.student])
    students = people.students
    for entry in guessed:
        if (receipt := entry.hand_in.receipt) and (student := named_in(receipt.name, students)):
            # In its own roster, a system writes a name as it does in a download.
            is_longer = _is_of_the_roster(entry, roster) and not set(words(receipt.name)) <= student.all_words
            entry.owner = None if is_longer else student
    # Once a system has named a student's account, nothing that another account uploads is theirs.
    with_account = {entry.owner for entry in entries if entry.owner and entry.hand_in.receipt}
    for entry in guessed:
        if not entry.owner and not _is_of_the_roster(entry, roster):
            path = entry.row.source.replace(entry.head.lab, "") if entry.head else entry.row.source
            entry.owner = _unless_anothers(named_in(path, students), entry, with_account)
    _believe_the_journals(entries, people, with_account)
    _follow_the_journals(entries)
    _doubt_shared_owners(guessed)
    for entry in entries:
        owner = entry.owner = entry.owner or people.find_or_add([_label(entry)])
        entry.row.student, entry.row.name = printable(owner.id), printable(owner.name)


def _is_of_the_roster(entry: Entry, roster: Roster | None) -> bool:
    return bool(roster and entry.hand_in.receipt and entry.hand_in.receipt.system == roster.system.name)


def _on_record(
    entry: Entry, accounts: dict[tuple[str, str], Student], roster: Roster | None, people: ClassList
) -> Student | None:
    if entry.hand_in.student:
        return people.find_or_add([entry.hand_in.student])
    if not (receipt := entry.hand_in.receipt):
        return None
    if receipt.ids:
        found = next(filter(None, map(people.with_id, receipt.ids)), None)
        # The system's own roster has all its ids, so there a namesake is someone else.
        if not found and roster and roster.system.name != receipt.system:
            found = named_in(receipt.name, roster.students)
        return found or people.find_or_add(receipt.ids, receipt.name)
    if people.unaliased(receipt.account) != receipt.account:
        return people.find_or_add([receipt.account])
    if any(system == receipt.system for system, _ in accounts):
        # A roster that has the system's numbers is not searched by name: a namesake may be in another section.
        return accounts.get((receipt.system, receipt.account)) or people.find_or_add([receipt.owner])
    return None


def _unless_anothers(student: Student | None, entry: Entry, with_account: Collection[Student]) -> Student | None:
    return None if entry.hand_in.receipt and student in with_account else student


def _believe_the_journals(entries: Sequence[Entry], people: ClassList, with_account: Collection[Student]) -> None:
    """Unless the student that it names has handed that lab in under their own name."""
    taken = {(entry.owner, entry.row.title) for entry in entries if entry.head and entry.owner}
    for entry in entries:
        if not entry.owner and entry.head and entry.head.student:
            named = _unless_anothers(people.with_id(entry.head.student), entry, with_account)
            entry.owner = None if (named, entry.row.title) in taken else named


def _bundle(entry: Entry) -> str:
    return entry.hand_in.receipt.owner if entry.hand_in.receipt else entry.hand_in.bundle


def _follow_the_journals(entries: Sequence[Entry]) -> None:
    """A file that is no journal belongs to the one student whose journals came with it."""
    owners = defaultdict(set)
    for entry in entries:
        if entry.head and _bundle(entry):
            owners[_bundle(entry)].add(entry.owner or Student(_label(entry)))
    for entry in entries:
        is_surely_theirs = entry.hand_in.receipt or entry.row.is_other_file
        if not entry.owner and not entry.head and is_surely_theirs and len(owners[_bundle(entry)]) == 1:
            [entry.owner] = owners[_bundle(entry)]


def _doubt_shared_owners(guessed: Sequence[Entry]) -> None:
    accounts = defaultdict(set)
    for entry in guessed:
        if entry.owner and entry.head and (receipt := entry.hand_in.receipt):
            accounts[entry.owner].add(receipt.account)
    for entry in guessed:
        if entry.owner and len(numbers := accounts[entry.owner]) > 1:
            entry.doubt = (
                f"The accounts {' and '.join(sorted(numbers))} each handed in a journal that may be this student's. "
                "Give each account's number as an alias."
            )


def _label(entry: Entry) -> str:
    """Name an unknown owner: by the folder if the journal has its usual file name, else by the file."""
    source, head = entry.row.source, entry.head
    if entry.hand_in.receipt or (entry.row.is_other_file and entry.hand_in.bundle):
        return _bundle(entry).removesuffix(".zip")
    path = PurePosixPath(source)
    if head and path.name == f"{head.lab}{SUFFIX}" and path.parent.name:
        return path.parent.name if path.is_absolute() else str(path.parent)
    return (path.name if path.is_absolute() else source).removesuffix(SUFFIX).removesuffix(".json")
