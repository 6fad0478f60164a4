"""Which student an id, an account or a file's name points to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ...session.spec import plain_id
from ..lms.sheet import words
from .roster import Student


class ClassList:
    def __init__(self, students: Iterable[Student], aliases: Mapping[str, str]) -> None:
        self._by_id: dict[str, Student] = {}
        self._by_other_id: dict[str, set[Student]] = defaultdict(set)
        self._aliases = {plain_id(alias): student for alias, student in aliases.items()}
        for student in students:
            enrolled = self._by_id.setdefault(plain_id(student.id), student)
            for spelling in enrolled.spellings:
                self._by_other_id[spelling].add(enrolled)

    @property
    def students(self) -> list[Student]:
        return list(self._by_id.values())

    def unaliased(self, given: str) -> str:
        return self._aliases.get(plain_id(given), given)

    def with_id(self, given: str) -> Student | None:
        """An id that two students share names neither."""
        wanted = plain_id(self.unaliased(given))
        others = self._by_other_id.get(wanted, set())
        return self._by_id.get(wanted) or (next(iter(others)) if len(others) == 1 else None)

    def find_or_add(self, ids: Iterable[str], name: str = "") -> Student:
        """Someone who is added takes no id from a student who is known already."""
        first, *others = ids
        if found := next(filter(None, map(self.with_id, [first, *others])), None):
            return found
        student = self._by_id[plain_id(self.unaliased(first))] = Student(self.unaliased(first), name, tuple(others))
        for spelling in student.spellings:
            self._by_other_id.setdefault(spelling, {student})
        return student


def named_in(path: str, students: Sequence[Student]) -> Student | None:
    """The one student whose id or whole name is in the path. Of ann and ann.lee, the longer match wins.

    The outermost name that tells counts, since a student chooses the names inside their own folder.
    """
    names = path.split("/")
    for depth in range(1, len(names) + 1):
        parts = words(" ".join(names[:depth]))
        likely = (student for student in students if not student.all_words.isdisjoint(parts))
        lengths = {student: length for student in likely if (length := _longest_match(student, parts))}
        longest = max(lengths.values(), default=0)
        if len(best := [student for student in lengths if lengths[student] == longest]) == 1:
            return best[0]
    return None


def _longest_match(student: Student, parts: list[str]) -> int:
    spaced, name = f" {' '.join(parts)} ", student.name_words
    matches = [id_words for id_words in student.id_words if f" {' '.join(id_words)} " in spaced]
    if len(name) > 1 and (set(name) <= set(parts) or not student.joined_names.isdisjoint(parts)):
        matches.append(name)
    return max((len("".join(match)) for match in matches), default=0)
