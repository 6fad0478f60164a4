"""Calls the functions that a learner wrote, in a process of their own, for the checks that test them."""

import json
import os
import pwd
import subprocess
import sys
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.objects import Json
from schedlab_grader import Check, Returns

from ..home import Home
from ..lab_shell.environment import lab_environment

# If this variable names a Unix account, the code runs under it. That needs root.
CODE_ACCOUNT = "SCHEDLAB_CODE_ACCOUNT"
_SECONDS = 20
_CALLER = """
import json, os, sys
file, source, function, calls = json.load(sys.stdin)
# Whatever the learner prints must not mix with the answers.
answers = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)

def answer(given):
    try:
        names = {"__name__": file.removesuffix(".py")}
        exec(compile(source, file, "exec"), names)
        if function not in names:
            return {"error": f"{file} does not define it."}
        value = names[function](*given)
    except BaseException as error:
        return {"error": f"{type(error).__name__}: {error}"[:300]}
    try:
        return {"value": json.loads(json.dumps(value))}
    except (TypeError, ValueError):
        return {"error": f"it returns a {type(value).__name__}, which JSON cannot hold."}

json.dump([answer(given) for given in calls], answers)
answers.close()
os._exit(0)
"""


def answers_for(checks: Iterable[Check], files: Mapping[str, str], home: Home) -> dict[str, Json]:
    answers: dict[str, Json] = {}
    for check in checks:
        if isinstance(check, Returns):
            given = [case.given for case in check.cases]
            found = _call(json.dumps([check.file, files.get(check.file, ""), check.function, given]), len(given), home)
            answers |= zip(map(check.key, check.cases), found, strict=True)
    return answers


# The panel grades at every change in the cluster, and the file changes far less often.
@lru_cache(maxsize=16)
def _call(request: str, count: int, home: Home) -> list[Json]:
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-c", _CALLER],
            input=request,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            timeout=_SECONDS,
            **_surroundings(home),
        )
        return list(json.loads(done.stdout))
    except OSError as error:
        raise SchedlabError(f"Python could not be started to run the learner's code: {error}") from error
    except subprocess.TimeoutExpired:
        return [{"error": f"it timed out after {_SECONDS} s."}] * count
    except ValueError:
        return [{"error": "it ended the process."}] * count


def _surroundings(home: Home) -> dict[str, Any]:
    if not (name := os.environ.get(CODE_ACCOUNT)):
        return {"env": lab_environment(home, os.environ)}
    account = pwd.getpwnam(name)
    return {
        "env": {"PATH": os.defpath},
        "cwd": "/",
        "user": account.pw_uid,
        "group": account.pw_gid,
        "extra_groups": [],
    }
