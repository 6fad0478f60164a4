"""A Jupyter server extension. It serves the panel and lab terminals, under a plain `jupyter lab` too."""

import os
import shlex
import sys
from pathlib import Path
from typing import Any

from ..home import Home
from .workspace import SERVED_HOME

# JupyterLab's question about news would cover the panel's buttons. An answer that a user has given still counts.
_DEFAULTS = Path(__file__).with_name("settings")


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _link_jupyter_server_extension(server: Any) -> None:
    # Every extension is linked before any is loaded, so this is in time for the terminals' extension.
    usual = server.terminado_settings.get("shell_command")
    if usual is None:
        usual = [os.environ.get("SHELL") or "sh", *([] if sys.stdout.isatty() else ["-l"])]
    words = shlex.split(usual) if isinstance(usual, str) else usual
    server.terminado_settings["shell_command"] = [sys.executable, "-P", "-m", "schedlab.jupyter.terminal", *words]


def _load_jupyter_server_extension(server: Any) -> None:
    from .routes import routes

    server.web_app.add_handlers(".*$", routes(server.base_url))
    config_path = os.environ.get("JUPYTER_CONFIG_PATH")
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, [config_path, str(_DEFAULTS)]))
    os.environ[SERVED_HOME] = str(Home.default().folder)
    server.log.info("schedlab: terminals beside its notebooks, or opened while a lab runs, use the lab's cluster.")
