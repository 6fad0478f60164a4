"""Reads nginx's configuration files, and refuses what nginx would refuse, in its words."""

import difflib
import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from ....kube.file_paths import absolute
from ....shell.view import View

_TOKEN = re.compile(r"""\s+|#.*|[;{}]|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?:\$\{\w*\}|[^\s;{])+""")
_MOST_BYTES, _MOST_DEPTH, _MOST_FILES = 256 * 2**10, 20, 100
_MANY = 100
_WEB = "http server location if"
# For each group of directives: the blocks that may hold them, and the least and the most arguments.
_GROUPS = {
    "daemon pid worker_processes worker_rlimit_nofile load_module env": ("main", 1, 1),
    "user": ("main", 1, 2),
    "events http stream": ("main", 0, 0),
    "worker_connections use multi_accept accept_mutex": ("events", 1, 1),
    "error_log": (f"main {_WEB}", 1, 2),
    "server": ("http", 0, 0),
    "upstream server_names_hash_bucket_size": ("http", 1, 1),
    "map geo log_format limit_req_zone limit_conn_zone proxy_cache_path": ("http", 1, _MANY),
    "listen server_name": ("server", 1, _MANY),
    "location": ("server location", 1, 2),
    "alias proxy_pass fastcgi_pass grpc_pass uwsgi_pass": ("location if", 1, 1),
    "return": ("server location if", 1, 2),
    "if rewrite set try_files": ("server location if", 1, _MANY),
    "stub_status internal": ("server location", 0, 1),
    "types": (_WEB, 0, 0),
    "proxy_set_header": (_WEB, 2, 2),
    "add_header": (_WEB, 2, 3),
    "ssl_certificate ssl_certificate_key ssl_ciphers ssl_prefer_server_ciphers ssl_session_timeout ssl_session_tickets "
    "http2": ("http server", 1, 1),
    "root default_type sendfile tcp_nopush tcp_nodelay server_tokens client_max_body_size charset autoindex gzip "
    "gzip_vary gzip_comp_level gzip_min_length types_hash_max_size proxy_http_version proxy_buffering send_timeout "
    "proxy_connect_timeout proxy_read_timeout proxy_send_timeout log_not_found allow deny auth_basic etag "
    "auth_basic_user_file absolute_redirect client_body_timeout client_header_timeout keepalive_requests": (_WEB, 1, 1),
    "index access_log error_page keepalive_timeout expires gzip_types gzip_proxied gzip_disable ssl_protocols resolver "
    "ssl_session_cache proxy_redirect fastcgi_param fastcgi_index limit_req limit_conn client_body_temp_path "
    "proxy_temp_path fastcgi_temp_path uwsgi_temp_path scgi_temp_path": (_WEB, 1, _MANY),
}
_RULES = {
    name: (blocks.split(), least, most) for names, (blocks, least, most) in _GROUPS.items() for name in names.split()
}
_BLOCKS = {"events", "http", "stream", "server", "upstream", "map", "geo", "location", "if", "types"}
_NOT_READ = {"stream", "upstream", "map", "geo", "types"}  # what these hold has rules of its own
_ONCE = {"daemon", "pid", "events", "http", "worker_processes", "root", "alias", "proxy_pass", "default_type"}
_FAMILIES = (
    *("auth_", "client_", "fastcgi_", "grpc_", "gzip_", "http2_", "keepalive_", "large_", "limit_", "map_", "open_"),
    *("proxy_", "real_ip", "scgi_", "set_", "ssl_", "sub_", "uwsgi_", "worker_", "add_", "server_name", "port_in"),
    *("reset_", "resolver_", "underscores_", "variables_", "js_", "autoindex_", "chunked_", "merge_", "pcre_", "aio"),
    *(
        "break",
        "mirror",
        "satisfy",
        "ssi",
        "directio",
        "lingering_",
        "output_",
        "types_",
        "sendfile_",
        "log_",
        "userid",
    ),
)


class Emergency(Exception):
    """nginx logs this and exits."""


class Directive(NamedTuple):
    name: str
    arguments: tuple[str, ...]
    place: str
    block: tuple["Directive", ...] | None = None

    def all(self, name: str) -> list["Directive"]:
        return [each for each in self.block or () if each.name == name]

    def value(self, name: str) -> str | None:
        return next((each.arguments[0] for each in self.all(name)), None)

    def everything(self) -> Iterator["Directive"]:
        for each in () if self.name in _NOT_READ else self.block or ():
            yield each
            yield from each.everything()

    @property
    def is_understood(self) -> bool:
        return self.name in _RULES and self.name != "stream"


def cannot(call: str, path: str, error: OSError) -> str:
    return f'{call}() "{path}" failed ({error.errno}: {error.strerror})'


@lru_cache(maxsize=256)
def _parsed(text: str, path: str) -> tuple[Directive, ...]:
    blocks: list[list[Directive]] = [[]]
    words: list[str] = []
    line = 1
    for token in (found[0] for found in _TOKEN.finditer(text)):
        line += token.count("\n")
        place = f"{path}:{line}"
        if token in (";", "{") and words:
            blocks[-1].append(Directive(words[0], tuple(words[1:]), place))
            words = []
            if token == "{":
                blocks.append([])
        elif token == "}" and not words and len(blocks) > 1:
            inner = blocks.pop()
            blocks[-1][-1] = blocks[-1][-1]._replace(block=tuple(inner))
        elif token in (";", "{", "}") or len(blocks) > _MOST_DEPTH:
            raise Emergency(f'unexpected "{token}" in {place}')
        elif not token.isspace() and not token.startswith("#"):
            is_quoted = len(token) > 1 and token[0] == token[-1] in "\"'"
            words.append(re.sub(r"\\(.)", _unescaped, token[1:-1]) if is_quoted else token)
    if words or len(blocks) > 1:
        wanted = '";" or "}"' if words else '"}"'
        raise Emergency(f"unexpected end of file, expecting {wanted} in {path}:{line}")
    return tuple(blocks[0])


def _unescaped(found: re.Match[str]) -> str:
    return {"n": "\n", "t": "\t", "r": "\r", '"': '"', "'": "'", "\\": "\\"}.get(found[1], found[0])


class Reader:
    def __init__(self, view: View, path: str) -> None:
        self._view, self._path = view, path
        self.texts: dict[str, str] = {}
        self._reads = 0

    def read(self, from_the_command_line: str = "") -> Directive:
        given = _parsed(from_the_command_line, "command line")
        main = Directive("main", (), "", (*given, *self._file(self._path, "")))
        _check(main)
        if not main.all("events"):
            raise Emergency('no "events" section in configuration')
        return main

    def _file(self, path: str, place: str) -> tuple[Directive, ...]:
        where = f" in {place}" if place else ""
        try:
            data = self._view.read(path)
        except OSError as error:
            raise Emergency(cannot("open", path, error) + where) from None
        self._reads += 1
        self.texts[path] = data.decode(errors="replace")
        if self._reads > _MOST_FILES or sum(map(len, self.texts.values())) > _MOST_BYTES:
            raise Emergency(f"schedlab reads at most {_MOST_FILES} files, of {_MOST_BYTES >> 10} KiB in all{where}")
        return self._with_includes(_parsed(self.texts[path], path))

    def _with_includes(self, directives: tuple[Directive, ...]) -> tuple[Directive, ...]:
        found: list[Directive] = []
        for each in directives:
            if each.name != "include":
                found.append(each._replace(block=self._with_includes(each.block)) if each.block else each)
            elif len(each.arguments) != 1:
                raise Emergency(f'invalid number of arguments in "include" directive in {each.place}')
            else:
                found += (inner for path in self._matches(each.arguments[0]) for inner in self._file(path, each.place))
        return tuple(found)

    def _matches(self, pattern: str) -> list[str]:
        folder, name = posixpath.split(absolute(pattern, posixpath.dirname(self._path)))
        if "*" not in name:
            return [posixpath.join(folder, name)]
        return [
            f"{folder}/{each}" for each in self._view.names_in(folder) if fnmatchcase(each, name) and each[0] != "."
        ]


@lru_cache(maxsize=64)
def _check(block: Directive) -> None:
    seen: set[object] = set()
    for each in block.block or ():
        if problem := _problem(each, block.name) or _repetition(each, seen):
            raise Emergency(f"{problem} in {each.place}")
        if each.is_understood and each.name not in _NOT_READ:
            _check(each)


def _problem(directive: Directive, block: str) -> str | None:
    name = directive.name
    if name not in _RULES:
        is_real = name.startswith(_FAMILIES) and not difflib.get_close_matches(name, _RULES, cutoff=0.93)
        return None if is_real else f'unknown directive "{name}"'
    blocks, least, most = _RULES[name]
    if block not in blocks:
        return f'"{name}" directive is not allowed here'
    if name not in _BLOCKS and directive.block is not None:
        return f'directive "{name}" is not terminated by ";"'
    if name in _BLOCKS and directive.block is None:
        return f'directive "{name}" has no opening "{{"'
    if not least <= len(directive.arguments) <= most:
        return f'invalid number of arguments in "{name}" directive'
    return None


def _repetition(directive: Directive, seen: set[object]) -> str | None:
    is_repeated = (key := (directive.name, directive.arguments if directive.name == "location" else ())) in seen
    seen.add(key)
    if is_repeated and directive.name == "location" and not directive.arguments[0].startswith("~"):
        return f'duplicate location "{directive.arguments[-1]}"'
    return f'"{directive.name}" directive is duplicate' if is_repeated and directive.name in _ONCE else None
