"""Who may do what.

The API server answers for one request at a time, so it cannot say that nothing else is allowed. The checks that need
that read every binding instead. RBAC only ever adds rights, so the bindings are the whole answer.
"""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube import rbac
from schedlab_clusters.kube.kinds import Use, kinds_for
from schedlab_clusters.kube.objects import Json, labels_of, name_of
from schedlab_clusters.kube.rbac import Right, Subject
from schedlab_clusters.layout import Name
from schedlab_clusters.state.inquiry import Inquiry, Question
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_clusters.strict import Strict

from ..references import SubjectRef
from .base import BaseCheck, Finding, met, unmet

_POLICY = frozenset([*rbac.ROLES, *rbac.BINDINGS, "ServiceAccount"])
_KNOWN = kinds_for(Use.JOURNAL).values()
_GROUP_OF = {kind.plural: kind.group for kind in _KNOWN}
# Old examples still name `extensions`, which serves nothing now.
_BUILT_IN_GROUPS = {"extensions", *_GROUP_OF.values()}
_SINGULARS = {kind.name.lower() for kind in _KNOWN}
_LIST_BINDINGS = "kubectl get rolebindings,clusterrolebindings -A -o wide"
_NOT_READ = "The lab's checks on rights have changed since it was staged. Start the lab again. Your work is kept."


class Rule(Strict):
    verbs: Annotated[list[Annotated[str, Field(pattern=r"^([a-z]+|\*)$")]], Field(min_length=1)]
    resources: Annotated[list[Annotated[str, Field(pattern=r"^[a-z*][a-z0-9.*-]*(/[a-z]+)?$")]], Field(min_length=1)]
    namespace: Name | None = None
    names: list[Annotated[str, Field(min_length=1)]] = Field(default_factory=list)

    def expanded(self) -> Iterator[Right]:
        names: list[str | None] = [*self.names] or [None]
        for written, name, verb in product(self.resources, names, self.verbs):
            whole, slash, part = written.partition("/")
            resource, _, group = whole.partition(".")
            yield Right(verb, resource + slash + part, group, self.namespace or "", name)


class RightsCheck(BaseCheck):
    who: SubjectRef
    rights: Annotated[list[Rule], Field(min_length=1)]

    @property
    def listed(self) -> list[Right]:
        return [right for rule in self.rights for right in rule.expanded()]

    def inquiry(self) -> Inquiry:
        questions = frozenset(Question(self.who.subject, right) for right in self.listed)
        return Inquiry(frozenset(["ServiceAccount"]), questions)

    def first_answered(self, answer: bool, snapshot: Snapshot) -> Right | None:
        answers = [snapshot.allowed.get(Question(self.who.subject, right).key) for right in self.listed]
        if None in answers:
            raise SchedlabError(_NOT_READ)
        return self.listed[answers.index(answer)] if answer in answers else None

    def can_i(self, right: Right) -> str:
        resource, _, part = right.resource.partition("/")
        target = ".".join(filter(None, [resource, right.group])) + (f"/{right.name}" if right.name else "")
        words = [right.verb, target, f"--subresource={part}"] if part else [right.verb, target]
        words = [f"'{word}'" if "*" in word else word for word in words]
        scope = f"-n {right.namespace}" if right.namespace else "-A"
        return f"kubectl auth can-i {' '.join(words)} {scope} {self.who.flags}"


class May(RightsCheck):
    """The API server allows it each of those `rights`. A service account must also exist."""

    check: Literal["may"] = "may"

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        refused, who = self.first_answered(False, snapshot), self.who
        if not _exists(who.subject, snapshot):
            absent = f"There is no service account {who.name} in namespace {who.namespace}."
            return unmet(absent, f"kubectl get serviceaccounts -n {who.namespace}")
        if refused:
            return unmet(f"{_title(who.subject)} may not {_action(refused)}; wanted it allowed.", self.can_i(refused))
        return met(f"{_title(who.subject)} has those rights.")


class MayNot(RightsCheck):
    """The API server refuses it each of those `rights`. A right to one named object, or in one namespace, does not
    count as the right to all. To rule those out too, use `may-only`.
    """

    check: Literal["may-not"] = "may-not"

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        if allowed := self.first_answered(True, snapshot):
            seen = f"{_title(self.who.subject)} may {_action(allowed)}; wanted it refused."
            return unmet(seen, self.can_i(allowed))
        return met(f"{_title(self.who.subject)} has none of those rights.")


class MayOnly(RightsCheck):
    """No binding, in any namespace, gives it or one of its groups more than those `rights` and what Kubernetes gives
    to everyone. It need not have them all. A rule for a resource that cannot exist, such as `pods` in the group `apps`,
    grants nothing. A wildcard is within the list only if the list has it too.
    """

    check: Literal["may-only"] = "may-only"

    def inquiry(self) -> Inquiry:
        return Inquiry(_POLICY)

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        subject = self.who.subject
        usual = (grant for grant in _grants(baseline) if grant.reaches(subject) and _is_a_default(grant.binding))
        bound = {*self.listed, *(right for grant in usual for right in grant.rights)}
        for grant in _grants(snapshot):
            if grant.reaches(subject) and (extra := _first_beyond(grant.rights, bound)):
                seen = f"{_title(subject)} may {_action(extra)}, through the {grant}; wanted only what it needs."
                return unmet(seen, grant.show_role)
        return met(f"{_title(subject)} has no more rights than it needs.")


class RightsUnchanged(BaseCheck):
    """The bindings give each user, group and service account the rights that they gave it when the lab was staged,
    other than those in `apart-from`. A service account that does not exist has no rights.
    """

    check: Literal["rights-unchanged"] = "rights-unchanged"
    apart_from: list[SubjectRef] = Field(default_factory=list)

    def inquiry(self) -> Inquiry:
        return Inquiry(_POLICY)

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        before, now = _by_subject(baseline), _by_subject(snapshot)
        for subject in sorted((before.keys() | now.keys()) - {ref.subject for ref in self.apart_from}):
            had, has = before.get(subject, set()), now.get(subject, set())
            if gained := _first_beyond(has, had):
                return unmet(f"{_title(subject)} may now {_action(gained)}; wanted no new right.", _LIST_BINDINGS)
            if lost := _first_beyond(had, has):
                return unmet(
                    f"{_title(subject)} has lost its right to {_action(lost)}; wanted it kept.", _LIST_BINDINGS
                )
        return met("Everyone else has the same rights as before.")


class _Grant(NamedTuple):
    binding: Json
    namespace: str
    subjects: set[Subject]
    role: Json

    @property
    def rights(self) -> set[Right]:
        return set(filter(_can_be_used, rbac.rights_of(self.role, self.namespace)))

    def reaches(self, subject: Subject) -> bool:
        return any(map(subject.is_among, self.subjects))

    def __str__(self) -> str:
        return f"{self.binding['kind']} {name_of(self.binding)}"

    @property
    def show_role(self) -> str:
        scope = f" -n {self.namespace}" if self.role["kind"] == "Role" else ""
        return f"kubectl describe {self.role['kind'].lower()} {name_of(self.role)}{scope}"


def _grants(snapshot: Snapshot) -> Iterator[_Grant]:
    """A binding whose role does not exist grants nothing."""
    if not _POLICY.issubset(snapshot.extra_kinds):
        raise SchedlabError(_NOT_READ)
    for binding in (each for kind in rbac.BINDINGS for each in snapshot.of_kind(kind)):
        namespace, link = binding["metadata"].get("namespace", ""), binding["roleRef"]
        if role := snapshot.named(link["kind"], namespace if link["kind"] == "Role" else "", link["name"]):
            yield _Grant(binding, namespace, rbac.subjects_of(binding, namespace), role)


def _by_subject(snapshot: Snapshot) -> dict[Subject, set[Right]]:
    rights: dict[Subject, set[Right]] = {}
    for grant in _grants(snapshot):
        for subject in grant.subjects:
            if _exists(subject, snapshot):
                rights.setdefault(subject, set()).update(grant.rights)
    return rights


def _exists(subject: Subject, snapshot: Snapshot) -> bool:
    """Users and groups are only names, so any of them may."""
    name = subject.account_name
    return not name or snapshot.named("ServiceAccount", subject.namespace, name) is not None


def _is_a_default(binding: Json) -> bool:
    return labels_of(binding).get("kubernetes.io/bootstrapping") == "rbac-defaults"


def _can_be_used(right: Right) -> bool:
    """A rule that lists several groups and resources also names pairs that do not exist."""
    resource = right.resource.partition("/")[0]
    is_misplaced = resource in _SINGULARS or _GROUP_OF.get(resource, right.group) != right.group
    return not (is_misplaced and right.group in _BUILT_IN_GROUPS)


def _first_beyond(rights: set[Right], bound: set[Right]) -> Right | None:
    unlisted = sorted(rights - bound, key=_action)
    return next((right for right in unlisted if not any(each.covers(right) for each in bound)), None)


def _title(subject: Subject) -> str:
    if subject.account_name:
        return f"The service account {subject.namespace}/{subject.account_name}"
    return f"The {'group' if subject.is_group else 'user'} {subject.name}"


def _action(right: Right) -> str:
    verb = "use every verb on" if right.verb == "*" else right.verb
    if right.resource.startswith("/"):
        return f"{verb} the path {right.resource}"
    resource = "all resources" if right.resource == "*" else right.resource
    group = {"": "", "*": " of every API group"}.get(right.group, f" ({right.group})")
    named = f" named {right.name}" if right.name is not None else ""
    return f"{verb} {resource}{group}{named} {f'in {right.namespace}' if right.namespace else 'in the whole cluster'}"
