"""Opens JupyterLab: on the workspace, or on a course or its assignments."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

from ..home import Home
from ..lab_shell import files
from ..lab_shell.environment import lab_environment
from ..scenario.catalog import lab_folders, labs_folder
from .workspace import FIRST_NOTEBOOK, OPENED_BY_SCHEDLAB, fill_workspace

# None of nbgrader's menus, which have no use in self-study.
_SETTINGS = Path(__file__).with_name("settings")
_FOR_INSTRUCTORS = ("formgrader", "create-assignment")


@dataclass(frozen=True)
class ServerOptions:
    folder: Path
    notice: str
    url: str = "/lab"
    settings: Path = _SETTINGS
    environment: dict[str, str] = field(default_factory=dict)


def for_self_study(workspace: Path) -> ServerOptions:
    fill_workspace(workspace, labs_folder(), lab_folders())
    return ServerOptions(workspace, f"Your notebooks are in {workspace}", f"/lab/tree/{FIRST_NOTEBOOK}")


@contextmanager
def for_nbgrader(folder: Path, exchange: Path | None, *, is_instructor: bool) -> Iterator[ServerOptions]:
    """The settings last only while JupyterLab runs. Its terminals get them too."""
    folder.mkdir(parents=True, exist_ok=True)
    exchange, notice = _exchange(folder, exchange, may_create=is_instructor)
    hidden = ["course-list", *([] if is_instructor else _FOR_INSTRUCTORS)]
    with tempfile.TemporaryDirectory(prefix="schedlab-") as name:
        settings = Path(name)
        disabled = {f"@jupyter/nbgrader:{plugin}": True for plugin in hidden}
        (settings / "page_config.json").write_text(json.dumps({"disabledExtensions": disabled}))
        (settings / "nbgrader_config.json").write_text(json.dumps({"Exchange": {"root": str(exchange)}}))
        config_path = os.pathsep.join(filter(None, [name, os.environ.get("JUPYTER_CONFIG_PATH")]))
        menu = f"Choose Nbgrader ▸ {'Formgrader' if is_instructor else 'Assignment List'} in its menu."
        yield ServerOptions(
            folder, f"{menu}\n{notice}", settings=settings, environment={"JUPYTER_CONFIG_PATH": config_path}
        )


def _exchange(folder: Path, given: Path | None, *, may_create: bool) -> tuple[Path, str]:
    """The one given, else nbgrader's own if it exists, else one for trying both roles on this account."""
    from jupyter_core.paths import jupyter_config_path
    from traitlets.config import Application

    usual = Application()
    usual.load_config_file("nbgrader_config", path=[str(folder), *jupyter_config_path()])
    configured = usual.config.Exchange.get("root")
    exchange = Path(given or configured or "/usr/local/share/nbgrader/exchange").expanduser().resolve()
    if not (given or configured or exchange.is_dir()):
        (exchange := Home.default().folder / "exchange").mkdir(parents=True, exist_ok=True)
        return exchange, f"The exchange folder is {exchange}, which only you can use. For a class, give --exchange DIR."
    if not exchange.is_dir():
        if not may_create:
            raise SchedlabError(f"There is no exchange folder {exchange}. Ask your instructor for its path.")
        exchange.mkdir(parents=True)
        # Only the instructor adds courses. nbgrader sets the rights of the folders inside.
        exchange.chmod(0o755)
    return exchange, f"The exchange folder is {exchange}"


def run_jupyterlab(home: Home, options: ServerOptions, *, port: int | None, open_browser: bool) -> int:
    files.install(home)
    command = [
        *(sys.executable, "-P", "-m", "jupyterlab"),
        f"--ServerApp.root_dir={options.folder}",
        f"--LabApp.default_url={options.url}",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        f"--LabApp.app_settings_dir={options.settings}",
        # The address is printed at a higher level than this, so it is not lost among notices.
        "--log-level=WARN",
        "-y",
        *([] if port is None else [f"--port={port}"]),
        *([] if open_browser else ["--no-browser"]),
        *(["--allow-root"] if os.geteuid() == 0 else []),
    ]
    # So that even a notebook on another kernel gets the lab's credentials and not the user's.
    environment = lab_environment(home, os.environ) | {OPENED_BY_SCHEDLAB: str(options.folder)} | options.environment
    # In a session of its own, it gets each signal once, from here.
    server = subprocess.Popen(command, cwd=options.folder, env=environment, start_new_session=True)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, frame: server.terminate())
    return server.wait()
