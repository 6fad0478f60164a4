"""From a cluster's objects to a lab's folder, and what its author still has to do."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from schedlab_clusters.kube.index import Key
from schedlab_grader.wording import counted

from ...explain import explain
from ...explain.explanation import some_of
from ...explain.printable import printable
from ...runner.scratch import scratch_home
from ...twin.importing import import_cluster
from ...twin.source import Source
from ..new import next_commands, require_free
from .changes import additions, script_for, touched
from .draft import Draft, Fix, guards_for
from .proving import Prover
from .renaming import Renamer
from .smallest_case import Shrinker, case_of, choose_subject, gradable, is_stuck, written


def draft_from(
    source: Source, workload: str | None, fixed: Source | None, *, keep_names: bool
) -> tuple[Draft, list[Fix], list[str]]:
    """Returns the draft, the fixes to try, and what to tell the author."""
    before = gradable(import_cluster(source).objects)
    after = gradable(import_cluster(fixed).objects) if fixed else []
    subject, others = choose_subject(before, workload)
    objects = Shrinker(before, subject, touched(before, after, subject) if fixed else ()).run()
    created = additions(before, after, subject) if fixed else []
    lines = [printable(f"It is about {written(subject)}.")]
    if others:
        names = some_of(list(map(written, others)))
        lines.append(printable(f"These have trouble too, and --workload chooses one: {names}"))
    kept = set(map(Key.of, objects))
    before, after = ([obj for obj in each if Key.of(obj) in kept] for each in (before, after))
    if keep_names:
        lines.append("Names, labels and images are as they were. Read the files before you share them.")
    else:
        renamer = Renamer()
        objects, created, before, after = map(renamer.objects, (objects, created, before, after))
        subject = Key(subject.kind, renamer.text(subject.namespace), renamer.text(subject.name))
        words = ", ".join(sorted(filter(None, renamer.kept), key=str.lower))
        lines.append(
            f"It is now called {written(subject)}. Besides sizes, counts and ports, this text remains: {words}"
        )
    explanation = explain(objects, f"{subject.kind}/{subject.name}", subject.namespace)
    fixes = [Fix(found.title, f"{found.command}\n") for found in explanation.suggestions]
    # Deleting a neighbour seats any pod, and is no repair of this one.
    fixes = [fix for fix in fixes if not fix.title.startswith("Delete pod ")] or fixes
    if fixed:
        if script := script_for(before, after, objects, created, subject):
            fixes.insert(0, Fix("Do what was done in the real cluster.", script))
        else:
            lines.append("Nothing that the lab has differs in the repaired cluster, so that gives no fix.")
    draft = Draft(objects, subject, case_of(objects, subject), explanation, guards_for(objects, subject))
    return draft, fixes if is_stuck(draft.case) else [], lines


def make_lab(folder: Path, source: Source, workload: str | None, fixed: Source | None, *, keep_names: bool) -> str:
    require_free(folder := folder.expanduser())
    draft, fixes, lines = draft_from(source, workload, fixed, keep_names=keep_names)
    # The folder appears only once the lab has staged.
    with tempfile.TemporaryDirectory(prefix="schedlab-") as scratch, scratch_home() as home:
        failed = Prover(home, Path(scratch, folder.name), draft).run(fixes)
        draft.write(Path(scratch, folder.name))
        shutil.copytree(Path(scratch, folder.name), folder)
    nodes, pods = (sum(obj["kind"] == kind for obj in draft.objects) for kind in ("Node", "Pod"))
    wrote = (
        f"Wrote {folder}: {counted(nodes, 'node')} and {counted(pods, 'pod')}, with {len(draft.fixes)} fixes and "
        f"{len(draft.non_fixes)} non-fixes that were tried."
    )
    lines += (f"Tried, and not enough: {title}" for title in failed)
    return "\n".join([wrote, *lines, *_still_to_do(draft), next_commands(folder)])


def _still_to_do(draft: Draft) -> Iterator[str]:
    if not is_stuck(draft.case):
        yield (
            "You must add the fault: scheduling and admission do not stop this workload, and a dump does not say why a "
            "program fails. Describe that under `images`, or write the goal that the workload misses. Then add fixes."
        )
    elif len(draft.fixes) < 2:
        advice = "" if draft.fixes else " Or give a dump from after the repair, with --fixed."
        yield (
            f"You must add {'a second fix' if draft.fixes else 'two fixes'} in fixes/, and drop any guard that a "
            f"real fix breaks.{advice}"
        )
    if len(draft.non_fixes) < 4:
        yield f"You must add {4 - len(draft.non_fixes)} more in non-fixes/."
    if draft.fair_play:
        yield (
            f"These shortcuts pass, and are listed under fair-play: {', '.join(draft.fair_play)}. Guard against any "
            "that is wrong."
        )
    yield "The story and the debrief are drafts. Rewrite them in scenario.yaml."
