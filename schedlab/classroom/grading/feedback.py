"""What each student gets back: their grade, the verdicts, and the timeline from which a dispute can be settled."""

from collections.abc import Iterator

from .rows import Row
from .totals import Grade, Total


def total_line(grade: Grade) -> str:
    title = grade.assignment.title
    if grade.is_open:
        return f"{title}: there is no total, since your instructor has something left to mark or decide."
    if grade.points is None:
        return f"{title}: nothing was handed in."
    return f"{title}: {grade.points:g} of {grade.out_of:g} points."


def in_words(grade: Grade) -> list[str]:
    return [total_line(grade), *(parts_of(grade) if grade.points is not None else [])]


def parts_of(grade: Grade) -> Iterator[str]:
    for lab, points in grade.assignment.labs.items():
        row = grade.counted.get(lab)
        if row is None or row.score is None:
            yield f"{lab}: 0 of {points}, since it was not handed in."
        elif row.penalty and row.score:
            yield f"{lab}: {row.score:g} of {points}, less {min(row.penalty, row.score):g} since it was {row.late}."
        else:
            yield f"{lab}: {row.score:g} of {points}."
    for notebook, mark in grade.paper.marks.items():
        name = f"Written answer of {notebook}" if notebook in grade.assignment.labs else notebook
        yield f"{name}: {mark.score:g} of {grade.assignment.written[notebook]:g}. {mark.comment}".strip()


def standing(row: Row, total: Total) -> str:
    """When the work was handed in, and what it adds to the student's total."""
    parts = [f"Handed in {row.handed_in:%Y-%m-%d %H:%M %Z}."] if row.handed_in and row.status != "missing" else []
    if row.late:
        parts.append(f"It was {row.late}.")
    if row.penalty and row.score:
        parts.append(f"After a penalty of {row.penalty:g}, it earns {row.points:g} points.")
    if total.has_open(row):
        parts.append("Your instructor has yet to decide on it.")
    elif row.is_stray:
        parts.append("It is not part of this assignment.")
    elif not row.counts and row.lab:
        parts.append("Another of your journals counts for this lab.")
    return " ".join(parts)


def lines_about(row: Row, total: Total) -> Iterator[str]:
    yield from filter(None, [row.message, standing(row, total)])
    for check in row.checks:
        verdicts = ("BROKEN", "kept") if check["kind"] == "guard" else ("not done", "done")
        yield f"{verdicts[check['passed']] if check['graded'] else 'not graded'}: {check['title']}"
        if not check["passed"]:
            yield f"    {check['message']}"
    yield from row.all_notes
    if row.timeline:
        yield from ["", "Timeline", *row.timeline]


def as_plain_text(total: Total) -> str:
    sections = [f"Feedback for {total.name or total.student}", *("\n".join(in_words(g)) for g in total.grades)]
    for row in total.rows:
        cause = ["", "The cause", row.cause] if row.cause and not total.is_open else []
        sections.append("\n".join([row.title, *lines_about(row, total), *cause]))
    return "\n\n".join(sections) + "\n"
