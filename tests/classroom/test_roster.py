import pytest

from schedlab import SchedlabError
from schedlab.classroom.students.class_list import ClassList, named_in
from schedlab.classroom.students.roster import Student, read_roster

CLASS = [Student("ann", "Ann Lee"), Student("ann.lee2", "Ann-Marie Lee"), Student("zng", "Zoë Ng")]


def roster(tmp_path, data, id_column=None):
    (tmp_path / "roster.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_roster(tmp_path / "roster.csv", id_column).students


@pytest.mark.parametrize(
    "text",
    [
        "id,first_name,last_name\nzng,Zoë,Ng\n",
        "\ufeff\r\nUsername ; Full Name\r\n;\r\n zng ; Zoë  Ng \r\n\r\n",
        "sep=;\nKubernetes, autumn term\n\nid;name\nzng;Zoë Ng",
        "Student\tID\tSIS Login ID\nZoë Ng\t17\tzng",
        'name, id,,\n"Zoë Ng", zng,,\nZoë Ng,ZNG\n',
        "Kubernetes, autumn term\nid,name\nzng,Zoë Ng\nid,name\n",
        "First Name,Last Name,SID,Email,Role\nZoë,Ng,zng,z@uni.example,Student\nTom,Tutor,,t@uni.example,TA\n",
        "LastName;FirstName;ID;SIS Login ID;Lab (7)\n;;;;Manual Posting\n  Points Possible;;;;10,00\n"
        "Ng;Zoë;1;zng;\nStudent;Test;2;5f1c;\n",
        '"Last Name"\t"First Name"\t"Username"\t"Last Access"\n"Ng"\t"Zoë"\t"zng"\t""\n'
        '"Tutor_PreviewUser"\t"Tom"\t"tom_previewuser"\t""\n'.encode("utf-16"),
        "First name,Last name,ID number,Email address,Last downloaded from this course\nZoë,Ng,zng,z@uni.example,1\n",
        "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#7,#zng,Ng,Zoë,#\n#8,#demo,Student,Demo,#\n",
        '"identifier","github_username","github_id","name"\n"zng","inky","5001","Zoë Ng"\n',
        "Last Name,First Name,Username,Lab 1\nDate,,,20 Nov\nPoints,,,100\nClass average,,,80%\nNg,Zoë,zng,\n",
        "UID,UIN,Name,Role,Lab 1\n,,,,100\nzng,17,Zoë Ng,Student,\ntom,18,Tom Tutor,Staff,\n",
        "There are 1 students in the database:\nzng (Ng, Zoë) -- None, None\n",
    ],
)
def test_a_roster_is_read_as_people_save_it(tmp_path, text):
    assert roster(tmp_path, text) == [Student("zng", "Zoë Ng")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("id,name\nzng,Zoë Ng\n".encode("cp1252"), "not UTF-8"),
        ("zng,Zoë Ng\n", "no id column"),
        ("", "no id column"),
        ("Vorname,Kennung,Rolle\nZoë,zng,Student\nAnn,ann,Tutor\n", "no id column"),
        ("Zoë,zng,Student\nAnn,ann,Student\n", "no id column"),
        ("Zoë,z@uni.example,Student\n", "no id column"),
        ("id,name,ID\nzng,Zoë Ng,7\n", "two columns called id"),
        ("id,name\nzng,Ng, Zoë\n", "line 2: it has more cells"),
        ("id,name\n,Zoë Ng\n", "line 2: the id is missing"),
        ("id,name\nzng,Zoë Ng\nZNG,Zed Ng\n", "line 3: the id ZNG is already"),
        ('id,name\nzng,"Zoë', "line 2: unexpected end"),
    ],
)
def test_an_ambiguous_roster_is_refused_with_its_cause(tmp_path, data, cause):
    with pytest.raises(SchedlabError, match=cause):
        roster(tmp_path, data)


@pytest.mark.parametrize(
    ("path", "student"),
    [
        ("ngzoe_123_456_work.json", "zng"),
        ("ZOE\u0308 NG_77_assignsubmission_file_/work.json", "zng"),
        ("Week 3_ann.lee2_attempt_2026_work.json", "ann.lee2"),
        ("ann/work.json", "ann"),
        ("joanna/work.json", None),
        ("ann-and-zng.json", None),
    ],
)
def test_a_path_names_at_most_one_student(path, student):
    assert getattr(named_in(path, CLASS), "id", None) == student


def test_the_id_column_can_be_named(tmp_path):
    text = "Name;Kennung;ID;Rolle\nZoë Ng;zng;7;Student\n"
    assert roster(tmp_path, text, " kennung") == [Student("zng", "Zoë Ng")]
    assert roster(tmp_path, text) == [Student("7", "Zoë Ng")]
    with pytest.raises(SchedlabError, match="Did you mean Kennung"):
        roster(tmp_path, text, "Kenung")


@pytest.mark.parametrize(
    ("typed", "student"),
    [
        ("ANN", "ann"),
        ("a.lee@uni.example", "ann"),
        ("a.lee", "ann"),
        ("jupyter-ann", "ann"),
        ("bob", "bob"),
        ("7", None),
        ("ann@elsewhere.example", None),
        ("old-name", "bob"),
    ],
)
def test_a_student_is_known_by_each_id_that_is_only_theirs(typed, student):
    students = [Student("ann", "", ("a.lee@uni.example", "7", "bob")), Student("bob", "", ("7",))]
    assert getattr(ClassList(students, {"Old-Name": "bob"}).with_id(typed), "id", None) == student


def test_a_student_whose_name_is_a_label_is_a_student(tmp_path):
    assert [each.id for each in roster(tmp_path, "id,last name\nkd,Date\ntotal,\n")] == ["kd", "total"]


def test_an_id_that_a_stranger_typed_takes_none_from_a_student():
    people = ClassList([Student("7", "", ("ann@uni.example",))], {})
    people.find_or_add(["ann@elsewhere.example"])
    assert people.with_id("ann").id == "7"
