"""How well each cause is remembered now, by the FSRS model of memory."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from fsrs import Card, Rating, Scheduler

from ..drills.faults import FAULTS
from ..drills.topics import TOPICS
from ..home import Home
from ..scenario.catalog import Entry, list_labs
from ..session.progress import LabProgress, read_progress
from ..views.lab_list import LabList
from ..views.practice import ExamResult, Practice, TopicMastery
from .reviews import Outcome, Review, finished_exams, reviews_of

# Steps of minutes are for flash cards. A drill takes longer than those.
_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
# Each outcome's rating, and how much of a cause it shows to be mastered.
_MEANINGS = {
    Outcome.MISSED: (Rating.Again, 0),
    Outcome.HELPED: (Rating.Hard, 0.5),
    Outcome.TAUGHT: (Rating.Hard, 0.5),
    Outcome.FOUND: (Rating.Good, 1),
}


@dataclass(frozen=True)
class Memory:
    outcome: Outcome  # the latest
    recall: float  # the chance that it is still remembered
    is_due: bool

    @property
    def mastery(self) -> float:
        return _MEANINGS[self.outcome][1] * self.recall


def memories_of(reviews: Iterable[Review], now: float) -> dict[str, Memory]:
    cards: dict[str, tuple[Card, Outcome]] = {}
    for seconds, cause, outcome in reviews:
        card, when = cards[cause][0] if cause in cards else Card(card_id=0), min(max(seconds, 0), now)
        card, _ = _SCHEDULER.review_card(card, _MEANINGS[outcome][0], datetime.fromtimestamp(when, UTC))
        # A lab names its cause, so a pass there cannot show that the learner no longer finds it.
        was_found = cause in cards and cards[cause][1] is Outcome.FOUND
        cards[cause] = card, Outcome.FOUND if was_found and outcome is Outcome.TAUGHT else outcome
    today = datetime.fromtimestamp(now, UTC)
    return {
        cause: Memory(
            outcome,
            _SCHEDULER.get_card_retrievability(card, today),
            outcome in (Outcome.MISSED, Outcome.HELPED) or card.due <= today,
        )
        for cause, (card, outcome) in cards.items()
    }


def studied_topics(labs: Sequence[Entry], progress: Mapping[str, LabProgress], causes: Iterable[str]) -> set[str]:
    done = {name for name, entry in progress.items() if entry.passed or entry.saw_solution}
    return ({lab.topics[0] for lab in labs if lab.name in done} | {FAULTS[c].topic for c in causes}) & TOPICS.keys()


def lab_list(home: Home) -> LabList:
    labs, progress, exams = list_labs(), read_progress(home), finished_exams(home)
    memories = memories_of(reviews_of(home, progress, exams), time.time())
    studied, topics = studied_topics(labs, progress, memories), []
    for topic in TOPICS:
        causes = [fault.name for fault in FAULTS.values() if fault.topic == topic]
        met = [memories[cause] for cause in causes if cause in memories]
        percent = round(100 * sum(memory.mastery for memory in met) / len(causes))
        topics.append(TopicMastery(topic, percent, sum(memory.is_due for memory in met), topic in studied))
    results = [ExamResult(exam.began, exam.percent(), exam.passed, exam.is_decided) for exam in exams]
    return LabList(labs, progress, Practice(topics, results))
