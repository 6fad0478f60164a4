"""Which assignment a batch is about, and what its import holds. Overrides give most scores, to save replays."""

import json
import shutil

import pytest

from schedlab import SchedlabError
from schedlab.classroom.grading.assignment import assignment_of_most, labs_of_most
from schedlab.classroom.grading.batch import grade_batch
from schedlab.classroom.grading.columns import named_column
from schedlab.classroom.grading.decisions import read_decisions
from schedlab.classroom.grading.exports import export
from schedlab.classroom.grading.lateness import LatePolicy, due_time
from schedlab.classroom.grading.request import Request
from schedlab.classroom.students.roster import read_roster

from ..running import schedlab
from .handing_in import LAB, LABEL_STEP, SELECTOR_STEP, journal
from .systems import rows_in

CANVAS = "Student,ID,SIS Login ID,Section,{}\nPoints Possible,,,,{}\nAnn Lee,1,ann,S,{}\nBob Ray,2,bob,S,{}\n"
BLACKBOARD = "Last Name,First Name,Username,Last Access,{}\nLee,Ann,ann,,{}\n"
MOODLE_BOOK = (
    "First name,Last name,ID number,Assignment: ps1 (Real),Last downloaded from this course\nAnn,Lee,ann,-,1\n"
)
MOODLE_SHEET = (
    "Identifier,Email address,Grade,Maximum Grade,Grade can be changed\nParticipant 1,ann@uni.example,,{},{}\n"
)
FULL = "overrides: [{student: ann, lab: ps1/task-1, score: 100, reason: x}]\n"
MARK = "marks: [{student: ann, lab: ps1/task-1, score: 5}]\n"


@pytest.fixture(scope="module")
def assigned(tmp_path_factory):
    course = tmp_path_factory.mktemp("assigned")
    for name in ("ps1", "ps2"):
        schedlab("assign", LAB, "--name", name, "--course", course)
    return course


@pytest.fixture
def grade(assigned, tmp_path):
    (tmp_path / "in").mkdir()

    def run(roster, decisions=FULL, column=None, **options):
        """Returns each file's rows, and the notices."""
        (tmp_path / "roster.csv").write_text(roster)
        (tmp_path / "decisions.yaml").write_text(decisions)
        listed = read_roster(tmp_path / "roster.csv")
        options = {"paths": [tmp_path / "in"], "course": assigned, "assignment": "ps1"} | options
        options |= {"decisions": read_decisions(tmp_path / "decisions.yaml"), "roster": listed}
        request = Request(out=tmp_path / "out", column=column and named_column(listed, column), **options)
        notices = export(grade_batch(request), request)
        return {path.name: rows_in(path.read_bytes()) for path in request.out.glob("upload*")}, " ".join(notices)

    return run


@pytest.mark.parametrize(
    ("points", "unread", "marked"),
    [
        (110, "100", "105"),
        (55, "50", "52.5"),
        (220, "200", "210"),
        (120, "109.09", "114.55"),
        (100, "100", None),
        (10, "10", None),
    ],
)
def test_scaling_gives_no_points_for_an_answer_that_nobody_read(grade, points, unread, marked):
    roster = CANVAS.format("ps1 (7)", points, "", "")
    assert grade(roster)[0]["upload.csv"][2:] == [["Ann Lee", "1", "ann", "S", unread]]
    files, said = grade(roster, FULL + MARK)
    assert [row[-1] for row in files["upload.csv"][2:]] == ([marked] if marked else [])
    assert ("--written" in said) == (not marked)
    assert float(grade(roster, FULL + MARK, counts_written=True)[0]["upload.csv"][2][-1]) == round(
        105 * points / 110, 2
    )


@pytest.mark.parametrize("mark", ["B+", "EX", "complete", "85.00", "0"])
@pytest.mark.parametrize("column", [None, "ps1"])
def test_a_mark_that_someone_else_gave_is_not_replaced(grade, mark, column):
    files, said = grade(CANVAS.format("ps1 (7)", 100, mark, ""), column=column)
    assert files["upload.csv"][2:] == [] and f"ann has {mark}, and earned 100" in said


def test_our_own_earlier_grade_is_replaced_and_the_column_is_remembered(grade):
    grade(CANVAS.format("Quiz (6),Week 1 (7)", "5,100", ",", ","), FULL.replace("100", "30"), column="Week 1")
    roster = CANVAS.format("Quiz (6),Week 1 (7)", "5,100", "4,30.00", ",")
    assert grade(roster)[0]["upload.csv"][::2] == [
        ["Student", "ID", "SIS Login ID", "Section", "Week 1 (7)"],
        ["Ann Lee", "1", "ann", "S", "100"],
    ]
    files, said = grade(roster, FULL.replace("ps1", "ps2"), column="Week 1", assignment="ps2")
    assert not files and "is for the grades of ps1" in said


@pytest.mark.parametrize(
    ("heading", "bobs", "filled"),
    [("Week 3 (7)", "", "Week 3 (7)"), ("Essay (7)", "B+", "ps1"), ("ps2 (7)", "", "ps1")],
)
def test_a_lone_column_of_another_name_is_used_only_if_it_is_nobody_elses(grade, heading, bobs, filled):
    assert grade(CANVAS.format(heading, 100, "", bobs))[0]["upload.csv"][0][4:] == [filled]


@pytest.mark.parametrize(
    ("roster", "said"),
    [
        (BLACKBOARD.format("Essay [Total Pts: 5 Score] |1", "B+"), "Create it in the Grade Center"),
        ("Student,ID,SIS Login ID,Section,ps1 (7)\nAnn Lee,1,ann,S,\n", "Give them with --points"),
        (MOODLE_BOOK, "Give them with --points"),
        (MOODLE_SHEET.format("", "Yes"), "Give them with --points"),
    ],
)
def test_no_file_is_written_that_the_lms_would_misread(grade, roster, said):
    grade(CANVAS.format("ps1 (7)", 100, "", ""))
    files, notices = grade(roster)
    assert not files and said in notices


def test_moodles_gradebook_takes_the_points_that_are_given_and_a_locked_grade_is_named(grade):
    assert grade(MOODLE_BOOK, column_points=20)[0]["upload.csv"][1] == ["Ann", "Lee", "ann", "20"]
    files, said = grade(MOODLE_SHEET.format("100.00", "No"))
    assert files["upload.csv"][1:] == [] and "does not let these grades be changed: ann@uni.example" in said


def test_a_new_column_on_brightspace_stands_before_its_last(grade):
    assert grade("Username,Last Name,End-of-Line Indicator\n#ann,Lee,#\n")[0]["upload.csv"] == [
        ["Username", "ps1 Points Grade <Numeric MaxPoints:100>", "End-of-Line Indicator"],
        ["#ann", "100", "#"],
    ]


def test_assignments_of_a_course_share_a_file_only_where_no_cell_would_be_empty(grade, assigned, tmp_path):
    course = shutil.copytree(assigned, tmp_path / "k8s")
    for name in ("ps1", "ps2"):
        (course / "submitted/ann" / name).mkdir(parents=True)
        (course / "submitted/ann" / name / "task-1.journal.json").write_text("{")
    overrides = [{"student": "ann", "lab": f"{name}/task-1", "score": 50, "reason": "x"} for name in ("ps1", "ps2")]
    whole, roster = (
        {"paths": [course], "course": None, "assignment": None},
        CANVAS.format("ps1 (7),ps2 (8)", "110,11", ",", ","),
    )
    with pytest.raises(SchedlabError, match="--due is the time of one assignment"):
        grade(roster, **whole, late_policy=LatePolicy(due_time("2026-11-20")))
    files, _ = grade(roster, json.dumps({"overrides": overrides}), **whole)
    assert {name: rows[2:] for name, rows in files.items()} == {"upload.csv": [["Ann Lee", "1", "ann", "S", "50", "5"]]}
    overrides.append(overrides[1] | {"student": "bob"})
    files, _ = grade(roster, json.dumps({"overrides": overrides}), **whole)
    assert {name: [row[4:] for row in rows[2:]] for name, rows in files.items()} == {
        "upload.csv": [["5"], ["5"]],
        "upload-ps1.csv": [["50"]],
    }
    with pytest.raises(SchedlabError, match=r"was graded with other options \(none\)"):
        grade(roster, **whole, late_policy=LatePolicy(penalty=10))
    with pytest.raises(SchedlabError, match="This roster takes the grades of one assignment"):
        grade(MOODLE_SHEET.format(100, "Yes"), **whole)


def test_a_student_who_is_not_on_the_roster_is_named(grade, tmp_path):
    (tmp_path / "in/doejo_9_1_work.json").write_text("{")
    assert (
        "Not on the roster, so no import has their grades: doejo_9." in grade(CANVAS.format("ps1 (7)", 100, "", ""))[1]
    )


def test_an_override_in_a_folder_with_no_ledger_is_not_taken_for_this_weeks(grade, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/gradebook.csv").write_text("")
    for _ in range(2):
        files, said = grade(CANVAS.format("ps2 (7)", 100, "", ""), FULL.replace("ps1/", ""), assignment="ps2")
        assert files["upload.csv"][2:] == [] and "Write ps1/task-1 or ps2/task-1" in said


def test_a_grade_that_was_put_back_by_hand_stays(grade):
    grade(CANVAS.format("ps1 (7)", 100, "", ""))
    grade(roster := CANVAS.format("ps1 (7)", 100, "100.00", ""), lower := FULL.replace("100", "80"))
    files, said = grade(roster, lower)
    assert files["upload.csv"][2:] == [] and "ann has 100.00, and earned 80" in said


def test_a_note_does_not_decide_how_numbers_are_written(grade):
    roster = CANVAS.format("Notes,ps1 (7)", ",55.00", ",", '"1,2",')
    assert grade(roster, FULL + MARK)[0]["upload.csv"][2][-1] == "52.5"
    assert grade(roster.replace("55.00", '"55,00"'), FULL + MARK)[0]["upload.csv"][2][-1] == "52,5"


def test_a_column_of_the_assignments_name_wins_over_an_earlier_guess(grade):
    grade(CANVAS.format("Essay (6)", 100, "", ""))
    assert grade(CANVAS.format("Essay (6),ps1 (7)", "100,100", ",", ","))[0]["upload.csv"][0][4:] == ["ps1 (7)"]


def test_without_a_course_an_override_stays_with_its_column(grade):
    roster, own = CANVAS.format("A (6),B (7)", "100,100", ",", ","), {"course": None, "assignment": None, "labs": [LAB]}
    text = FULL.replace("ps1/task-1", LAB)
    assert grade(roster, text, column="A", **own)[0]["upload.csv"][2][-1] == "100"
    assert grade(roster, text, **own)[0]["upload.csv"][0][-1] == "A (6)"
    assert grade(roster, text, column="B", **own)[0]["upload.csv"][2:] == []
    files, said = grade(roster, text.replace("100", "55"), column="B", **own)
    assert files["upload.csv"][2:] == [] and f"Write A/{LAB} or B/{LAB}" in said


def test_a_bad_decision_is_refused_when_the_autograder_is_packed(assigned, tmp_path):
    for text, cause in ((FULL.replace("100", "700"), "700 points"), (FULL.replace("ps1/", ""), "which assignment")):
        (tmp_path / "d.yaml").write_text(text)
        options = ["--assignment=ps1", "--decisions=d.yaml"]
        assert cause in schedlab("autograder", assigned, *options, cwd=tmp_path, expect=2).stderr


@pytest.mark.slow
def test_laptops_names_and_a_later_download_with_one_journal(grade, own_home, tmp_path):
    def hand_in(name, *steps):
        (tmp_path / "in" / name).write_text(journal(*steps, student="ubuntu", assignment="ps1", lab="task-1"))

    hand_in("leeann_1_1_a.json", LABEL_STEP, SELECTOR_STEP)
    hand_in("raybob_2_2_a.json", LABEL_STEP)
    files, said = grade(roster := CANVAS.format("ps1 (7)", 100, "", ""), "")
    assert files["upload.csv"][2:] == [] and "--any-id" in said
    assert [row[-1] for row in grade(roster, "", takes_any_id=True)[0]["upload.csv"][2:]] == ["100", "30"]

    (tmp_path / "in/leeann_1_1_a.json").unlink()
    (tmp_path / "in/raybob_2_2_a.json").rename(tmp_path / "in/leeann_1_3_a.json")
    with pytest.raises(SchedlabError, match="The few journals here are for ps1"):
        grade(roster := CANVAS.format("ps1 (7)", 100, "100", "30"), "", assignment=None)
    files, said = grade(roster, "", takes_any_id=True)
    assert files["upload.csv"][2:] == [] and "ann has 100, and this work earns 30" in said


def handed_in(*students):
    return [(str(number), thing) for number, things in enumerate(students) for thing in things]


def test_a_download_is_of_the_assignment_that_most_students_handed_in():
    assert assignment_of_most(handed_in("b", "b", "aaaaa")) == assignment_of_most(handed_in("b", "ab")) == "b"
    for unclear in (handed_in("a", "b"), handed_in("ab", "ab")):
        with pytest.raises(SchedlabError, match="Name one with --assignment"):
            assignment_of_most(unclear)


@pytest.mark.parametrize(
    ("students", "named", "due"),
    [
        (["a", "a", "x"], "", "a"),
        (["ab", "ab", "a", "ax"], "", ""),
        (["ab", "ab", "ab", "ax"], "", "ab"),
        (["ab", "ab", "a", "ax"], "b", "ab"),
        (["a", "b"], "", ""),
    ],
)
def test_without_a_course_one_stray_journal_adds_no_lab(students, named, due):
    assert labs_of_most(handed_in(*students), named) == list(due)
