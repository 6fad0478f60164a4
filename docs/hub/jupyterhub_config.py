"""JupyterHub on one server, where each learner has a Unix account and a simulator. See docs/workshops.md."""

import asyncio
import os
import pwd
import sys
from pathlib import Path

from schedlab import SchedlabError
from schedlab.workshop.links import personal_link, plain_link

c = get_config()  # noqa: F821

INSTALLATION = Path(sys.prefix)
# The link that `schedlab board` prints, or empty if there is no board.
# Learners get links of their own, and never see this one.
JOIN_LINK = os.environ.get("SCHEDLAB_BOARD", "").strip()
try:
    JOIN_LINK = JOIN_LINK and plain_link(JOIN_LINK)
except SchedlabError as error:
    print(f"WARNING: nobody joins a board, since SCHEDLAB_BOARD is wrong. {error}", file=sys.stderr)
    JOIN_LINK = ""

# Put a proxy with TLS in front of this: logins carry passwords.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
c.JupyterHub.shutdown_on_logout = True
c.PAMAuthenticator.allowed_groups = {"schedlab"}

# The start queue has one slot for each core.
queue = INSTALLATION / "start-queue"
queue.mkdir(exist_ok=True)
queue.chmod(0o755)
for core in range(os.cpu_count() or 1):
    (queue / str(core)).touch()
    (queue / str(core)).chmod(0o644)

SETTINGS = {
    "PATH": f"{INSTALLATION}/bin:/usr/local/bin:/usr/bin:/bin",
    "SCHEDLAB_CACHE": str(INSTALLATION / "cache"),
    "SCHEDLAB_START_QUEUE": str(queue),
    "SCHEDLAB_IDLE_MINUTES": os.environ.get("SCHEDLAB_IDLE_MINUTES", "30"),
}
c.Spawner.environment = SETTINGS | {
    "SCHEDLAB_BOARD": lambda spawner: JOIN_LINK and personal_link(JOIN_LINK, spawner.user.name),
    # Kernels' sockets are here, and a socket's path must be short.
    "JUPYTER_RUNTIME_DIR": lambda spawner: f"{pwd.getpwnam(spawner.user.name).pw_dir}/.run",
}
c.Spawner.cmd = [
    "sh",
    "-c",
    'umask 077 && schedlab prepare --workspace ~/labs && exec jupyterhub-singleuser "$@"',
    "sh",
]
# On a TCP port, any user of the server could read what a kernel prints.
c.Spawner.args = ["--KernelManager.transport=ipc"]
c.Spawner.notebook_dir = "~/labs"
c.Spawner.default_url = "/lab/tree/start-here.ipynb"
c.Spawner.start_timeout = c.Spawner.http_timeout = 300


async def stop_the_simulator(spawner):
    """Stop the simulator, which would otherwise outlive the learner's server. Their work is saved in the journal."""
    account = pwd.getpwnam(spawner.user.name)
    stopping = await asyncio.create_subprocess_exec(
        INSTALLATION / "bin/schedlab",
        "stop",
        user=account.pw_uid,
        group=account.pw_gid,
        extra_groups=[],
        cwd=account.pw_dir,
        env=SETTINGS | {"HOME": account.pw_dir},
    )
    await stopping.wait()


c.Spawner.post_stop_hook = stop_the_simulator
