"""The addresses and secrets of one run of the simulator, shared by the supervisor and its clients."""

import fcntl
import json
import secrets
import socket
from dataclasses import asdict, dataclass
from pathlib import Path

from ..kube.objects import CONTROLLER_MANAGER, SCHEDULER

LEARNER = "kubernetes-admin"
SIMULATOR = "schedlab:simulator"
# The API server's CA certificate, then the certificate and key that the supervisor presents to it.
AUTHORITY = "authority.crt"
CERTIFICATE = "server.crt"
PRIVATE_KEY = "server.key"
# While this file exists, the run lasts only as long as some process holds it.
OWNER_LOCK = "tether.lock"
_FILE = "state.json"


def is_held(path: Path) -> bool:
    try:
        with path.open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False


@dataclass(frozen=True)
class RunState:
    programs: str
    api_port: int
    control_port: int
    control_token: str
    cloud_key: str
    tokens: dict[str, str]  # by user name

    @classmethod
    def fresh(cls, programs: Path, control_port: int) -> "RunState":
        with socket.create_server(("127.0.0.1", 0)) as probe:
            api_port = probe.getsockname()[1]
        tokens = {user: secrets.token_hex(24) for user in (LEARNER, SIMULATOR, SCHEDULER, CONTROLLER_MANAGER)}
        cloud_key = f"SCHEDLAB{secrets.token_hex(16).upper()}"
        return cls(str(programs), api_port, control_port, secrets.token_hex(24), cloud_key, tokens)

    @classmethod
    def read(cls, folder: Path) -> "RunState":
        return cls(**json.loads((folder / _FILE).read_bytes()))

    def write(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(asdict(self)))

    @property
    def api_url(self) -> str:
        return f"https://127.0.0.1:{self.api_port}"

    @property
    def control_url(self) -> str:
        return f"http://127.0.0.1:{self.control_port}"
