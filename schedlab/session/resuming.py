"""What a learner is told after their journal was replayed for them."""

from schedlab_clusters.errors import ClusterUnavailable

from ..runner.grading import difference
from ..runner.journal import Journal
from ..runner.run import Run

_MOST_NAMED = 5


def resumed_notice(run: Run, work: Journal, skipped: dict[int, str], *, is_older: bool) -> str:
    lost = [step for number, step in enumerate(work.steps) if step.do == "not-replayed" or number in skipped]
    own = sorted({step.subject if step.do == "not-replayed" else step.title for step in lost if step.by == "learner"})
    parts = ["Resumed: your earlier work has been done again on a fresh cluster."]
    if own:
        more = " and more" if len(own) > _MOST_NAMED else ""
        parts.append(f"Left out: {', '.join(own[:_MOST_NAMED])}{more}.")
    if not work.is_of(run.scenario):
        parts.append("The lab has changed since, and the version that you worked on is not on this computer.")
    elif is_older:
        parts.append("The lab has changed since. You keep the version that you began, until a reset.")
    if skipped and work.seen:
        try:
            parts.append(difference(work.seen, run.settle_and_grade(work.files, run_learner_code=False)[0]))
        except ClusterUnavailable as error:
            parts.append(f"It could not be compared with your last check. {error}")
    return " ".join(filter(None, [*parts, "Only a reset discards it."]))
