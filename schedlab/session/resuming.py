"""What a learner is told after their journal was replayed for them."""

from schedlab_clusters.errors import ClusterUnavailable
from schedlab_clusters.journal.safety import is_a_rule
from schedlab_clusters.journal.steps import Write
from schedlab_clusters.parts.inside.steps import ContainerWork

from ..runner.grading import difference
from ..runner.journal import Journal
from ..runner.run import Run

_MOST_NAMED = 5


def resumed_notice(remarks: list[str]) -> str:
    done = "Resumed: your earlier work has been done again on a fresh cluster."
    return " ".join([done, *remarks, "Only a reset discards it."])


def remarks_on_resuming(run: Run, work: Journal, skipped: dict[int, str], *, is_older: bool) -> list[str]:
    remarks = []
    lost = [step for number, step in enumerate(work.steps) if step.do == "not-replayed" or number in skipped]
    if own := {step.subject if step.do == "not-replayed" else step.title for step in lost if step.by == "learner"}:
        remarks.append(f"Left out: {_listed(own)}.")
    if refused := [why for why in skipped.values() if is_a_rule(why)]:
        remarks.append(f"This journal was not recorded in this home, and {refused[0].rstrip('.')}.")
    if secrets := _without_values(work, run.scenario.graded_secrets):
        remarks.append(f"This copy of the journal lacks the values that you gave these Secrets: {_listed(secrets)}.")
    if any(isinstance(step, ContainerWork) and step.imported and step.has_empty_files for step in work.steps):
        remarks.append("This copy of the journal lacks the content of files that you wrote inside containers.")
    if not work.is_of(run.scenario):
        remarks.append("The lab has changed since, and the version that you worked on is not on this computer.")
    elif is_older:
        remarks.append("The lab has changed since. You keep the version that you began, until a reset.")
    # A score of 0 cannot have fallen, and a check takes time.
    if work.seen and (skipped or (work.seen.score and work.seen.is_settled)):
        try:
            remarks.append(difference(work.seen, run.settle_and_grade(work.files, run_learner_code=False)[0]))
        except ClusterUnavailable as error:
            remarks.append(f"It could not be compared with your last check. {error}")
    return list(filter(None, remarks))


def _listed(names: set[str]) -> str:
    more = " and more" if len(names) > _MOST_NAMED else ""
    return ", ".join(sorted(names)[:_MOST_NAMED]) + more


def _without_values(work: Journal, graded_secrets: list[str]) -> set[str]:
    """The Secrets whose values were last written by a step from a copy that leaves them out."""
    names = set()
    for step in work.steps:
        if isinstance(step, Write) and step.resource == "secrets" and (step.do == "delete" or step.content.get("data")):
            name = f"{step.namespace}/{step.name}"
            if step.imported and step.do != "delete" and name not in graded_secrets:
                names.add(name)
            else:
                names.discard(name)
    return names
