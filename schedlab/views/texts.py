"""What the notebook, the panel and the command line all say."""

from ..session.session import Session
from ..workshop.membership import SHARED, membership_of
from .text import Text, code


def brief(session: Session, notice: str, title: str = "") -> Text:
    """Made from the goals and guards, so that nothing unstated is graded."""
    if session.is_graded:
        scenario = session.scenario
        goals = "\n".join(f"- {goal.title} ({goal.points} points)" for goal in scenario.goals)
        guards = "\n".join(f"- {guard.title}" for guard in scenario.guards)
        parts = [f"### {title or scenario.title}", scenario.story.strip(), "**Goals**", goals]
        parts += ["**Rules.** Breaking one scores 0.", guards] if guards else []
        if scenario.files:
            parts.append(
                f"Yours to edit, in {code(session.work_dir.files_folder)}: {', '.join(map(code, scenario.files))}"
            )
        for node, folder in session.work_dir.manifest_folders(scenario).items():
            parts.append(f"The manifest folder of the kubelet on {code(node)} is {code(folder)}")
        if session.spec.student:
            parts.append(f"This is the variant of student {code(session.spec.student)}.")
    else:
        nodes, zones = session.spec.nodes, session.spec.zones
        shape = f"{nodes} worker{'s' * (nodes > 1)}" + (f" in {zones} zone{'s' * (zones > 1)}" if zones else "")
        parts = ["### Playground", f"A control plane and {shape}. Nothing is graded."]
    if membership := membership_of(session.home):
        parts.append(f"The instructor's board at {code(membership.board)} gets {SHARED}. `schedlab leave` ends that.")
    return Text("\n\n".join([*parts, *([f"*{notice}*"] if notice else [])]))


def next_hint(session: Session) -> Text:
    shown, total = session.next_hints(), len(session.scenario.hints)
    if not total:
        return Text("This lab comes without hints.")
    return Text("\n\n".join(f"**Hint {number} of {total}.** {hint.strip()}" for number, hint in enumerate(shown, 1)))


def was_reset(session: Session) -> Text:
    return Text(f"`{session.spec.shown_name}` is back at its start.")


def fail_node(session: Session, node: str) -> Text:
    session.require_current()
    session.cluster.fail_node(node)
    return Text(
        f"`{node}` is down and NotReady. Unless they tolerate that longer, its pods are evicted in about 5 s; "
        "in production, in 5 minutes."
    )


def restore_node(session: Session, node: str) -> Text:
    session.require_current()
    session.cluster.restore_node(node)
    return Text(f"`{node}` is up and Ready.")
