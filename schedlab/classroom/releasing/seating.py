"""Gives each student of a class a drill of their own, and lets them keep it when the class changes."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count

from ...scenario.pool import Pool, seat_of
from ...session.spec import hub_login, plain_id, seed_for
from ..students.roster import Student


@dataclass(frozen=True)
class Seating:
    """`size`, `seats` and `unlisted` are those of a `Pool`."""

    size: int
    seats: dict[str, int]
    unlisted: list[int]
    drills: dict[Student, int]


@dataclass(frozen=True)
class PoolClass:
    assignment: str
    lab: str
    students: Sequence[Student]
    handed_in: Collection[str] = ()  # the ids under which work has been collected

    def seated(self, size: int, earlier: Pool | None) -> Seating:
        """The pool has at least `size` drills. Once it has a class, it never shrinks."""
        seats = dict(earlier.seats) if earlier else {}
        if not seats and not self.students:
            return Seating(size, {}, [], {})
        spellings = _own_spellings(self.students)
        drills = self._kept_drills(earlier, spellings) if earlier else {}
        taken = {*seats.values(), *drills.values()}
        # In this order, a drill's number says nothing of its student's place on the list.
        newcomers = sorted(set(self.students) - set(drills), key=lambda student: self._seat(student.id))
        for student in newcomers:
            # They may have begun on the drill that they got while they were on no list.
            if earlier and (begun := earlier.member_for(self._seed(student.id))) not in taken:
                drills[student] = begun
                taken.add(begun)
        free = (number for number in count() if number not in taken)
        drills |= {student: next(free) for student in newcomers if student not in drills}
        seats |= {self._seat(each): number for student, number in drills.items() for each in spellings[student]}
        size = max(size, earlier.size if earlier else 0, 1 + max(seats.values()))
        spare = sorted(set(range(size)) - set(seats.values()))
        unlisted = earlier.open_members if earlier else spare or list(range(size))
        return Seating(size, dict(sorted(seats.items())), unlisted, drills)

    def _kept_drills(self, earlier: Pool, spellings: dict[Student, list[str]]) -> dict[Student, int]:
        drills: dict[Student, int] = {}
        collected = set(map(plain_id, self.handed_in))
        for student, own in spellings.items():
            # Their notebook may be run again, so they keep their drill even if it is a classmate's too.
            if used := [each for each in own if each in collected]:
                drills[student] = earlier.member_for(self._seed(used[0]))
        # A newcomer called ann has no claim to the seat that ann@example.edu had under that spelling.
        for student in sorted(spellings, key=lambda student: -len(student.id)):
            held = (earlier.seats[seat] for seat in map(self._seat, spellings[student]) if seat in earlier.seats)
            if student not in drills and (number := next(held, None)) is not None:
                holders = [other for other, theirs in drills.items() if theirs == number]
                if all(set(student.spellings).isdisjoint(other.spellings) for other in holders):
                    drills[student] = number
        return drills

    def _seed(self, typed_id: str) -> int:
        return seed_for(typed_id, self.assignment, self.lab)

    def _seat(self, typed_id: str) -> str:
        return seat_of(self._seed(typed_id))


def _own_spellings(students: Sequence[Student]) -> dict[Student, list[str]]:
    """Each student's ids, the main one first. One that fits several belongs to whose main id it is, or to nobody."""
    fitting = defaultdict(list)
    for student in students:
        for spelling in student.spellings:
            fitting[spelling].append(student)

    def is_theirs(spelling: str, student: Student) -> bool:
        if len(fitting[spelling]) == 1 or spelling == plain_id(student.id):
            return True
        is_a_main_id = any(spelling == plain_id(other.id) for other in fitting[spelling])
        return hub_login(spelling) == plain_id(student.id) and not is_a_main_id

    return {student: [each for each in student.spellings if is_theirs(each, student)] for student in students}
