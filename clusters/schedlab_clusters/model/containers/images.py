"""Which images a simulated registry has, and what is known of each. Nothing is ever pulled."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...kube.image import Image, parse_image
from ...kube.objects import MIRROR_POD, Json, annotations_of
from ...layout import ImageProfile
from ..machine.components import Program
from ..machine.stock import COMPONENTS
from .known_images import LAST_MINOR_VERSIONS, PROFILES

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
class Registry:
    declared: Sequence[ImageProfile] = ()  # by the lab
    has_every_image: bool = False  # in an imported cluster, whose containers come without their settings
    # What each of the control plane's components does, by the annotation that identifies its mirror pod.
    programs: dict[str, Program] = field(default_factory=lambda: {name: Program(name) for name in COMPONENTS})

    def program_of(self, pod: Json) -> Program | None:
        return self.programs.get(annotations_of(pod).get(MIRROR_POD, ""))

    def profile_of(self, image: Image) -> ImageProfile | None:
        """The lab's word counts before ours, and one about a tag before one about all tags."""
        return self._declared(image) or (None if self.has_every_image else _find(PROFILES, image))

    def _declared(self, image: Image) -> ImageProfile | None:
        return _find([each for each in self.declared if _has_tag(each)], image) or _find(self.declared, image)

    def pull_failure(self, image: Image) -> str | None:
        """Return containerd's error if a pull would fail. When in doubt, assume that the image exists."""
        prefix = f'failed to pull and unpack image "{image.full_name}": failed to resolve reference "{image.full_name}"'
        not_found = f"{prefix}: {image.full_name}: not found"
        if profile := self._declared(image):
            return None if profile.tags is None or image.tag in profile.tags else not_found
        if self.has_every_image:
            return None
        host = image.registry.partition(":")[0]
        if host.endswith(_MISSING_DOMAINS):
            return f"{prefix}: failed to do request: dial tcp: lookup {host}: no such host"
        name, known = image.official_name, SERVERS | SHELLS
        if name and name not in known and (difflib.get_close_matches(name, known, cutoff=0.75) or _sounds_fake(name)):
            return f"{prefix}: pull access denied, repository does not exist or may require authorization"
        is_misspelt = name in known and not all(map(_TAG_WORDS.fullmatch, image.tag.split("-")))
        return not_found if _sounds_fake(image.tag) or is_misspelt or is_unreleased(image) else None


def is_unreleased(image: Image) -> bool:
    """Whether its version is later than any that this release of schedlab knows."""
    last_minors = LAST_MINOR_VERSIONS.get(image.official_name)
    if not last_minors or not (version := re.match(r"(\d{1,4})(?:\.(\d{1,4}))?(?:$|[.-])", image.tag)):
        return False
    major, minor = int(version[1]), int(version[2] or 0)
    return major > max(last_minors) or minor > last_minors.get(major, minor)


def _has_tag(profile: ImageProfile) -> bool:
    return ":" in profile.name.rpartition("/")[2]


def _find(profiles: Sequence[ImageProfile], image: Image) -> ImageProfile | None:
    return next((p for p in profiles if parse_image(p.name if _has_tag(p) else f"{p.name}:{image.tag}") == image), None)


def _sounds_fake(word: str) -> bool:
    return bool(re.search(r"no[nt]?-?exist|no-?such|missing|absent|invalid|wrong|typo|bogus|fake", word))
