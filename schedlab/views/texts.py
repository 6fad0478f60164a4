"""What the notebook, the panel and the command line all say."""

from typing import TYPE_CHECKING

from .text import Text, code

if TYPE_CHECKING:
    from schedlab_grader import Goal

    from ..session.session import Session


def brief(session: "Session", notice: str, title: str = "") -> Text:
    """Build the brief from the goals and guards, so that nothing unstated is graded."""
    scenario, work_dir = session.scenario, session.work_dir
    parts = [f"### {title or scenario.title}", scenario.story.strip(), *filter(None, [session.differences])]
    if scenario.goals:
        parts += _goals(scenario.goals, with_points=session.gives_feedback)
    if scenario.guards:
        parts += ["**Rules.** Breaking one scores 0.", "\n".join(f"- {guard.title}" for guard in scenario.guards)]
    if scenario.files:
        parts.append(f"Your files to edit are in {code(work_dir.files_folder)}: {', '.join(map(code, scenario.files))}")
    for node, folder in work_dir.manifest_folders(scenario).items():
        parts.append(f"The folder of static pods on {code(node)} is also on your computer, as {code(folder)}")
    if student := session.spec.work_id.student:
        parts.append(f"This is the variant of student {code(student)}.")
    parts += session.hooks.notes_for_brief(session.home)
    if notice:
        parts.append(f"*{notice}*")
    return Text("\n\n".join(parts))


def _goals(goals: "list[Goal]", *, with_points: bool) -> list[str]:
    lines = [
        f"- {goal.title} ({goal.points} points)" if with_points and not goal.alert else f"- {goal.title}"
        for goal in goals
    ]
    if not (shared := sum(goal.points for goal in goals if goal.alert)):
        return ["**Goals**", "\n".join(lines)]
    sharing = f"The services that have an alert share {shared} points. " if with_points else ""
    return [f"**Goals.** {sharing}Breaking a healthy service scores 0.", "\n".join(lines)]


def hints(shown: list[str], session: "Session", *, newest_first: bool = False) -> Text:
    if not (total := len(session.scenario.hints)):
        return Text("This lab comes without hints.")
    numbered = [f"**Hint {number} of {total}.** {hint.strip()}" for number, hint in enumerate(shown, 1)]
    return Text("\n\n".join(reversed(numbered) if newest_first else numbered))


def node_failed(node: str) -> Text:
    return Text(
        f"`{node}` is down and NotReady. Unless they tolerate that longer, its pods are evicted in about 5 s; "
        "in production, in 5 minutes."
    )


def node_restored(node: str) -> Text:
    return Text(f"`{node}` is up and Ready.")
