"""The few images that tutorials use."""

from typing import NamedTuple

from ...layout import ImageProfile, Requirement

_NGINX_PATHS = ["/", "/index.html", "/50x.html"]


def _database(name: str, program: str, port: int, variables: str, refusal: str) -> ImageProfile:
    needs = [Requirement(env=variables.split(), log=refusal)]
    return ImageProfile(name=name, program=program, ports=[port], paths=[], start_seconds=3, needs=needs)


PROFILES = [
    ImageProfile(name="nginx", program="nginx", ports=[80], paths=_NGINX_PATHS),
    ImageProfile(name="nginxinc/nginx-unprivileged", program="nginx", user=101, ports=[8080], paths=_NGINX_PATHS),
    ImageProfile(name="httpd", program="httpd-foreground", ports=[80], paths=["/", "/index.html"]),
    ImageProfile(name="redis", program="redis-server", ports=[6379], paths=[], log=["Ready to accept connections tcp"]),
    ImageProfile(name="memcached", program="memcached", user="memcache", ports=[11211], paths=[]),
    _database(
        "postgres",
        "postgres",
        5432,
        "POSTGRES_PASSWORD POSTGRES_PASSWORD_FILE POSTGRES_HOST_AUTH_METHOD",
        "Error: Database is uninitialized and superuser password is not specified.",
    ),
    _database(
        "mysql",
        "mysqld",
        3306,
        "MYSQL_ROOT_PASSWORD MYSQL_ROOT_PASSWORD_FILE MYSQL_ALLOW_EMPTY_PASSWORD MYSQL_RANDOM_ROOT_PASSWORD",
        "[ERROR] [Entrypoint]: Database is uninitialized and password option is not specified",
    ),
    ImageProfile(name="registry.k8s.io/pause", program="pause", user=65535),
    *(ImageProfile(name=name) for name in ("alpine", "busybox", "debian", "ubuntu", "polinux/stress")),
]
# For each major version, its last minor one. The newest series have room for a year of further releases.
LAST_MINOR_VERSIONS = {
    "alpine": {2: 7, 3: 26},
    "busybox": {1: 39},
    "httpd": {2: 6},
    "nginx": {1: 33},
}


class Client(NamedTuple):
    """The command with which a probe asks a server whether it is up."""

    program: str
    arguments: str  # a pattern
    answer: str


CLIENTS = {
    "redis-server": Client("redis-cli", r"ping", "PONG"),
    "postgres": Client("pg_isready", r"( ?(-q|-[Ud] ?\S+|-h (localhost|127\.0\.0\.1)))*", "accepting connections"),
    "mysqld": Client("mysqladmin", r"ping( -h ?(localhost|127\.0\.0\.1))?", "mysqld is alive"),
}
