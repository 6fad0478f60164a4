"""Sets schedlab up in .venv, beside this file, and runs it.

python3 run.py           open the labs in JupyterLab
python3 run.py test      run the first tier of tests; further arguments go to pytest
python3 run.py ARGS      the same as: schedlab ARGS
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / "bin" / "python")
OLDEST_PYTHON = (3, 11)


def install(requirement: str) -> None:
    # A virtual environment holds absolute paths, so a checkout that has moved needs a new one.
    recipe = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()[:16]
    done = VENV / f"installed-{recipe}{requirement}"
    if done.exists() and Path(PYTHON).exists():
        return
    print("Installing schedlab into .venv. This takes about a minute, once.", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", str(VENV)], stdout=sys.stderr):
        sys.exit("Python could not make a virtual environment. On Debian and Ubuntu: sudo apt install python3-venv")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", requirement]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("pip could not install schedlab's libraries. It needs the network once: connect, and run this again.")
    done.touch()


def main(arguments: "list[str]") -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"schedlab needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if sys.platform == "win32":
        sys.exit("The Kubernetes servers are not built for Windows. Run schedlab inside WSL2.")
    # As activating it would. nbgrader runs other programs of the environment by name.
    os.environ["PATH"] = os.pathsep.join([str(VENV / "bin"), os.environ.get("PATH", os.defpath)])
    if arguments[:1] == ["test"]:
        install(".[test]")
        os.chdir(ROOT)
        first_tier = ["-m", "first", "--numprocesses=3", "--dist=worksteal"]
        os.execv(PYTHON, [PYTHON, "-m", "pytest", *first_tier, *arguments[1:]])
    install(".")
    os.execv(PYTHON, [PYTHON, "-P", "-m", "schedlab", *arguments])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
