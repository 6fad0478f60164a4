"""What nginx needs, besides a valid configuration, before it listens."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ....kube.file_paths import absolute
from ....shell.files import FOLDER, Entry
from ....shell.view import View
from .configuration import Directive, Emergency, cannot
from .stock import TEMPORARY

PREFIX = "/etc/nginx"
_LISTEN_WORDS = re.compile(r"default(_server)?|ssl|http2|quic|reuseport|deferred|bind|proxy_protocol|\w+=\S+")
_TO_THE_LOG = re.compile(r"off|stderr|syslog:.*|/dev/(stdout|stderr|null)")


class Listener(NamedTuple):
    port: int
    server: Directive
    is_tls: bool = False
    is_default: bool = False
    is_local: bool = False  # on the loopback address only


def listeners_of(main: Directive) -> list[Listener]:
    found: list[Listener] = []
    for server in (server for http in main.all("http") for server in http.all("server")):
        if not server.all("listen"):
            found.append(Listener(80, server))
        for directive in server.all("listen"):
            if listener := _listener(directive, server):
                if listener.is_default and any(each.is_default and each.port == listener.port for each in found):
                    raise Emergency(f"a duplicate default server for 0.0.0.0:{listener.port} in {directive.place}")
                found.append(listener)
    return found


def _listener(directive: Directive, server: Directive) -> Listener | None:
    """Pods here have no IPv6 address."""
    address, *words = directive.arguments
    if wrong := next((word for word in words if not _LISTEN_WORDS.fullmatch(word)), None):
        raise Emergency(f'invalid parameter "{wrong}" in {directive.place}')
    if address.startswith(("[", "unix:")):
        return None
    host, _, port = address.rpartition(":")
    if not re.fullmatch(r"\d{1,5}", port) or not 0 < int(port) < 2**16:
        fault = "invalid port" if host or port.isdecimal() else "host not found"
        raise Emergency(f'{fault} in "{address}" of the "listen" directive in {directive.place}')
    is_default = bool({"default", "default_server"} & set(words))
    return Listener(int(port), server, "ssl" in words, is_default, host in ("127.0.0.1", "localhost"))


def require_certificates(main: Directive, view: View, may_be_left_out: Collection[str]) -> None:
    """`may_be_left_out` are the folders of Secrets, whose values a journal that was handed in does not hold."""
    [http] = main.all("http") or [main]
    for listener in listeners_of(main):
        certificate, key = (
            listener.server.value(name) or http.value(name) for name in ("ssl_certificate", "ssl_certificate_key")
        )
        if listener.is_tls and not certificate:
            where = listener.server.place
            raise Emergency(f'no "ssl_certificate" is defined for the "listen ... ssl" directive in {where}')
        if certificate and not key:
            raise Emergency(f'no "ssl_certificate_key" is defined for certificate "{certificate}"')
        for what, name, mark in (("certificate", certificate, b"CERTIFICATE-"), ("certificate key", key, b"KEY-")):
            if name:
                _require_pem(view, what, absolute(name, PREFIX), mark, may_be_left_out)


def _require_pem(view: View, what: str, path: str, mark: bytes, may_be_left_out: Collection[str]) -> None:
    try:
        data = view.read(path)
    except OSError as error:
        raise Emergency(f'cannot load {what} "{path}": BIO_new_file() failed (SSL: {error.strerror})') from None
    if mark not in data and (data or view.mount_of(path).path not in may_be_left_out):
        raise Emergency(f'cannot load {what} "{path}": PEM_read_bio() failed (SSL: no start line)')


def log_files(main: Directive, view: View, kind: str) -> Iterator[str]:
    """Those that are not links to the container's own log."""
    for name in (each.arguments[0] for each in main.everything() if each.name == kind):
        path = absolute(name, PREFIX)
        is_stock_link = re.fullmatch(r"/var/log/nginx/(access|error)\.log", path) and view.mount_of(path).path == "/"
        if not _TO_THE_LOG.fullmatch(name) and not is_stock_link:
            yield path


def create_files(main: Directive, view: View) -> None:
    """In the order in which nginx finds that it cannot."""
    http = next(iter(main.all("http")), None)
    folders = [http.value(setting) or f"/var/cache/nginx/{name}" for setting, name in TEMPORARY.items()] if http else []
    for folder in folders:
        _create(view, "mkdir", absolute(folder, PREFIX), FOLDER)
    for path in (*log_files(main, view, "error_log"), *log_files(main, view, "access_log")):
        _create(view, "open", path, Entry())
    if (pid := absolute(main.value("pid") or "/run/nginx.pid", PREFIX)) != "/dev/null":
        _create(view, "open", pid, Entry(b"1\n"))


def _create(view: View, call: str, path: str, entry: Entry) -> None:
    exists = view.kind_of(path)
    if exists and entry is FOLDER:
        return
    try:
        view.require_writable(path)
        if not exists:
            tree, inside = view.locate(path)
            tree.note({inside: entry})
    except OSError as error:
        raise Emergency(cannot(call, path, error)) from None
