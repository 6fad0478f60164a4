import pytest

from schedlab import SchedlabError
from schedlab.classroom.roster import Student, named_in, read_roster

CLASS = [Student("ann", "Ann Lee"), Student("ann.lee2", "Ann-Marie Lee"), Student("zng", "Zoë Ng")]


def roster(tmp_path, data):
    (tmp_path / "roster.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize(
    "text",
    [
        "id,first_name,last_name\nzng,Zoë,Ng\n",
        "\ufeff\r\nUsername ; Full Name\r\n;\r\n zng ; Zoë  Ng \r\n\r\n",
        "sep=;\nKubernetes, autumn term\n\nid;name\nzng;Zoë Ng",
        "Student\tID\tSIS Login ID\nZoë Ng\t17\tzng",
        'name, id,,\n"Zoë Ng", zng,,\nZoë Ng,ZNG\n',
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
