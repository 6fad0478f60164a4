"""Proves a drill on the model, with the grader's own checks, and finds what its repair needs besides the edits."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.objects import items
from schedlab_clusters.layout import Layout
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import Goal, Guard, grade

from .commands import changes_between
from .company.checks import goals_of, guards_of
from .company.intents import Company, Service
from .injection import Injection
from .layout import layout_of
from .model import Model, Unprovable
from .setup import Setup, kubectl_name


class Symptom(NamedTuple):
    check: str  # the first of the service's alert checks that fails
    ready: int
    has_old_pods: bool
    restarts: bool


class Replacement(NamedTuple):
    """A way to give a workload new pods."""

    key: Key
    pods: Literal["pending", "all"]

    @property
    def _is_a_restart(self) -> bool:
        """A restart would not move a StatefulSet past a pod that is not ready."""
        return self.pods == "all" and self.key.kind != "StatefulSet"

    @property
    def command(self) -> str:
        if self._is_a_restart:
            return f"kubectl rollout restart {kubectl_name(self.key)}"
        delete = f"kubectl delete pods -n {self.key.namespace} -l app={self.key.name}"
        return f"{delete} --field-selector=status.phase=Pending" if self.pods == "pending" else delete

    def tried_on(self, model: Model) -> Model:
        trial = model.clone()
        if self._is_a_restart:
            trial.restart(self.key)
        else:
            trial.delete_pods(self.key, only_pending=self.pods == "pending")
        return trial


@dataclass(frozen=True)
class Proof:
    symptoms: dict[str, Symptom]  # by service, at the start
    alerted_by: dict[str, list[str]]  # the services that each fault affects by itself
    replacements: list[Replacement]  # of the pods that the edits leave behind

    @property
    def follow_up(self) -> list[str]:
        return [replacement.command for replacement in self.replacements]


def models_of(company: Company, setup: Setup) -> list[Model]:
    layout = Layout.model_validate(layout_of(company, setup))
    return [Model(layout, setup, packs=packs) for packs in (True, False)]


class Prover:
    def __init__(self, company: Company, healthy: Setup) -> None:
        self._company, self._healthy = company, healthy
        self.goals = list(map(Goal.model_validate, goals_of(company)))
        self.guards = list(map(Guard.model_validate, guards_of(company)))

    def prove(self, injections: list[Injection], broken: Setup) -> Proof:
        """Raises Unprovable, with the reason."""
        models = models_of(self._company, broken)
        symptoms, baseline = self._agreed_symptoms(models), models[0].snapshot()
        for service in self._company.services:
            staged = baseline.workload(*service.key)
            if staged and len(staged.ready_pods) < service.stays_up:
                raise Unprovable(f"{service.name} must stay up, and is down from the start")
        alerted_by = {}
        for each in injections:
            alone = symptoms if len(injections) == 1 else self._agreed_symptoms(models_of(self._company, each.alone))
            if not alone or not alone.keys() <= symptoms.keys():
                raise Unprovable(f"{each.fault.name} does not show, or shows where no alert is")
            alerted_by[each.fault.name] = list(alone)
        for model in models:
            model.change(changes_between(broken.objects, self._healthy.objects))
        replacements = self._replace_pods(models)
        if self._agreed_symptoms(models):
            raise Unprovable("the repair leaves an alert")
        report = grade(self.goals, self.guards, baseline, models[0].snapshot())
        if failed := next((result for result in report.results if not result.passed), None):
            raise Unprovable(f"the repair does not pass: {failed.message}")
        if self._agreed_symptoms(models_of(self._company, self._healthy)):
            raise Unprovable("the healthy company has an alert")
        return Proof(symptoms, alerted_by, replacements)

    def _agreed_symptoms(self, models: list[Model]) -> dict[str, Symptom]:
        one, other = (
            {s.name: found for s in self._company.services if (found := self._symptom(s, snapshot))}
            for snapshot in map(Model.snapshot, models)
        )
        if one != other:
            raise Unprovable("the alerts depend on the scheduler's choices")
        return one

    def _symptom(self, service: Service, snapshot: Snapshot) -> Symptom | None:
        (goal,) = (goal for goal in self.goals if goal.id == service.name)
        failed = next((check for check in goal.alert if not check.run(snapshot, snapshot).passed), None)
        if failed is None:
            return None
        workload = snapshot.workload(*service.key)
        assert workload
        current = workload.current_replica_set
        has_old_pods = any(found is not current for found in workload.replica_sets)
        restarts = any(items(pod, "status", "containerStatuses") for pod in workload.pods)
        return Symptom(dict(failed)["check"], len(workload.ready_pods), has_old_pods, restarts)

    def _replace_pods(self, models: list[Model]) -> list[Replacement]:
        """For each service that still has an alert, take the gentlest way that ends it in both models."""
        taken = []
        for service in sorted(self._company.services, key=lambda service: bool(service.beside)):
            if not any(self._symptom(service, model.snapshot()) for model in models):
                continue
            for replacement in (Replacement(service.key, "pending"), Replacement(service.key, "all")):
                trials = list(map(replacement.tried_on, models))
                if not any(self._symptom(service, trial.snapshot()) for trial in trials):
                    models[:] = trials
                    taken.append(replacement)
                    break
        return taken
