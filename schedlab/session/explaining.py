"""Explains a pod of the running lab."""

from schedlab_clusters.parts.kubelet.commands import Usage

from ..explain import Explanation, explain
from .session import Session
from .spec import AssignmentSpec

_ALL_HINTS = 3


def explain_in_lab(session: Session, target: str, namespace: str | None, *, suggest: bool = True) -> Explanation:
    # A suggestion is as good as a lab's third hint, which an assignment may hold back.
    is_held_back = isinstance(session.spec, AssignmentSpec) and len(session.scenario.hints) < _ALL_HINTS
    suggest = suggest and session.gives_feedback and not is_held_back
    objects, usage = session.snapshot().objects, session.cluster.call(Usage.of_pods)
    explanation = explain(objects, target, namespace, scores=session.cluster.scores, suggest=suggest, usage=usage)
    session.note_explain()
    if explanation.suggestions and session.is_graded:
        session.count_hint()
    return explanation
