"""One fault with all its details drawn, which can be put into any copy of its company's setup."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

from .chance import Chance
from .commands import Change, changes_between
from .company.intents import Company, Service
from .faults.base import Fault, Notes, Site
from .setup import NODE_GROUP, Setup


@dataclass(frozen=True)
class Injection:
    fault: Fault
    form: str
    company: Company
    healthy: Setup
    services: tuple[Service, ...]  # more than one if they share the mistake
    key: str  # draws the details

    def _sites(self, setup: Setup) -> list[Site]:
        return [Site(self.company, service, setup, self.form, Chance(self.key)) for service in self.services]

    def inject(self, setup: Setup) -> list[Notes]:
        return list(map(self.fault.inject, self._sites(setup)))

    @cached_property
    def _injected(self) -> tuple[Setup, list[Notes]]:
        setup = self.healthy.copy()
        return setup, self.inject(setup)

    @property
    def alone(self) -> Setup:
        """The company with no other fault."""
        return self._injected[0]

    @property
    def notes(self) -> list[Notes]:
        """For each of its services."""
        return self._injected[1]

    @cached_property
    def repair(self) -> list[Change]:
        return changes_between(self.alone.objects, self.healthy.objects)

    def wrongly_repaired(self) -> tuple[Setup, str]:
        setup = self.alone.copy()
        return setup, self.fault.repair_wrongly(self._sites(setup)[0])

    @property
    def has_history(self) -> bool:
        """Whether the staging places pods in a way that another fault's repair could undo by accident."""
        return bool(self.alone.earlier or self.alone.last or any(self.alone.first.values()))

    @property
    def changes_only_its_workload(self) -> bool:
        own = {service.key for service in self.services}
        return {change.key for change in self.repair} == own and not self.has_history

    def clashes_with(self, other: "Injection") -> bool:
        if set(self.services) & set(other.services) and (self.has_history or other.has_history):
            return True
        # No repair sets a group's size, so the edits do not show this.
        sizes = {
            group["size"] for setup in (self.healthy, self.alone, other.alone) for group in setup.of_kind(NODE_GROUP)
        }
        if len(sizes) > 2:
            return True
        pairs = (pair for pair in product(self.repair, other.repair) if pair[0].key == pair[1].key)
        edits = (edit for ours, theirs in pairs for edit in product(ours.edits, theirs.edits))
        return any(all(a == b for a, b in zip(one.path, two.path, strict=False)) for one, two in edits)
