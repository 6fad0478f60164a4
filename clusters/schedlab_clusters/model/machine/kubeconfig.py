"""Whether a program on a node could reach the API server with a kubeconfig. Nothing is dialled."""

import posixpath
from collections.abc import Callable
from typing import Any

from .parsing import StartError, first_document
from .stock import CA, Site, credential_data

Read = Callable[[str], str | None]  # a file's text, by its path
NO_CONFIGURATION = (
    "invalid configuration: no configuration has been provided, try setting KUBERNETES_MASTER environment variable"
)


def require_file(read: Read, path: str, prefix: str = "", call: str = "open") -> str:
    if (text := read(posixpath.normpath(path))) is None:
        raise StartError(f"{prefix}{call} {path}: no such file or directory")
    return text


def connection_problem(read: Read, path: str, site: Site, user: str) -> str:
    """What each request would fail with, if it would. Raises if the program would not start with this file."""
    try:
        config = first_document(require_file(read, path, call="stat"))
    except ValueError as error:
        raise StartError(f'error loading config file "{path}": {error}') from None
    try:
        context = _named(config, "context", config["current-context"])
        cluster, credentials = _named(config, "cluster", context["cluster"]), _named(config, "user", context["user"])
        server = str(cluster["server"])
    except (LookupError, TypeError):
        raise StartError(NO_CONFIGURATION) from None
    authority = _embedded_or_read(read, cluster, "certificate-authority")
    identity, key = (_embedded_or_read(read, credentials, field) for field in ("client-certificate", "client-key"))
    if server.rstrip("/") not in (f"https://{host}:6443" for host in site.api_hosts):
        return f'Get "{server}/api/v1/nodes": dial tcp {server.partition("//")[2]}: connect: connection refused'
    if authority not in (CA, credential_data("the CA")):
        return "tls: failed to verify certificate: x509: certificate signed by unknown authority"
    return "" if all(credential_data(user) in each for each in (identity, key)) else "Unauthorized"


def _named(config: Any, kind: str, name: object) -> dict[str, Any]:
    found = [entry[kind] for entry in config[f"{kind}s"] if entry["name"] == name]
    return {**found[0]}


def _embedded_or_read(read: Read, entry: dict[str, Any], field: str) -> str:
    if path := entry.get(field):
        return require_file(read, str(path), f"invalid configuration: unable to read {field} {path} due to ")
    return str(entry.get(f"{field}-data", ""))
