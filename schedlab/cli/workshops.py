"""The commands for a room of learners."""

from pathlib import Path
from typing import Annotated

import typer

from ..home import Home
from .shared import ClusterKind, app


@app.command()
def prepare(
    cluster: ClusterKind = None,
    workspace: Annotated[Path | None, typer.Option(help="Also copy the notebooks to this folder.")] = None,
) -> None:
    """Download all that the labs need, so that they then run with no network."""
    from .prepare import download_everything

    print(download_everything(Home.default(), cluster, workspace))


@app.command()
def board(
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 is all of this computer's.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8765,
    url: Annotated[str, typer.Option(help="The address that learners use, if it differs, as behind a proxy.")] = "",
    data: Annotated[Path | None, typer.Option(help="The board's file. Use a new one for a new room.")] = None,
) -> None:
    """Serve a live board of a room's progress."""
    from ..scenario.catalog import list_labs
    from ..workshop.board.serving import serve

    file = (data or Home.default().folder / "board.sqlite").expanduser().absolute()
    serve(file, host, port, url, [lab.name for lab in list_labs()])


@app.command()
def join(
    link: Annotated[str, typer.Argument(help="The join link that the board shows.")],
    name: Annotated[str, typer.Option(help="Your name on the board. Default: as before, or your login name.")] = "",
) -> None:
    """Share your progress with an instructor's board."""
    from ..workshop import reporting

    print(reporting.join(Home.default(), link, name))


@app.command()
def hand(down: Annotated[bool, typer.Option("--down", help="Lower it.")] = False) -> None:
    """Raise your hand on the board. Exits with 2 unless the board confirms it."""
    from ..workshop import reporting

    print(reporting.set_hand(Home.default(), is_up=not down))


@app.command()
def leave() -> None:
    """Stop sharing your progress with the board."""
    from ..workshop import reporting

    print(reporting.leave(Home.default()))


@app.command(hidden=True)
def agent() -> None:
    """The background process that reports to the board, and stops an idle lab."""
    from ..session_factory import latest_session
    from ..workshop.agent import run_agent

    run_agent(Home.default(), latest_session)
