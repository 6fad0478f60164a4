"""Chooses the drill that a learner needs. It does so by choosing a seed, so that any drill can be repeated."""

import random
import time
from collections.abc import Mapping

from schedlab_clusters.backends import backend_named

from ..drills.faults import FAULTS
from ..drills.origin import Origin
from ..drills.recipe import LEVELS, Recipe
from ..drills.topics import CHOOSING_NODES, PLACEMENT, topic_named
from ..home import Home
from ..scenario.catalog import list_labs
from ..session.progress import LabProgress, read_progress
from ..session.spec import chosen_cluster
from .mastery import Memory, memories_of, studied_topics
from .reviews import Outcome, finished_exams, reviews_of

_FIRST_TOPICS = {PLACEMENT, CHOOSING_NODES}
# The rest of the drills bring a cause that is new, so that a learner cannot tell what is coming.
_DUE_SHARE = 0.75
_URGENCY = {Outcome.MISSED: 8, Outcome.HELPED: 4}
_PASSES_TO_RISE, _MISSES_TO_FALL = 3, 2
_MOST_SEEDS_TRIED = 5000


def choose_recipe(
    home: Home,
    topic: str | None,
    level: int | None,
    seed: int | None,
    chance: random.Random,
    cluster: str | None = None,
) -> Recipe:
    """Without a seed, it is one that the cluster can run."""
    topic = "" if topic is None else topic_named(topic)
    if seed is not None:
        return Recipe.of_seed(seed, level, topic)
    progress = read_progress(home)
    memories = memories_of(reviews_of(home, progress, finished_exams(home)), time.time())
    topics = {topic} if topic else studied_topics(list_labs(), progress, memories) or _FIRST_TOPICS
    level = next_level(home, progress) if level is None else level
    is_simulated = backend_named(chosen_cluster(cluster)).simulates_machines
    causes = [f.name for f in FAULTS.values() if f.topic in topics and (is_simulated or not f.needs_simulator)]
    cause, second_best = needed_cause(memories, causes, chance), []
    for _ in range(_MOST_SEEDS_TRIED):
        recipe = Recipe(chance.randrange(10**7), level, topic)
        first, *others = recipe.faults()
        if first.name == cause and recipe.name not in progress:
            if unstudied := sum(fault.topic not in topics for fault in others):
                second_best.append((unstudied, recipe))
            elif is_simulated or _runs_on_real_nodes(recipe):
                return recipe
    ranked = (recipe for _, recipe in sorted(second_best, key=lambda each: each[0]))
    return next(recipe for recipe in ranked if is_simulated or _runs_on_real_nodes(recipe))


def _runs_on_real_nodes(recipe: Recipe) -> bool:
    # It is slow to import.
    from ..drills.generator import generate

    return not any(fault.needs_simulator for fault in recipe.faults()) and not generate(recipe).company.needs_simulator


def needed_cause(memories: Mapping[str, Memory], causes: list[str], chance: random.Random) -> str:
    due = {cause: memories[cause] for cause in causes if cause in memories and memories[cause].is_due}
    never_found = [c for c in causes if c not in due and (c not in memories or memories[c].outcome is Outcome.TAUGHT)]
    if due and (not never_found or chance.random() < _DUE_SHARE):
        return chance.choices(list(due), [_URGENCY.get(each.outcome, 2 - each.recall) for each in due.values()])[0]
    if never_found:
        return chance.choice(never_found)
    return min(chance.sample(causes, len(causes)), key=lambda cause: memories[cause].recall)


def drills_of(home: Home, progress: Mapping[str, LabProgress]) -> list[tuple[Recipe, LabProgress]]:
    """In the order in which they were first started."""
    origins = ((name, Origin.of(home.drills / name), entry) for name, entry in progress.items())
    made = ((name, Recipe(o.seed, o.level, o.topic), entry) for name, o, entry in origins if o and o.level)
    return [(recipe, entry) for name, recipe, entry in made if name == recipe.name]


def next_level(home: Home, progress: Mapping[str, LabProgress]) -> int:
    level, passes, misses = LEVELS[0], 0, 0
    for recipe, entry in drills_of(home, progress):
        is_solved = entry.passed and not entry.solution_before_pass
        passes = passes + (recipe.level >= level) if is_solved and not entry.hint_before_pass else 0
        misses = 0 if is_solved else misses + (recipe.level <= level)
        if step := (passes == _PASSES_TO_RISE) - (misses == _MISSES_TO_FALL):
            level, passes, misses = min(max(level + step, LEVELS[0]), LEVELS[-1]), 0, 0
    return level


def latest_drill(home: Home, topic: str | None = None, level: int | None = None) -> tuple[Recipe, LabProgress] | None:
    """The one that was worked on last, of those with this topic and level."""
    matching = [
        (recipe, entry)
        for recipe, entry in drills_of(home, read_progress(home))
        if level in (None, recipe.level) and (topic is None or topic_named(topic) == recipe.topic)
    ]
    return max(reversed(matching), key=lambda drill: drill[1].last_seen, default=None)


def unfinished_drill(home: Home, topic: str | None, level: int | None) -> Recipe | None:
    """Only a pass finishes a drill: a learner who has read the solution has still to try it."""
    latest = latest_drill(home, topic, level)
    return latest[0] if latest and not latest[1].passed else None
