"""The files, programs and variables that an image comes with."""

from dataclasses import dataclass, field
from functools import lru_cache

from ...kube.image import Image
from ...shell.engine import builtins, program_file
from ...shell.files import FOLDER, Content, Entry, Tree, link_to
from .nginx import stock as nginx_stock
from .program_names import BUSYBOX, DEBIAN

_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_SHELL_WORDS = frozenset(
    ". : alias bg bind break builtin caller cd command compgen complete compopt continue declare dirs disown enable "  # noqa: SIM905
    "eval exec exit export fc fg getopts hash help history jobs kill let local mapfile popd pushd read readarray "
    "readonly return set shift shopt source times trap type typeset ulimit umask unalias unset wait".split()
)
# The library has these, but describes its own sandbox with them, or needs a terminal or a network.
MISLEADING = frozenset(
    "arch df free getconf groups hostid http less locale logname make man nano nproc pgrep pkill sudo tty "  # noqa: SIM905
    "uptime users vi watch who assert csv dotenv glob json log mcpfs parallel retry semver template tomlq "
    "verify".split()
)
_ALPINE = (BUSYBOX - {"httpd", "telnet", "telnetd", "dpkg", "rpm", "ftpd"}) | {
    "apk",
    "getconf",
    "getent",
    "iconv",
    "ldd",
}
_PROCPS = {"free", "kill", "pgrep", "pkill", "ps", "sysctl", "top", "uptime", "vmstat", "w", "watch"}
_NGINX_TOOLS = {"curl", "envsubst", "nginx-debug", "njs", "update-ca-certificates"}
_RELEASES = {"alpine": "Alpine Linux", "debian": "Debian GNU/Linux", "ubuntu": "Ubuntu"}
_FOLDERS = "/dev /etc /home /proc /root /run /sys /usr/bin /usr/local/bin /usr/sbin /var/log"
_MORE_FOLDERS = "/media /mnt /opt /srv /var/cache /var/lib /var/tmp"
_NGINX_IMAGES = ("docker.io/library/nginx", "docker.io/nginxinc/nginx-unprivileged")


@dataclass(frozen=True, eq=False)
class ImageFiles:
    system: str  # "busybox", one of `_RELEASES`, "scratch", or nothing if it is not known
    programs: frozenset[str]
    own_files: Content = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    is_complete: bool = True  # whether a program that is not listed is known to be absent

    @property
    def is_busybox(self) -> bool:
        return self.system in ("busybox", "alpine")

    @property
    def aliases(self) -> dict[str, str]:
        merged = {f"/{name}": f"/usr/{name}" for name in ("bin", "sbin", "lib")}
        if self.system == "busybox":
            return {}
        return {"/var/run": "/run"} | ({} if self.is_busybox else merged)

    @property
    def loader(self) -> str:
        """No program of the image starts without it."""
        return "/lib/ld-musl-x86_64.so.1" if self.system == "alpine" else "/lib/ld-linux-x86-64.so.2"

    @property
    def absent(self) -> frozenset[str]:
        return builtins() - _SHELL_WORDS - self.programs if self.is_complete else frozenset()

    @property
    def unsimulated(self) -> frozenset[str]:
        return ((self.programs - builtins()) | MISLEADING) - self.absent

    def content(self) -> Content:
        if self.system == "scratch":
            return dict.fromkeys(("/dev", "/etc", "/proc", "/sys"), FOLDER) | dict(self.own_files)
        is_merged = "/bin" in self.aliases
        folders = f"{_FOLDERS} {'' if self.system == 'busybox' else _MORE_FOLDERS}".split()
        content = {path: FOLDER for path in folders if path != "/run" or self.system != "busybox"}
        content |= {"/tmp": FOLDER._replace(mode=0o1777)}
        content |= {f"{'/usr' if is_merged else ''}{self.loader}": Entry(mode=0o755)}
        for name in self.programs:
            program = Entry(program_file("sh" if name in ("ash", "dash") else name), mode=0o755)
            content[f"/usr/bin/{name}" if is_merged else f"/bin/{name}"] = program
        content["/usr/bin/env"] = Entry(program_file("env"), mode=0o755)
        content |= {alias: link_to(target) for alias, target in self.aliases.items()}
        content["/etc/passwd"] = Entry(b"root:x:0:0:root:/root:/bin/sh\nnobody:x:65534:65534:nobody:/:/bin/false\n")
        content["/etc/group"] = Entry(b"root:x:0:\nnogroup:x:65534:\n")
        if name := _RELEASES.get(self.system, ""):
            content["/etc/os-release"] = Entry(f'PRETTY_NAME="{name}"\nNAME="{name}"\nID={self.system}\n'.encode())
        return content | dict(self.own_files)


@lru_cache(maxsize=256)
def files_of(image: Image) -> tuple[ImageFiles, Tree]:
    """The tree is shared by all containers of the image, and only read."""
    files = _described(image)
    return files, Tree(files.content)


def is_nginx(image: Image) -> bool:
    return image.full_name.startswith(tuple(f"{name}{mark}" for name in _NGINX_IMAGES for mark in ":@"))


def _described(image: Image) -> ImageFiles:
    name, path = image.official_name or image.full_name.rpartition(":")[0], {"PATH": _PATH}
    system = "alpine" if "alpine" in image.tag or name == "alpine" else "debian"
    programs = _ALPINE if system == "alpine" else DEBIAN
    if is_nginx(image):
        version = nginx_stock.version_of(image.tag)
        files = nginx_stock.files(is_privileged=name == "nginx")
        tools = _NGINX_TOOLS | (set() if system == "alpine" else {"openssl"})
        return ImageFiles(system, programs | tools, files, path | {"NGINX_VERSION": version})
    if name in ("busybox", "registry.k8s.io/busybox"):
        return ImageFiles("busybox", BUSYBOX, variables=path)
    if name in ("alpine", "debian"):
        return ImageFiles(system, programs, variables=path)
    if name == "ubuntu":
        return ImageFiles("ubuntu", DEBIAN | _PROCPS, variables=path)
    if name == "docker.io/polinux/stress":
        return ImageFiles("alpine", _ALPINE | {"bash", "stress"}, variables=path)
    if name == "registry.k8s.io/pause":
        return ImageFiles("scratch", frozenset(), {"/pause": Entry(mode=0o755)}, path)
    return ImageFiles("", (DEBIAN & builtins()) | {"bash", "sh"}, variables=path, is_complete=False)
