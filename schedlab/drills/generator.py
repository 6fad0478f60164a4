"""From a seed to a proved drill."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice

from schedlab_clusters.errors import SchedlabError

from .chance import Chance
from .company.drawing import draw_company
from .company.intents import Company, Service
from .company.manifests import healthy_setup
from .faults.base import Fault
from .injection import Injection
from .model import Unprovable
from .proof import Proof, Prover
from .recipe import Recipe
from .setup import Setup

# After this many failed proofs, or companies that cannot hold the faults, the faults after the first are replaced.
_DRAWS_PER_MIX = 4
_COMPANIES_PER_MIX = 250
_MOST_MIXES = 200
_SAME_SERVICE_PERCENT = 40


@dataclass(frozen=True)
class Drill:
    company: Company
    healthy: Setup
    broken: Setup
    injections: list[Injection]
    proof: Proof

    @property
    def faults(self) -> list[str]:
        return [injection.fault.name for injection in self.injections]


def generate(recipe: Recipe) -> Drill:
    for mix in range(_MOST_MIXES):
        faults = recipe.faults(mix)
        keys = (f"{recipe.seed}/{recipe.level}/{mix}/{number}" for number in range(_COMPANIES_PER_MIX))
        drawn = (draw_injections(draw_company(key, recipe.level), faults, Chance(key)) for key in keys)
        for injections in islice(filter(None, drawn), _DRAWS_PER_MIX):
            try:
                return proved(injections)
            except Unprovable as reason:
                logging.getLogger(__name__).debug("%s is drawn again: %s", recipe.name, reason)
    raise SchedlabError(f"No drill could be made from seed {recipe.seed}. Choose another seed.")


def proved(injections: list[Injection]) -> Drill:
    if any(one.clashes_with(other) for one, other in combinations(injections, 2)):
        raise Unprovable("two faults change the same thing")
    company, healthy = injections[0].company, injections[0].healthy
    broken = healthy.copy()
    for injection in injections:
        injection.inject(broken)
    return Drill(company, healthy, broken, injections, Prover(company, healthy).prove(injections, broken))


def draw_injections(company: Company, faults: Sequence[Fault], chance: Chance) -> list[Injection]:
    """Empty if the company has no service for one of the faults."""
    targets = [[service for service in company.services if fault.applies(service, company)] for fault in faults]
    if not all(targets):
        return []
    healthy, injections = healthy_setup(company), list[Injection]()
    for fault, services in zip(faults, targets, strict=True):
        # Of two faults in one service, the second often shows only once the first is repaired.
        taken = [service for service in services if any(service in each.services for each in injections)]
        service = chance.pick(taken if taken and chance.percent(_SAME_SERVICE_PERCENT) else services)
        key = f"{company.key}/{fault.name}"
        injections.append(Injection(fault, chance.pick(fault.forms), company, healthy, (service,), key))
    if len(faults) >= 3:
        _share_one(injections, targets, chance)
    return injections


def _share_one(injections: list[Injection], targets: list[list[Service]], chance: Chance) -> None:
    """Put one mistake into a second service too. A fault in a node or a policy reaches several by itself."""
    for number, injection in enumerate(injections):
        others = [service for service in targets[number] if service not in injection.services and not service.stays_up]
        if others and injection.changes_only_its_workload:
            injections[number] = replace(injection, services=(*injection.services, chance.pick(others)))
            return
