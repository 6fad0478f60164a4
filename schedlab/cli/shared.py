"""What all commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from schedlab_clusters.errors import SchedlabError

from ..home import Home
from ..lab_shell.notebook_binding import require_bound_to

if TYPE_CHECKING:
    from ..session.session import Session

NOT_YET = 1

app = typer.Typer(pretty_exceptions_enable=False, rich_markup_mode=None)
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Jobs = Annotated[int, typer.Option(min=1, max=64, help="How many clusters work at once. Each needs about 600 MB.")]
JOBS = min(os.cpu_count() or 1, 4)
ClusterKind = Annotated[str | None, typer.Option("--cluster", help="Where it runs: sim, the simulator, or kind.")]
DrillTopic = Annotated[str | None, typer.Option("--topic", help="A topic from `schedlab list`, or a part of its name.")]
DrillLevel = Annotated[int | None, typer.Option("--level", min=1, max=3, help="How many faults a drill has.")]


def lab_names(incomplete: str) -> list[str]:
    """For tab completion."""
    from ..scenario.catalog import lab_folders
    from ..scenario.folder import lab_name

    try:
        return [name for name in map(lab_name, lab_folders()) if name.startswith(incomplete)]
    except SchedlabError:
        return []


def show(view: Any, widest: int = 110) -> None:
    from rich.console import Console

    console = Console(highlight=False)
    console.width = min(console.width, widest)
    console.print(view, crop=False)


def versions() -> str:
    from importlib.metadata import version

    from schedlab_clusters.controlplane import programs

    return f"schedlab {version('schedlab')}, for Kubernetes {programs.wanted_version()}"


def get_programs() -> Path:
    from schedlab_clusters.controlplane import programs

    from ..progress_messages import download_bar

    with download_bar() as bar:
        return programs.ensure(bar)


def latest_session() -> "Session":
    from .. import session_factory

    session = session_factory.latest_session(Home.default())
    require_bound_to(session.spec.shown_name, session.spec.variant_key)
    return session
