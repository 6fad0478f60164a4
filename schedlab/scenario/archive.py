"""Keeps each revision of a lab that someone worked on, so that an edit or an upgrade never changes it under them."""

import re
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from .folder import SCENARIO_FILE
from .loading import Scenario, load_scenario
from .revision import PATTERN, Revision


@dataclass(frozen=True)
class Archive:
    folder: Path  # holds LAB/REVISION/LAB/, since a lab is named after its folder

    def keep(self, scenario: Scenario, *, renew: bool = False) -> None:
        """With `renew`, a copy of the same revision is replaced, as its hidden checks may have changed."""
        target = self.folder / scenario.name / str(scenario.revision)
        # A scenario that was put together from the archive is in it already.
        if (target.exists() and not renew) or load_scenario(scenario.folder).revision != scenario.revision:
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as draft:
            copy = Path(draft, "revision", scenario.name)
            fixes = [f"fixes/{fix.name}" for fix in scenario.folder.glob("fixes/[!.]*") if fix.is_file()]
            for name in (SCENARIO_FILE, *scenario.sources, *fixes):
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(scenario.folder / name, copy / name)
            # Files lose their times when a course is copied, so the order is written down.
            (copy.parent / "number").write_text(f"{1 + max(map(_number, self._copies(scenario).values()), default=0)}")
            shutil.rmtree(target, ignore_errors=True)
            copy.parent.rename(target)

    def _copies(self, current: Scenario) -> dict[Revision, Path]:
        paths = (self.folder / current.name).glob(f"*/{current.name}")
        found = [path for path in paths if re.match(PATTERN, path.parent.name)]
        return {Revision.parse(path.parent.name): path for path in sorted(found, key=_number, reverse=True)}

    def revisions(self, current: Scenario) -> dict[Revision, Path]:
        """The current one, and then the newest first."""
        older = {revision: path for revision, path in self._copies(current).items() if revision != current.revision}
        return {current.revision: current.folder} | older

    def has_other_staging(self, current: Scenario) -> bool:
        return any(revision.staging != current.revision.staging for revision in self._copies(current))

    def staged_as(self, current: Scenario, wanted: Revision, seed: int) -> Scenario | None:
        """The newest version of the lab that stages what the wanted revision staged, in the variant that it had."""
        if current.revision.stages_like(wanted):
            return current
        revisions = self.revisions(current).items()
        table = next((folder for revision, folder in revisions if revision.stages_like(wanted)), None)
        lab = next((folder for revision, folder in revisions if revision.staging == wanted.staging), None)
        if not table or not lab:
            return None
        scenario = load_scenario(lab, variant=load_scenario(table, seed).variant)
        return replace(scenario, revision=scenario.revision._replace(variants=wanted.variants))

    def with_goals_of(self, current: Scenario, staged: Scenario, goals: str) -> Scenario | None:
        """The staged scenario, with the goals and guards that have this digest."""
        if staged.revision.goals == goals:
            return staged
        folder = next((path for revision, path in self.revisions(current).items() if revision.goals == goals), None)
        if not folder:
            return None
        other = load_scenario(folder, variant=staged.variant)
        return replace(staged, goals=other.goals, guards=other.guards, revision=staged.revision._replace(goals=goals))


def _number(copy: Path) -> int:
    return int((copy.parent / "number").read_text())
