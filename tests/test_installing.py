"""Each way to install, outside the checkout, runs a lab to a pass. The hub's test installs from a git URL."""

import json
import os
import shutil
import sys
import sysconfig

import pytest

from .running import FIX, committed_copy, run

pytestmark = [pytest.mark.install, pytest.mark.timeout(900)]


@pytest.fixture
def repository(tmp_path):
    return committed_copy(tmp_path / "repository")


def pass_a_lab(prefix, repository):
    shutil.rmtree(repository)
    script = f'schedlab doctor >&2; schedlab start selector-mismatch >&2\neval "$(schedlab env)"\n({FIX}) >&2\n'
    environment = os.environ | {"PATH": f"{prefix}/bin:{os.defpath}"}
    done = run(["bash", "-ec", f"{script}schedlab check --json"], cwd=prefix, env=environment)
    assert json.loads(done.stdout)["score"] == 100


def test_a_wheel_built_from_the_sdist(own_home, repository, tmp_path):
    run([sys.executable, "-m", "build", "--outdir", tmp_path / "dist", repository])
    run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"])
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "venv/bin/python"]
    run([*pip, "install", "--quiet", "--no-deps", *tmp_path.glob("dist/*.whl")])
    # The libraries are borrowed, which saves a minute. That folder's own .pth files, and so the checkout, are not.
    next(tmp_path.glob("venv/lib/*/site-packages")).joinpath("borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pass_a_lab(tmp_path / "venv", repository)


@pytest.mark.exhaustive
def test_environment_yml_brings_the_programs_too(own_home, repository, tmp_path, monkeypatch):
    assert shutil.which("micromamba"), "install micromamba"
    monkeypatch.setenv("SCHEDLAB_CACHE", str(tmp_path / "cache"))
    run(["micromamba", "create", "--yes", "--quiet", "-p", tmp_path / "env", "-f", "environment.yml"], cwd=repository)
    pass_a_lab(tmp_path / "env", repository)
    assert not (tmp_path / "cache").exists()
