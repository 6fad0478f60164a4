"""Binds a process to one variant of one lab, so that a notebook never changes another lab that runs in its place.

The lab's kubectl and aws, and the `schedlab` command, inherit the binding and check it. Python's clients talk to the
cluster directly, so their requests are checked in this process.
"""

import os
import re
from functools import cache, wraps
from pathlib import Path
from typing import Any

from schedlab_clusters.errors import ClusterUnavailable

from ..home import Home

NOTEBOOK_LAB = "SCHEDLAB_NOTEBOOK_LAB"
_VARIANT = "SCHEDLAB_NOTEBOOK_VARIANT"
_NOT_STARTED = "?"
_STARTS_A_LAB = re.compile(rb"Lab\.(start|drill|playground)\(")


def binding(lab: str, variant: str) -> dict[str, str]:
    return {NOTEBOOK_LAB: lab, _VARIANT: variant}


def bind(lab: str, variant: str) -> None:
    os.environ.update(binding(lab, variant))
    _check_python_clients()


def bind_new_kernel() -> None:
    """A notebook that starts a lab reaches none until that cell has run. Any other follows the running lab."""
    os.environ.pop(NOTEBOOK_LAB, None)
    # Jupyter names the kernel's notebook. Other front ends only start the kernel in its folder.
    named = Path(Path(os.environ.get("JPY_SESSION_NAME", "")).name)
    notebooks = [named] if named.is_file() else filter(Path.is_file, Path().glob("*.ipynb"))
    if any(_STARTS_A_LAB.search(notebook.read_bytes()) for notebook in notebooks):
        bind(_NOT_STARTED, _NOT_STARTED)


def require_bound_to(lab: str, variant: str) -> None:
    """Raise, unless this process is bound to that lab or to none."""
    own = os.environ.get(NOTEBOOK_LAB)
    if not own or os.environ.get(_VARIANT) == variant:
        return
    if own == _NOT_STARTED:
        raise ClusterUnavailable(
            f"This notebook has not started its lab since its kernel began, and the cluster runs {lab}. "
            "Run the notebook's first cell."
        )
    other = f"another variant of {lab}" if lab == own else lab
    raise ClusterUnavailable(
        f"This notebook's lab is {own}, but the cluster now runs {other}. "
        f"To come back to {own}, run the notebook's first cell again."
    )


@cache
def _check_python_clients() -> None:
    """`kubernetes` and `boto3` both send through urllib3, and a client outlives the lab that it was made for."""
    from urllib3 import HTTPConnectionPool

    send = HTTPConnectionPool.urlopen

    @wraps(send)
    def checked(pool: HTTPConnectionPool, *arguments: Any, **options: Any) -> Any:
        headers, home = options.get("headers") or {}, Home.default()
        offered = str(headers.get("Authorization") or headers.get("authorization") or "")
        if pool.host == "127.0.0.1" and offered and home.running_lab.exists() and _is_the_learners(offered, home):
            require_bound_to(home.running_lab.read_text().strip(), home.running_variant.read_text().strip())
        return send(pool, *arguments, **options)

    HTTPConnectionPool.urlopen = checked  # type: ignore[method-assign, assignment]


def _is_the_learners(authorization: str, home: Home) -> bool:
    """schedlab's own requests have other credentials, and must go through in order to change labs."""
    secret = re.search(r"(?:Bearer |Credential=)(\w{16,})", authorization)
    return bool(secret and any(secret[1] in file.read_text() for file in (home.kubeconfig, home.tools / "aws-config")))
