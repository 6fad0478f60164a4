"""Finds the Kubernetes programs, and installs them from conda-forge when this environment lacks them."""

import asyncio
import os
import shutil
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import cast

from filelock import FileLock
from platformdirs import user_cache_path

from ..errors import SchedlabError
from ..kube.version import KUBERNETES

PROGRAMS = ("etcd", "kube-apiserver", "kube-scheduler", "kube-controller-manager", "kubectl")
PACKAGES = (f"kubernetes-server={KUBERNETES}", f"kubernetes-client={KUBERNETES}", "etcd>=3.4.16")
_KIND_PACKAGE = "kubernetes-kind>=0.31"
# Called with the bytes downloaded so far and the bytes in all.
Progress = Callable[[int, int], None]


def cache_folder() -> Path:
    return Path(os.environ.get("SCHEDLAB_CACHE") or user_cache_path("schedlab")).expanduser().absolute()


def cached_prefix() -> Path:
    return cache_folder() / f"kubernetes-{KUBERNETES}"


def find() -> Path | None:
    """The folder that holds all the programs. PATH is never searched: what is there may be of any version."""
    for prefix in (Path(sys.prefix), cached_prefix()):
        is_our_release = any(prefix.glob(f"conda-meta/kubernetes-server-{KUBERNETES}.*.json"))
        if is_our_release and all(os.access(prefix / "bin" / program, os.X_OK) for program in PROGRAMS):
            return prefix / "bin"
    return None


def ensure(progress: Progress) -> Path:
    if found := find():
        return found
    if sys.platform == "win32":
        raise SchedlabError("The Kubernetes servers are not built for Windows. Run schedlab inside WSL2.")
    with _installing():
        if not find():
            what = f"{', '.join(PROGRAMS)} (Kubernetes {KUBERNETES}, about 160 MB)"
            _install(cached_prefix(), PACKAGES, what, progress)
    return cached_prefix() / "bin"


def find_kind() -> str | None:
    folders = [os.environ.get("PATH", os.defpath), str(Path(sys.prefix, "bin")), str(cache_folder() / "kind/bin")]
    return shutil.which("kind", path=os.pathsep.join(folders))


def ensure_kind() -> str:
    if not find_kind():
        with _installing():
            if not find_kind():
                _install(cache_folder() / "kind", [_KIND_PACKAGE], "kind", lambda done, total: None)
    return find_kind() or ""


def _installing() -> FileLock:
    cache_folder().mkdir(parents=True, exist_ok=True)
    return FileLock(cache_folder() / "install.lock")


def _install(prefix: Path, packages: Sequence[str], what: str, progress: Progress) -> None:
    # Installed in another folder and then renamed, so that an interrupted install never looks complete.
    partial = prefix.with_name("partial")
    for leftover in (partial, prefix):
        shutil.rmtree(leftover, ignore_errors=True)
    abandoned = threading.Event()
    # In a thread of its own, because a notebook's thread already runs an event loop.
    pool = ThreadPoolExecutor(1)
    try:
        pool.submit(asyncio.run, _download(partial, packages, progress, abandoned)).result()
    except Exception as error:
        wanted = " ".join(f"'{package}'" for package in packages)
        raise SchedlabError(
            f"schedlab needs {what},\n"
            f"and could not get that from conda-forge: {str(error).splitlines()[0]}\n"
            "Connect to the network and try again. Or, on a machine of the same type that is connected, run\n"
            f"    micromamba create -p {prefix.name} -c conda-forge {wanted}\n"
            f"and copy that folder to {prefix}"
        ) from error
    finally:
        abandoned.set()
        pool.shutdown(wait=False)
    partial.rename(prefix)
    shutil.rmtree(cache_folder() / "downloads", ignore_errors=True)


async def _download(prefix: Path, packages: Sequence[str], progress: Progress, abandoned: threading.Event) -> None:
    import rattler
    from rattler.install import InstallerReporter

    downloads = cache_folder() / "downloads"
    records = await rattler.solve(
        [os.environ.get("SCHEDLAB_CHANNEL") or "conda-forge"],
        packages,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    total = sum(record.size or 0 for record in records)
    received: dict[int, int] = {}

    class Reporter(InstallerReporter):
        def on_populate_cache_start(self, operation: int, package_name: str) -> int:
            return operation

        def on_download_start(self, cache_entry: int) -> int:
            return cache_entry

        def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
            received[download_idx] = progress

    # The protocol's other methods do nothing by default, which mypy takes for abstract.
    reporter = cast(Callable[[], InstallerReporter], Reporter)()
    installing = asyncio.ensure_future(
        rattler.install(records, prefix, downloads / "packages", show_progress=False, reporter=reporter)
    )
    while not installing.done():
        if abandoned.is_set():
            return
        progress(min(sum(received.values()), total - 1), total)
        await asyncio.wait([installing], timeout=0.1)
    installing.result()
    progress(total, total)
