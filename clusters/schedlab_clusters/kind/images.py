"""Loads a lab's images into the nodes. The container engine pulls each once, so they are then available offline."""

import os
import subprocess
import tomllib
from collections.abc import Callable, Collection

from ..errors import SchedlabError
from ..kube.image import parse_image
from ..kube.objects import dig
from ..model.containers.images import Registry
from .engine import has_image, run
from .shape import Shape

_CTR = ("ctr", "--namespace=k8s.io", "images")


def full_name(image: str) -> str:
    """Return the image name in containerd's fully qualified form."""
    first, slash, _ = image.partition("/")
    if not slash or not ("." in first or ":" in first or first == "localhost"):
        image = f"docker.io/{image}"
    if image.startswith("docker.io/") and image.count("/") == 1:
        image = image.replace("/", "/library/")
    return image if ":" in image.rpartition("/")[2] else f"{image}:latest"


def replacements() -> dict[str, str]:
    pairs = [entry.split("=") for entry in os.environ.get("SCHEDLAB_IMAGES", "").replace(",", " ").split()]
    if not all(len(pair) == 2 and all(pair) for pair in pairs):
        raise SchedlabError("Write SCHEDLAB_IMAGES as IMAGE=REPLACEMENT, with commas between the pairs.")
    return {full_name(image): full_name(replacement) for image, replacement in pairs}


def _exists(image: str) -> bool:
    """A lab may stage a misspelt image on purpose. The kubelet should then fail to pull it."""
    parsed = parse_image(image)
    return bool(parsed and not Registry().pull_failure(parsed))


def fetch(engine: str, images: Collection[str], say: Callable[[str], None]) -> dict[str, str]:
    """Makes sure that the engine has the images. Returns each one's name in the lab -> its name in the engine."""
    replaced = replacements()
    sources = {image: replaced.get(image, image) for image in sorted(map(full_name, filter(_exists, images)))}
    for source in sources.values():
        pull(engine, source, say)
    return sources


def pull(engine: str, image: str, say: Callable[[str], None]) -> None:
    if has_image(engine, image := full_name(image)):
        return
    say(f"Pulling {image}")
    try:
        run(engine, "pull", "--", image)
    except SchedlabError as error:
        raise SchedlabError(
            f"{engine} could not pull {image}: {str(error).splitlines()[-1]}\n"
            "Connect to the network, or name a copy: SCHEDLAB_IMAGES=IMAGE=COPY, or SCHEDLAB_NODE_IMAGE for nodes."
        ) from error


def snapshotter_in(configuration: str) -> str:
    """From containerd's, whose version 3 moved it. `ctr` would take overlayfs, which some hosts lack."""
    plugins = tomllib.loads(configuration)["plugins"]
    return str(
        dig(plugins, "io.containerd.cri.v1.images", "snapshotter")
        or dig(plugins, "io.containerd.grpc.v1.cri", "containerd", "snapshotter")
    )


def load(shape: Shape, container: str, sources: dict[str, str]) -> None:
    """A replacement takes the original's name, so manifests, journals and grades are the same with any."""
    inside = (shape.engine, "exec", "--interactive", container, *_CTR)
    present = run(*inside, "list", "--quiet").split()
    for image, source in sources.items():
        if image not in present:
            snapshotter = snapshotter_in(run(shape.engine, "exec", container, "containerd", "config", "dump"))
            importing = [*inside, "import", f"--snapshotter={snapshotter}", "-"]
            with subprocess.Popen(
                [shape.engine, "save", "--", source], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            ) as saving:
                done = subprocess.run(importing, stdin=saving.stdout, capture_output=True, text=True)
            if done.returncode:
                raise SchedlabError(f"{source} could not be loaded into {container}: {done.stderr.strip()}")
            if source != image:
                run(*inside, "tag", "--force", source, image)
