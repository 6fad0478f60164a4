"""An exam of generated incidents and tasks, so that two sittings share no answer."""

from collections.abc import Iterator
from functools import partial
from itertools import count, cycle, islice

from ..drills.chance import Chance
from ..drills.company.intents import Company
from ..drills.folder import Files
from ..drills.generator import generate
from ..drills.origin import Origin
from ..drills.recipe import Recipe
from ..drills.store import kept_or_made, with_origin
from ..drills.tasks import TASKS
from ..drills.tasks.base import TaskKind
from ..drills.tasks.writing import task_files
from ..drills.topics import NODE_GROUPS, TOPICS
from ..home import Home
from .state import Task

_TASK_WEIGHT = 4
_INCIDENT_WEIGHTS = {1: 6, 2: 8}
_LEVELS = (1, 1, 1, 2)


def draw_fresh(home: Home, size: int, seed: int, *, real_nodes: bool = False) -> list[Task]:
    """Half are incidents, whose topics take turns. Node groups are not CKA material."""
    chance = Chance(seed, "exam")
    topics = cycle(chance.shuffled(topic for topic in TOPICS if topic != NODE_GROUPS))
    incidents = islice(zip(topics, cycle(_LEVELS), strict=False), size // 2)
    items = [
        (topic, _INCIDENT_WEIGHTS[level], partial(_incident, topic, level, real_nodes)) for topic, level in incidents
    ]
    items += [(kind.topic, _TASK_WEIGHT, partial(_task, kind)) for kind in chance.shuffled(TASKS)[: size - len(items)]]
    tasks = []
    for number, (topic, weight, make) in enumerate(chance.shuffled(items), 1):
        place = f"exam-{seed}-{number}-of-{size}"
        name = f"{place}-real" if real_nodes else place
        folder = kept_or_made(home, name, partial(make, _seeds(Chance(place))))
        tasks.append(Task(name, str(folder), topic, 0, weight))
    return tasks


def _seeds(chance: Chance) -> Iterator[int]:
    return (chance.between(0, 2**40) for _ in count())


def _incident(topic: str, level: int, real_nodes: bool, seeds: Iterator[int]) -> tuple[Files, Origin]:
    def suits(company: Company) -> bool:
        return not any(pool.group for pool in company.pools) and not (real_nodes and company.needs_simulator)

    drills = ((recipe, generate(recipe)) for recipe in (Recipe(seed, level, topic) for seed in seeds))
    return with_origin(*next(pair for pair in drills if suits(pair[1].company)))


def _task(kind: TaskKind, seeds: Iterator[int]) -> tuple[Files, Origin]:
    seed = next(seeds)
    return task_files(kind, seed), Origin(seed, 0, kind.topic, lab=kind.lab)
