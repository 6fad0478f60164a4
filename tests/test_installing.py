"""Each way to install, outside the checkout, runs a lab to a pass."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from .running import FIX, run

pytestmark = [pytest.mark.install, pytest.mark.timeout(900)]
CHECKOUT = Path(__file__).resolve().parent.parent


@pytest.fixture
def repository(tmp_path):
    """The files that git tracks, as they are now, committed to a repository of their own."""
    folder = tmp_path / "repository"
    for name in run(["git", "ls-files", "-z"], cwd=CHECKOUT).stdout.split("\0")[:-1]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(CHECKOUT / name, folder / name)
    commit = "git init -q && git add . && git -c user.name=test -c user.email=test@example.test commit -qm All"
    run(["sh", "-c", commit], cwd=folder)
    return folder


def pip_install(requirement, prefix):
    run([sys.executable, "-m", "venv", prefix])
    run([prefix / "bin/python", "-m", "pip", "install", "--quiet", "--no-compile", requirement])


def pass_a_lab(prefix, repository):
    shutil.rmtree(repository)
    script = f'schedlab doctor >&2; schedlab start selector-mismatch >&2\neval "$(schedlab env)"\n({FIX}) >&2\n'
    environment = os.environ | {"PATH": f"{prefix}/bin:{os.defpath}"}
    done = run(["bash", "-ec", f"{script}schedlab check --json"], cwd=prefix, env=environment)
    assert json.loads(done.stdout)["score"] == 100


def test_a_wheel_built_from_the_sdist(own_home, repository, tmp_path):
    run([sys.executable, "-m", "build", "--outdir", tmp_path / "dist", repository])
    pip_install(next(tmp_path.glob("dist/*.whl")), tmp_path / "venv")
    pass_a_lab(tmp_path / "venv", repository)


def test_a_git_url(own_home, repository, tmp_path):
    pip_install(f"git+{repository.as_uri()}", tmp_path / "venv")
    pass_a_lab(tmp_path / "venv", repository)


def test_environment_yml_brings_the_programs_too(own_home, repository, tmp_path, monkeypatch):
    assert shutil.which("micromamba"), "install micromamba"
    monkeypatch.setenv("SCHEDLAB_CACHE", str(tmp_path / "cache"))
    run(["micromamba", "create", "--yes", "--quiet", "-p", tmp_path / "env", "-f", "environment.yml"], cwd=repository)
    pass_a_lab(tmp_path / "env", repository)
    assert not (tmp_path / "cache").exists()
