"""A running nginx: which server and location a request gets, and what they answer."""

import posixpath
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from http import HTTPStatus
from urllib.parse import unquote

from ....kube.file_paths import absolute
from ....shell.calls import NotSimulated, Request, Response, WrongProtocol
from ....shell.view import View
from .configuration import Directive
from .start import PREFIX, listeners_of

# Each of these may change the answer in a way that is not worked out.
_NOT_FOLLOWED = (
    *("if", "rewrite", "deny", "auth_basic", "auth_request", "internal"),
    *("proxy_pass", "fastcgi_pass", "grpc_pass", "uwsgi_pass"),
)
_TYPES = {
    ".html": "text/html",
    ".htm": "text/html",
    ".css": "text/css",
    ".txt": "text/plain",
    ".json": "application/json",
}
_MOST_REDIRECTS = 10


class Nginx:
    program = "nginx"
    reads_files = True

    def __init__(self, main: Directive, view: View, version: str, variables: Callable[[], dict[str, str]]) -> None:
        self.main, self._view, self._version, self._variables = main, view, version, variables
        self._listeners = listeners_of(main)

    def ports(self, age: float) -> dict[int, bool]:
        return {each.port: each.is_local for each in sorted(self._listeners, key=lambda each: -each.is_local)}

    def answer(self, request: Request) -> Response:
        listeners = [each for each in self._listeners if each.port == request.port]
        is_tls = any(each.is_tls for each in listeners)
        if request.is_tls and not is_tls:
            raise WrongProtocol
        if is_tls and not request.is_tls:
            return self._page(400)
        named = (each for each in listeners if _has_name(each.server, request.host))
        chosen = next(named, None) or next((each for each in listeners if each.is_default), listeners[0])
        return self._serve(chosen.server, request, absolute(unquote(request.path.partition("?")[0])), 0)

    def _serve(self, server: Directive, request: Request, path: str, redirects: int) -> Response:
        if redirects > _MOST_REDIRECTS:
            return self._page(500)
        path += "/" if not redirects and request.path.partition("?")[0].endswith("/") and path != "/" else ""
        # From the innermost block outwards, since that is how a setting is inherited.
        blocks = [*([] if server.all("return") else _locations(server, path)), server, *self.main.all("http")]
        for block in (blocks[0], server):
            if name := next((name for name in _NOT_FOLLOWED if block.all(name)), None):
                raise NotSimulated(f"What nginx does for `{name}`", cause=name)
        if returned := blocks[0].all("return"):
            return self._returned(returned[0].arguments, request, path)
        if blocks[0].all("stub_status"):
            return self._response(200, b"Active connections: 1 \n", "text/plain")
        for directive in blocks[0].all("try_files")[:1]:
            *tried, last = (each.replace("$uri", path) for each in directive.arguments)
            wanted = ((each, "directory" if each.endswith("/") else "file") for each in tried)
            if found := next((each for each, kind in wanted if self._view.kind_of(_file_of(blocks, each)) == kind), ""):
                path = found
            elif re.fullmatch(r"=\d{3}", last):
                return self._page(int(last[1:]))
            else:
                return self._serve(server, request, last.partition("?")[0], redirects + 1)
        return self._file(blocks, path)

    def _file(self, blocks: Sequence[Directive], path: str) -> Response:
        file = _file_of(blocks, path)
        if self._view.kind_of(file) == "directory":
            if not path.endswith("/"):
                return self._page(301, f"{path}/")
            names = _inherited(blocks, "index") or ("index.html",)
            indexes = (each for name in names if self._view.kind_of(each := absolute(name, file)) == "file")
            if not (file := next(indexes, "")) and _inherited(blocks, "autoindex") == ("on",):
                return self._response(200, "\n".join(self._view.names_in(_file_of(blocks, path))).encode(), "text/html")
            if not file:
                return self._page(403)
        if self._view.kind_of(file) != "file":
            return self._page(404)
        kind = _TYPES.get(posixpath.splitext(file)[1], "application/octet-stream")
        return self._response(200, self._view.read(file), kind)

    def _returned(self, arguments: Sequence[str], request: Request, path: str) -> Response:
        status, *rest = arguments if re.fullmatch(r"\d{3}", arguments[0]) else ("302", *arguments)
        known = self._variables() | {"uri": path, "request_uri": request.path, "host": request.host}
        known |= {"scheme": "https" if request.is_tls else "http", "server_port": str(request.port)}
        text = re.sub(r"\$\{?(\w+)\}?", lambda found: known.get(found[1], ""), "".join(rest))
        if status == "444":
            raise ConnectionResetError
        if status.startswith("3") or (not rest and int(status) >= 400):
            return self._page(int(status), text)
        return self._response(int(status), text.encode(), "application/octet-stream")

    def _page(self, status: int, location: str = "") -> Response:
        title = f"{status} {next((each.phrase for each in HTTPStatus if each == status), '')}"
        lines = ["<html>", f"<head><title>{title}</title></head>", "<body>", f"<center><h1>{title}</h1></center>"]
        lines += [f"<hr><center>nginx/{self._version}</center>", "</body>", "</html>", ""]
        response = self._response(status, "\r\n".join(lines).encode(), "text/html")
        return response._replace(headers=(*response.headers, ("Location", location))) if location else response

    def _response(self, status: int, body: bytes, kind: str) -> Response:
        return Response(status, body, (("Server", f"nginx/{self._version}"), ("Content-Type", kind)))


def _has_name(server: Directive, host: str) -> bool:
    return any(fnmatchcase(host, name) for each in server.all("server_name") for name in each.arguments)


def _inherited(blocks: Sequence[Directive], name: str) -> tuple[str, ...]:
    return next((found[0].arguments for block in blocks if (found := block.all(name))), ())


def _file_of(blocks: Sequence[Directive], path: str) -> str:
    if alias := blocks[0].value("alias"):
        return absolute(alias + path.removeprefix(blocks[0].arguments[-1]), PREFIX)
    return absolute((_inherited(blocks, "root") or ("html",))[0] + path, PREFIX)


def _locations(block: Directive, path: str) -> list[Directive]:
    """The one that matches and those that hold it, the innermost first."""
    by_kind: dict[str, list[Directive]] = {"=": [], "^~": [], "": [], "~": []}
    for each in block.all("location"):
        kind = each.arguments[0].rstrip("*") if len(each.arguments) == 2 else ""
        by_kind.get(kind, []).append(each)
    if exact := [each for each in by_kind["="] if each.arguments[1] == path]:
        return exact[:1]
    prefixes = [each for each in by_kind["^~"] + by_kind[""] if path.startswith(each.arguments[-1])]
    longest = max(prefixes, key=lambda each: len(each.arguments[-1]), default=None)
    patterns = [] if longest in by_kind["^~"] else by_kind["~"]
    chosen = next((each for each in patterns if _matches(each, path)), longest)
    return [*_locations(chosen, path), chosen] if chosen else []


def _matches(location: Directive, path: str) -> bool:
    """Python can take for ever over a pattern that repeats a group, or that has many repetitions."""
    kind, pattern = location.arguments
    is_simple = not re.search(r"\)[*+{]", pattern) and len(re.findall(r"[*+{]", pattern)) <= 3
    if is_simple and len(pattern) < 100 and pattern.count("?") < 8 and len(path) < 200:
        with suppress(re.error):
            return bool(re.search(pattern, path, re.IGNORECASE if kind == "~*" else 0))
    raise NotSimulated(f"The pattern {pattern} of a location in nginx", cause=pattern)
