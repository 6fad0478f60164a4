"""Reads roles and bindings as the API server's RBAC authorizer does: who is granted what, and where."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from .objects import Json, items

GROUP = "rbac.authorization.k8s.io"
ROLES = ("Role", "ClusterRole")
BINDINGS = ("RoleBinding", "ClusterRoleBinding")
_ACCOUNT = "system:serviceaccount:"
_ACCOUNTS = "system:serviceaccounts"


class Subject(NamedTuple):
    """A service account is a user with a long name, and a binding may name it in either way."""

    name: str
    is_group: bool = False

    @classmethod
    def account(cls, namespace: str, name: str) -> "Subject":
        return cls(f"{_ACCOUNT}{namespace}:{name}")

    @property
    def namespace(self) -> str:
        """Of a service account, or of the group of one namespace's service accounts. Otherwise it is empty."""
        prefix = f"{_ACCOUNTS}:" if self.is_group else _ACCOUNT
        return self.name.removeprefix(prefix).partition(":")[0] if self.name.startswith(prefix) else ""

    @property
    def account_name(self) -> str:
        """Empty unless it is a service account."""
        return self.name.rpartition(":")[2] if self.namespace and not self.is_group else ""

    @property
    def groups(self) -> list[str]:
        """Those that its requests are known to carry."""
        of_accounts = [_ACCOUNTS, f"{_ACCOUNTS}:{self.namespace}"] if self.namespace else []
        itself = [self.name] if self.is_group else []
        return [*itself, *of_accounts, "system:authenticated"]

    def is_among(self, named: "Subject") -> bool:
        return named == self or (named.is_group and named.name in self.groups)


class Right(NamedTuple):
    verb: str
    resource: str  # with any subresource, as in pods/log. A path such as /healthz is not a resource, and begins with /
    group: str = ""
    namespace: str = ""  # empty for the whole cluster
    name: str | None = None  # None for every object

    def covers(self, other: "Right") -> bool:
        if self.verb not in ("*", other.verb) or self.resource.startswith("/") != other.resource.startswith("/"):
            return False
        if self.resource.startswith("/"):
            is_prefix = self.resource.endswith("*") and other.resource.startswith(self.resource.rstrip("*"))
            return is_prefix or self.resource == other.resource
        return (
            self.resource in ("*", other.resource, f"*/{other.resource.partition('/')[2]}")
            and self.group in ("*", other.group)
            and self.namespace in ("", other.namespace)
            and self.name in (None, other.name)
        )


def subjects_of(binding: Json, namespace: str) -> set[Subject]:
    """A service account that is named without a namespace is in the binding's."""
    return {
        Subject.account(entry.get("namespace") or namespace, entry["name"])
        if entry["kind"] == "ServiceAccount"
        else Subject(entry["name"], entry["kind"] == "Group")
        for entry in items(binding, "subjects")
    }


def rights_of(role: Json, namespace: str) -> Iterator[Right]:
    """What a binding in that namespace grants with this role. A ClusterRoleBinding has an empty namespace."""
    for rule in items(role, "rules"):
        targets = items(rule, "resources"), items(rule, "apiGroups"), items(rule, "resourceNames") or [None]
        for verb, resource, group, name in product(rule["verbs"], *targets):
            yield Right(verb, resource, group, namespace, name)
        for verb, path in product(rule["verbs"], [] if namespace else items(rule, "nonResourceURLs")):
            yield Right(verb, "/*" if path == "*" else path)
