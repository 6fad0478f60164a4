"""Which journal counts, what lateness costs, the instructor's decisions, and journals that are too alike."""

import json
from collections import defaultdict
from datetime import timedelta

import pytest

from schedlab import SchedlabError
from schedlab.classroom.grading.assignment import Assignment
from schedlab.classroom.grading.deciding import Decided, check_aliases
from schedlab.classroom.grading.decisions import EMPTY, Decisions, read_decisions
from schedlab.classroom.grading.lateness import LatePolicy, due_time, note_lateness, set_days_late
from schedlab.classroom.grading.ledger import Ledger
from schedlab.classroom.grading.rows import Row
from schedlab.classroom.grading.similarity import Traces, similar_groups
from schedlab.classroom.grading.totals import Paper, totals_of
from schedlab.classroom.lms import Gradescope, Moodle
from schedlab.classroom.lms.system import Receipt, Timing
from schedlab.classroom.students.class_list import ClassList
from schedlab.classroom.students.roster import Student, read_roster
from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario
from schedlab.session.spec import seed_for

from ..running import FIX, in_lab_shell, schedlab
from .handing_in import LAB, LABEL_STEP, graded, journal, table

PS1 = Assignment("ps1", {"a": 100, "b": 100}, {"a": 10})
NAMES = {"ps1": {"a": "a", "b": "b", "real-name": "a"}, "ps2": {"a": "a"}}
CLASS = [Student("007", "", ("bond@uni.example",), "5101"), Student("008")]
DUE = due_time("2026-11-20 23:59")
DAY, UNTIMED = timedelta(days=1), Timing()


def row(status, score=None, lab="a", order=0, timing=UNTIMED, **fields):
    known = {"assignment": "ps1", "lab": lab, "max_score": 100} if lab else {}
    return Row(
        "007", "file", status=status, score=score, receipt=Receipt("", order=order, timing=timing), **known, **fields
    )


def decisions(tmp_path, text):
    (tmp_path / "decisions.yaml").write_text(text)
    return read_decisions(tmp_path / "decisions.yaml")


def decide(tmp_path, text, rows, served=("ps1",), ledger=None):
    """Returns the student's total in ps1, and the notices."""
    decided = Decided(decisions(tmp_path, text), ClassList(CLASS, {}), [PS1], NAMES, ledger or Ledger(), served=served)
    decided.apply(rows, papers := defaultdict(Paper))
    return totals_of(rows, [PS1], papers, keeps_latest=False)[0].points, decided.notices


UNGRADED = [{"kind": "goal", "graded": False, "passed": False}]


@pytest.mark.parametrize(
    ("rows", "best", "latest"),
    [
        ([row("graded", 70), row("graded", 30, order=1), row("graded", 5, "b")], 75, 35),
        ([row("graded", 70), row("missing", lab="b")], 70, 70),
        ([row("missing"), row("missing", lab="b")], None, None),
        ([row("graded", 100), row("flagged", 0, order=1)], 100, None),
        ([row("needs-review", 30), row("graded", 70, order=1)], None, 70),
        ([row("graded", 70), row("could-not-grade", lab="", order=1), row("missing", lab="b")], None, None),
        ([row("graded", 60, checks=UNGRADED)], None, None),
        ([row("graded", 100), row("graded", 100, order=1, unknown_penalty="?")], 100, None),
        ([row("graded", 70), row("graded", 5, "b"), row("graded", 100, "c", is_stray=True)], 75, 75),
        ([row("graded", 70), row("graded", 100, "c", is_stray=True)], None, None),
    ],
)
def test_a_total_stays_blank_while_a_decision_could_change_it(rows, best, latest):
    assert [totals_of(rows, [PS1], {}, keeps_latest=each)[0].points for each in (False, True)] == [best, latest]


@pytest.mark.parametrize(
    ("after", "late", "points"),
    [
        (0, "", 80),
        (1, "1 minute late", 70),
        (86400, "1 day late", 70),
        (90000, "1 day 1 hour late", 60),
        (10**6, "11 days 13 hours late", 0),
    ],
)
def test_each_late_day_that_has_begun_costs_its_share(after, late, points):
    work = row("graded", 80)
    note_lateness(work, Timing(DUE + timedelta(seconds=after)), LatePolicy(DUE, 10))
    assert (work.late, work.points) == (late, points)


def on_moodle(**cells):
    return Moodle().timing({"lastmodifiedsubmission": "Monday, 23 November 2026, 9:00 AM"} | cells)


@pytest.mark.parametrize(
    ("own", "of_roster", "until", "points"),
    [
        (Timing(), on_moodle(), None, 50),
        (Timing(), on_moodle(status="Extension granted until: Monday, 23 November 2026, 11:59 PM"), None, 80),
        (Timing(), on_moodle(status="Extension granted until: Sunday, 22 November 2026, 23:59"), None, 70),
        (Timing(), on_moodle(duedate="Tuesday, 24 November 2026, 12:00 AM"), None, 80),
        (Timing(), on_moodle(), DUE + 2 * DAY, 70),
        (
            Timing(),
            Gradescope().timing({"submissiontime": "2026-11-23 09:00", "latenesshms": "00:00:00"}),
            None,
            80,
        ),
        (Timing(DUE + 3 * DAY, extension=2 * DAY), Timing(), None, 70),
    ],
)
def test_due_keeps_an_extension_wherever_it_was_granted(own, of_roster, until, points):
    note_lateness(work := row("graded", 80, timing=own), of_roster, LatePolicy(DUE, 10), until)
    assert (work.points, work.needs_decision) == (points, False)


@pytest.mark.parametrize(
    ("is_marked", "days_after", "penalty", "late", "points"),
    [
        (False, -1, 10, "", 80),
        (True, -1, 0, "late", 80),
        (True, -1, 10, "late", None),
        (True, 3, 10, "at least 3 days late", None),
        (False, 3, 10, "", None),
        (False, 3, 0, "", 80),
        (True, 3, 50, "at least 3 days late", 0),
    ],
)
def test_without_a_time_no_penalty_is_guessed(is_marked, days_after, penalty, late, points):
    work = row("graded", 80, timing=Timing(is_late=is_marked), last_step_time=(DUE + days_after * DAY).timestamp())
    note_lateness(work, Timing(), LatePolicy(DUE, penalty))
    assert (work.late, totals_of([work], [PS1], {}, keeps_latest=False)[0].points) == (late, points)


def test_decisions_settle_rows_and_those_that_fit_nothing_are_reported(tmp_path):
    assert decisions(tmp_path, EMPTY) == Decisions()
    examples = decisions(tmp_path, EMPTY.replace("  # ", "  "))
    assert all(value for _, value in examples)
    text = (
        "reviews:\n- {student: 007, lab: a, accept: seen, journal: 00112233}\n"
        "- {student: 007, lab: a, accept: replayed, journal: 99999999}\n"
        "marks:\n- {student: bond, lab: real-name, score: 3}\n"
        "overrides:\n- {student: 007, lab: ps1/b, score: 12.5, reason: Ill}\n"
        "- {student: nobody, lab: b, score: 1, reason: Ill}\n"
        "- {student: 007, lab: ps2/typo, score: 1, reason: Next week}\n"
    )
    rows = [row("needs-review", 30, seen_score=900, journal="00112233"), row("could-not-grade", lab="", penalty=10)]
    points, notices = decide(tmp_path, text, rows)
    assert points == 115.5
    assert [line[:22] for line in notices] == ["The override for nobod", "The review of 007 in p"]


def test_a_labs_bare_name_stays_with_the_assignment_that_it_was_first_used_in(tmp_path):
    text, ledger, both = "overrides: [{student: 007, lab: a, score: 30, reason: x}]", Ledger(), ("ps1", "ps2")
    points, [notice] = decide(tmp_path, text, [row("graded", 70)], both, ledger)
    assert points is None and "Write ps1/a or ps2/a" in notice
    assert decide(tmp_path, text, [row("graded", 70)], ("ps1",), ledger) == (30, [])
    assert decide(tmp_path, text, [row("graded", 70)], both, ledger) == (30, [])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("overrides: [{student: 007, lab: ps1/c, score: 1, reason: x}]", "names no lab"),
        ("late: [{student: 007, assignment: ps11, days: 1}]", "Did you mean ps1"),
    ],
)
def test_a_decision_with_a_slip_holds_its_students_grade_back(tmp_path, text, said):
    points, [notice] = decide(tmp_path, text, [row("graded", 70)])
    assert points is None and said in notice


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("overrides: [{student: 007, lab: a, score: 700, reason: x}]", "700 points, and the lab has only 100"),
        ("marks: [{student: 007, lab: a, score: 11}]", "the written answer has only 10"),
        ("marks: [{student: 007, lab: b, score: 1}]", "no written answer"),
        (
            "overrides: [{student: 007, lab: a, score: 1, reason: x},"
            " {student: BOND, lab: ps1/real-name, score: 2, reason: y}]",
            "a second override for 007 in ps1/a",
        ),
        ("late: [{student: 007, assignment: ps1, days: 1}, {student: 007, assignment: ps1, days: 2}]", "a second"),
        ("reviews: [{student: 007, lab: a, accept: seen}, {student: 007, lab: a, accept: replayed}]", "a second"),
    ],
)
def test_a_decision_that_cannot_be_right_is_refused(tmp_path, text, cause):
    with pytest.raises(SchedlabError, match=cause):
        decide(tmp_path, text, [row("graded", 70)])


@pytest.mark.parametrize("alias", ["007", "Bond@uni.example", "bond", "5101"])
def test_an_alias_cannot_join_two_students_or_take_one_off_the_roster(tmp_path, alias):
    check_aliases(decisions(tmp_path, f"aliases: {{{alias}: 007, laptop: 008}}"), CLASS, is_whole_class=True)
    for other, cause in (("008", "007 and 008 one student"), ("laptop", "take 007 off the roster")):
        with pytest.raises(SchedlabError, match=cause):
            check_aliases(decisions(tmp_path, f"aliases: {{{alias}: {other}}}"), CLASS, is_whole_class=True)


def test_days_late_are_not_charged_to_a_journal_that_was_on_time():
    rows = [row("graded", 30), row("graded", 100, order=1, late="late", unknown_penalty="?")]
    set_days_late(rows, 8, LatePolicy(penalty=10))
    assert [(each.points, each.needs_decision) for each in rows] == [(30, False), (20, False)]
    set_days_late(rows[:1], 1, LatePolicy(penalty=10))
    assert rows[0].points == 20


def test_on_moodle_only_a_due_date_of_ones_own_is_an_extension(tmp_path):
    days = ["Sunday, 22", "Saturday, 21", "Saturday, 21"]
    lines = [f'Participant {n},,"{day} November 2026, 23:59"' for n, day in enumerate(days)]
    (tmp_path / "roster.csv").write_text("\n".join(["Identifier,Grade,Due date", *lines]))
    assert [bool(s.timing.own_due) for s in read_roster(tmp_path / "roster.csv").students] == [True, False, False]


def test_the_same_line_written_again_is_not_taken_for_last_weeks(tmp_path):
    line, ledger = "- {student: 007, lab: a, score: 10}\n", Ledger()
    assert decide(tmp_path, f"marks:\n{line}", [row("graded", 70)], ("ps1",), ledger) == (80, [])
    points, [notice] = decide(tmp_path, f"marks:\n{line}{line}", [row("graded", 70)], ("ps1", "ps2"), ledger)
    assert points is None and "Write ps1/a or ps2/a" in notice


def test_one_journal_that_a_class_has_copied_is_one_group():
    copied, other = Traces(times=frozenset(range(9))), Traces(times=frozenset(range(20, 29)))
    journals = [(Row(f"s{n}", lab="a"), copied) for n in range(1200)] + [(Row(s, lab="a"), other) for s in "xy"]
    groups = similar_groups([*journals, (Row("honest", lab="a"), Traces(times=frozenset([1, 21, 50])))])
    assert [(len(group.students), len(group.pairs)) for group in groups] == [(1200, 1199), (2, 1)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("overrides:\n- {student: a, lab: b, score: 1}", "line 2: overrides.0..reason: this field is required"),
        ("alias:\n  a: b", "Did you mean aliases"),
        ("aliases:\n  a: b\naliases:\n  c: d", "line 3: aliases is already set"),
        ("aliases:\n  ann: b\n  ANN: c", "ANN is given to two students"),
        ("extensions:\n- {student: a, assignment: b, until: 11/20/26}", "line 2: .*'11/20/26' is not a time"),
        ("format: 2", "newer schedlab"),
    ],
)
def test_a_mistake_in_the_decisions_is_named(tmp_path, text, cause):
    with pytest.raises(SchedlabError, match=cause):
        decisions(tmp_path, text)


def test_an_alias_is_needed_once_and_two_accounts_cannot_share_a_student(own_home, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "roster.csv").write_text("id,name\nann,Ann Lee\ndee,Kim Park\neve,Kim Park\n")
    (tmp_path / "in/leeann_1_7_a.json").write_text(journal(LABEL_STEP, student="ann@home.example"))
    for name in ("parkkim_2_8_a.json", "parkkim_3_9_a.json"):
        (tmp_path / "in" / name).write_text(journal(LABEL_STEP, student="dee"))

    def statuses():
        return [
            (row["student"], row["status"]) for row in graded("in", "--roster=roster.csv", "--jobs=1", cwd=tmp_path)
        ]

    assert statuses() == [("ann", "flagged"), ("dee", "needs-review"), ("dee", "needs-review"), ("eve", "missing")]
    (tmp_path / "grades/decisions.yaml").write_text("aliases:\n  Ann@home.example: ann\n  3: eve\n")
    assert statuses() == [("ann", "graded"), ("dee", "graded"), ("eve", "flagged")]
    assert [row[LAB] for row in table(tmp_path / "grades/upload.csv").values()] == ["30", "30"]


@pytest.mark.slow
def test_a_journal_with_its_names_replaced_is_reported_and_the_same_fix_done_again_is_not(home, tmp_path):
    variants = {s: load_scenario(find_lab(LAB), seed_for(s, "", LAB)).variant for s in ("ann", "bob", "cy")}
    (tmp_path / "in").mkdir()
    for student in ("ann", "bob"):
        schedlab("start", LAB, "--student", student)
        in_lab_shell(variants[student].text(FIX))
        schedlab("submit", "-o", tmp_path / f"in/{student}.json")
    text = (tmp_path / "in/ann.json").read_text()
    for word in ("payments-prod", "payments-api", "general", "node-01", "node-02"):
        text = text.replace(variants["ann"].text(word), variants["cy"].text(word))
    (tmp_path / "in/cy.json").write_text(
        json.dumps(json.loads(text) | {"student": "cy", "seed": seed_for("cy", "", LAB)})
    )

    assert [row["score"] for row in graded("in", cwd=tmp_path)] == [100, 100, 100]
    lines = (tmp_path / "grades/similar.csv").read_text().splitlines()
    assert len(lines) == 2 and lines[1].startswith(f"{LAB},ann,cy,") and "same random ending" in lines[1]
    assert "ann and cy" in (tmp_path / "grades/summary.html").read_text()
    assert "cy" not in (tmp_path / "grades/feedback/ann.html").read_text().split()
