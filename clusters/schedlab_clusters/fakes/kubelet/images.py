"""Which images a simulated registry has. Nothing is ever pulled, so this judges by the name alone."""

import difflib
import re
from dataclasses import dataclass

_COMPONENT = r"[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*"
_REFERENCE = re.compile(
    rf"(?:(?P<registry>localhost(?::\d+)?|[A-Za-z0-9-]+(?:[.:][A-Za-z0-9-]+)+)/)?(?P<path>{_COMPONENT}(?:/{_COMPONENT})*)"
    r"(?::(?P<tag>\w[\w.-]{0,127}))?(?:@sha256:[0-9a-f]{64})?"
)
_SERVERS = (
    "caddy cassandra consul couchdb drupal elasticsearch fluentd ghost haproxy httpd influxdb kibana kong logstash "
    "mariadb memcached mongo mysql nats neo4j nextcloud nginx postgres rabbitmq redis registry solr telegraf tomcat "
    "traefik varnish vault wordpress zookeeper"
)
# Their default command is a shell or a prompt, which ends at once without a terminal.
_SHELLS = (
    "almalinux alpine amazonlinux archlinux bash busybox centos debian fedora gcc golang hello-world node openjdk "
    "perl php python rockylinux ruby rust ubuntu"
)
SERVERS, SHELLS = frozenset(_SERVERS.split()), frozenset(_SHELLS.split())
_TAG_WORDS = re.compile(
    r"v?\d+(\.\d+)*|(alpine|pg|jdk|jre|php|ubi)[\d.]*|latest|stable|mainline|edge|lts|current|slim|perl|otel|musl|glibc"
    r"|uclibc|buster|bullseye|bookworm|trixie|focal|jammy|noble|fpm|apache|cli|management|temurin|oracle|rolling"
)
_MISSING_DOMAINS = (".invalid", ".example", "example.com", "example.org", "example.net")


@dataclass(frozen=True)
class Image:
    registry: str
    path: str
    tag: str

    @property
    def full_name(self) -> str:
        return f"{self.registry}/{self.path}:{self.tag}"

    @property
    def official_name(self) -> str:
        is_official = self.registry == "docker.io" and self.path.startswith("library/")
        return self.path.removeprefix("library/") if is_official else ""

    def pull_failure(self) -> str | None:
        """Return containerd's error if a pull would fail. When in doubt, assume that the image exists."""
        prefix = f'failed to pull and unpack image "{self.full_name}": failed to resolve reference "{self.full_name}"'
        host = self.registry.partition(":")[0]
        if host.endswith(_MISSING_DOMAINS):
            return f"{prefix}: failed to do request: dial tcp: lookup {host}: no such host"
        name, known = self.official_name, SERVERS | SHELLS
        if name and name not in known and (difflib.get_close_matches(name, known, cutoff=0.75) or _sounds_fake(name)):
            return f"{prefix}: pull access denied, repository does not exist or may require authorization"
        if _sounds_fake(self.tag) or (name in known and not all(map(_TAG_WORDS.fullmatch, self.tag.split("-")))):
            return f"{prefix}: {self.full_name}: not found"
        return None


def _sounds_fake(word: str) -> bool:
    return bool(re.search(r"no[nt]?-?exist|no-?such|missing|absent|invalid|wrong|typo|bogus|fake", word))


def parse_image(reference: str) -> Image | None:
    found = _REFERENCE.fullmatch(reference)
    if not found:
        return None
    registry, path = found["registry"] or "docker.io", found["path"]
    return Image(
        registry, f"library/{path}" if registry == "docker.io" and "/" not in path else path, found["tag"] or "latest"
    )
