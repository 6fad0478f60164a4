"""The files that the image has. The settings are the image's. The comments and the page are shorter."""

import re

from ....shell.engine import program_file
from ....shell.files import FOLDER, Content, Entry, link_to

CONFIGURATION = "/etc/nginx/nginx.conf"
PROGRAM = "/usr/sbin/nginx"
TEMPORARY = {
    "client_body_temp_path": "client_temp",
    **{f"{name}_temp_path": f"{name}_temp" for name in ("proxy", "fastcgi", "uwsgi", "scgi")},
}
_USUAL_VERSION = "1.29.4"
_MAIN = """{user}worker_processes  auto;

error_log  /var/log/nginx/error.log notice;
pid        {pid};

events {{
    worker_connections  1024;
}}

http {{
{temporary}    include       /etc/nginx/mime.types;
    default_type  application/octet-stream;

    access_log  /var/log/nginx/access.log;

    sendfile        on;
    keepalive_timeout  65;

    include /etc/nginx/conf.d/*.conf;
}}
"""
_SITE = """server {{
    listen       {port};
    server_name  localhost;

    location / {{
        root   /usr/share/nginx/html;
        index  index.html index.htm;
    }}

    error_page   500 502 503 504  /50x.html;
    location = /50x.html {{
        root   /usr/share/nginx/html;
    }}
}}
"""
_TYPES = "types {\n    text/html  html htm;\n    text/css  css;\n    text/plain  txt;\n    application/json  json;\n}\n"
_PAGE = "<!DOCTYPE html>\n<html>\n<head>\n<title>{0}</title>\n</head>\n<body>\n<h1>{0}</h1>\n</body>\n</html>\n"


def version_of(tag: str) -> str:
    """A tag that gives no patch number gets a likely one."""
    found = re.match(r"(\d+\.\d+)(\.\d+)?", tag)
    if not found or _USUAL_VERSION.startswith(f"{found[0]}."):
        return _USUAL_VERSION
    return found[1] + (found[2] or ".0")


def files(*, is_privileged: bool) -> Content:
    if is_privileged:
        main = _MAIN.format(user="user  nginx;\n", pid="/run/nginx.pid", temporary="")
    else:
        temporary = "".join(f"    {setting} /tmp/{name};\n" for setting, name in TEMPORARY.items())
        main = _MAIN.format(user="", pid="/tmp/nginx.pid", temporary=f"{temporary}\n")
    texts = {
        CONFIGURATION: main,
        "/etc/nginx/conf.d/default.conf": _SITE.format(port=80 if is_privileged else 8080),
        "/etc/nginx/mime.types": _TYPES,
        **dict.fromkeys((f"/etc/nginx/{name}_params" for name in ("fastcgi", "scgi", "uwsgi")), ""),
        "/usr/share/nginx/html/index.html": _PAGE.format("Welcome to nginx!"),
        "/usr/share/nginx/html/50x.html": _PAGE.format("An error occurred."),
    }
    return {path: Entry(text.encode()) for path, text in texts.items()} | {
        PROGRAM: Entry(program_file("nginx"), mode=0o755),
        "/docker-entrypoint.sh": Entry(b'#!/bin/sh\nexec "$@"\n', mode=0o755),
        "/var/cache/nginx": FOLDER,
        "/var/log/nginx/access.log": link_to("/dev/stdout"),
        "/var/log/nginx/error.log": link_to("/dev/stderr"),
    }
