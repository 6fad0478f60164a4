"""What one session showed, and the verdict on it."""

from dataclasses import dataclass, field

AGREES, FLAGGED = "agrees", "flagged"


@dataclass
class Resume:
    after: str  # a stop, or a visit
    notice: str
    live: int | None
    resumed: int | None
    lost: list[str]

    @property
    def is_flagged(self):
        """Whether the learner was told that their score is not what it was."""
        return "the replay gives" in self.notice

    @property
    def summary(self):
        return f"a {self.after}" if self.live is None else f"{self.live}, after a {self.after} {self.resumed}"


@dataclass
class Outcome:
    seed: int
    type: str
    is_paused: bool
    lab: str = ""
    resumes: list[Resume] = field(default_factory=list)
    seen: int | None = None  # the learner's last score on the work that was graded
    graded: int | None = None
    flag: str = ""
    leaked: int = 0  # how many values of Secrets were handed in
    error: str = ""
    log: list[str] = field(default_factory=list)
    journals: dict[str, bytes] = field(default_factory=dict, repr=False)  # by a name for the file

    @property
    def lost(self):
        return [line for resume in self.resumes for line in resume.lost]

    @property
    def faults(self):
        changed = [resume for resume in self.resumes if resume.resumed != resume.live]
        found = {
            "ERROR": self.error,
            "LOST": self.lost,
            "LEAKED": self.leaked,
            "SILENTLY RESUMED WRONG": any(not (resume.is_flagged or self.flags_resumes) for resume in changed),
            "SILENTLY GRADED WRONG": self.graded not in (None, self.seen) and not self.flag,
        }
        return [fault for fault, is_found in found.items() if is_found]

    @property
    def flags_resumes(self):
        """An exam shows no score until its end, so its flag is in its result."""
        return self.type == "exam" and bool(self.flag)

    @property
    def verdicts(self):
        is_flagged = self.flag or any(resume.is_flagged for resume in self.resumes)
        return [*self.faults, *([FLAGGED] if is_flagged else [])] or [AGREES]

    @property
    def line(self):
        scores = [resume.summary for resume in self.resumes]
        if self.graded is not None:
            scores.append(f"graded {self.graded}")
        summary = f"{self.seed} {self.type} {self.lab}: {', '.join(self.verdicts)}: {', '.join(scores)}"
        lost = f"{len(self.lost)} lost, first: {self.lost[0]}" if self.lost else ""
        remark = self.error.strip().rpartition("\n")[2] or lost or self.flag
        return f"{summary}. {remark[:240]}".strip()

    @property
    def account(self):
        lost = [f"LOST {line}" for line in self.lost]
        return "\n".join([self.line, *lost, *filter(None, [self.flag, self.error]), "", *self.log, ""])
