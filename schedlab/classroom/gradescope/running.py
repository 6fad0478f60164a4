"""What the autograder does with one upload, on Gradescope's machine."""

import json
import shutil
import tempfile
from pathlib import Path

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.files import write_file

from ..grading.batch import grade_batch
from ..grading.decisions import Decisions, read_decisions
from ..grading.gradescope_results import has_a_score, results_of
from ..grading.request import Request
from ..students.roster import read_roster
from .packing import DECISIONS, ROSTER


def grade_upload(root: Path, assignment: str) -> None:
    """`root` has Gradescope's folders. While anything is open, it raises and writes no results.

    Gradescope then reports that the autograder failed, and shows the instructor what was printed.
    """
    source, results = root / "source", root / "results/results.json"
    results.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory(prefix="schedlab-") as scratch:
        handed_in = Path(scratch, "in")
        shutil.copytree(root / "submission", handed_in / "submission", symlinks=True)
        shutil.copy(root / "submission_metadata.json", handed_in)
        request = Request(
            [handed_in],
            Path(scratch, "out"),
            course=source / "course",
            assignment=assignment,
            roster=read_roster(source / ROSTER) if (source / ROSTER).exists() else None,
            decisions=read_decisions(source / DECISIONS) if (source / DECISIONS).exists() else Decisions(),
            runs_code=True,
            takes_any_id=True,
        )
        totals = [total for total in grade_batch(request).totals if any(row.source for row in total.rows)]
    if len(totals) != 1:
        raise SchedlabError("No score is given, since the upload is empty or its student is not known.")
    [total] = totals
    if not has_a_score(total):
        matters = "\n".join(matter for grade in total.grades for matter in grade.open_matters)
        raise SchedlabError(
            f"No score is given for {total.student}:\n{matters}\n"
            "Run the autograder again, or pack it again with an alias, a review or an override in --decisions."
        )
    write_file(results, json.dumps(results_of(total, is_final=True), indent=1), mode=0o644)
