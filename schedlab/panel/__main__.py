"""One browser tab's panel, as a child of the Jupyter server. Clicks come in and states go out, as lines of JSON.

It is a process of its own, so that it outlives kernels, and so that drawing never holds up the server's terminals.
"""

import json
import logging
import os
import sys
import threading
from functools import partial
from pathlib import Path

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.objects import Json

from ..home import Home
from ..lab_shell import environment
from ..practice.mastery import lab_list
from ..session_factory import latest_session
from .live import Panel


def main(root: Path) -> None:
    # Whatever an action prints must not mix with the states.
    states, writing = os.fdopen(os.dup(1), "wb", buffering=0), threading.Lock()
    os.dup2(2, 1)

    def publish(message: Json) -> None:
        with writing:
            try:
                states.write(json.dumps(message).encode() + b"\n")
            except BrokenPipeError:
                logging.getLogger("schedlab.panel").info("The server has gone")

    home = Home.default()
    environment.enter(home, in_notebook=False)
    panel = Panel(home, partial(latest_session, home), publish, root)
    panel.follow()
    for click in map(json.loads, sys.stdin):
        if click.get("do") == "list":
            try:
                publish({"list": lab_list(home)._repr_html_()})
            except SchedlabError as error:
                logging.getLogger("schedlab.panel").warning("The list of labs was not renewed: %s", error)
        elif "do" in click:
            panel.click(click)


if __name__ == "__main__":
    main(Path(sys.argv[1]).expanduser().resolve())
