"""Each way to install, outside the checkout, runs a lab to a pass."""

import json
import os
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from schedlab_clusters.controlplane import programs

from .running import FIX, committed_copy, run

pytestmark = [pytest.mark.install, pytest.mark.timeout(900)]


@pytest.fixture
def repository(tmp_path):
    return committed_copy(tmp_path / "repository")


A_LAB = f"""
schedlab doctor >&2; schedlab start selector-mismatch >&2
eval "$(schedlab env)"
({FIX}) >&2
schedlab check --json
"""
# Run in the folder of a user who has nothing else. $PYTHON is an interpreter, and $GIVEN has what is handed out.
IN_A_VENV = '"$PYTHON" -m venv venv; PATH=$HOME/venv/bin:$PATH; pip install --quiet'
WAYS = {
    "wheel": f'{IN_A_VENV} "$GIVEN"/dist/*.whl',
    "sdist": f'{IN_A_VENV} "$GIVEN"/dist/*.tar.gz',
    "git": f'git clone -q "$GIVEN/repository.bundle" clone; {IN_A_VENV} "git+file://$HOME/clone"; rm -rf clone',
    "pipx": f'{IN_A_VENV} pipx; pipx install --quiet "$GIVEN"/dist/*.whl',
    "uv": f'{IN_A_VENV} uv; uv tool install --quiet --python "$PYTHON" "$GIVEN"/dist/*.whl',
    "conda": """
        git clone -q "$GIVEN/repository.bundle" clone
        sed -i "s/python>=.*/python=$VERSION/" clone/environment.yml
        (cd clone; micromamba create --yes --quiet -p ~/env -f environment.yml); rm -rf clone
        PATH=$HOME/env/bin:$PATH; export SCHEDLAB_CACHE=/nonexistent""",
}
NOBODY = 65534


def pass_a_lab(prefix, repository):
    shutil.rmtree(repository)
    done = run(["bash", "-ec", A_LAB], cwd=prefix, env=os.environ | {"PATH": f"{prefix}/bin:{os.defpath}"})
    assert json.loads(done.stdout)["score"] == 100


def test_a_wheel_built_from_the_sdist(own_home, repository, tmp_path):
    run([sys.executable, "-m", "build", "--outdir", tmp_path / "dist", repository])
    run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"])
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "venv/bin/python"]
    run([*pip, "install", "--quiet", "--no-deps", *tmp_path.glob("dist/*.whl")])
    # The libraries are borrowed, which saves a minute. That folder's own .pth files, and so the checkout, are not.
    next(tmp_path.glob("venv/lib/*/site-packages")).joinpath("borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pass_a_lab(tmp_path / "venv", repository)


@pytest.fixture(scope="module")
def given():
    """A folder that anyone can read, with the packages, the repository and the Kubernetes programs."""
    assert shutil.which("micromamba") and os.geteuid() == 0, "these need micromamba, and root to become another user"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        repository = committed_copy(folder / "repository")
        run([sys.executable, "-m", "build", "--outdir", folder / "dist", repository])
        run(["git", "bundle", "create", folder / "repository.bundle", "HEAD"], cwd=repository)
        shutil.rmtree(repository)
        shutil.copytree(
            programs.ensure(lambda done, total: None).parent, folder / "cache" / programs.cached_prefix().name
        )
        for version in ("3.11", "3.13"):
            run(
                [
                    "micromamba",
                    "create",
                    "-yq",
                    "--always-copy",
                    "-p",
                    folder / version,
                    "-c",
                    "conda-forge",
                    f"python={version}",
                ]
            )
        run(["chmod", "-R", "a+rX", folder])
        yield folder


@pytest.mark.exhaustive
@pytest.mark.parametrize("version", ["3.11", "3.13"])
@pytest.mark.parametrize("way", WAYS)
def test_from_scratch_as_a_user_with_no_rights(given, way, version):
    with tempfile.TemporaryDirectory() as home:
        os.chown(home, NOBODY, NOBODY)
        # What is left tells the installers where this machine gets its packages.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("SCHEDLAB_", "XDG_", "MAMBA_", "PYTHON"))}
        environment = inherited | {
            "HOME": home,
            "PATH": f"{home}/.local/bin:{Path(shutil.which('micromamba')).parent}:{os.defpath}",
            "SCHEDLAB_CACHE": str(given / "cache"),
            "GIVEN": str(given),
            "PYTHON": str(given / version / "bin/python"),
            "VERSION": version,
        }
        script = f"{{ {WAYS[way]}\n}} >&2\ntrap 'schedlab stop >&2' EXIT\n{A_LAB}"
        done = run(["bash", "-ec", script], cwd=home, env=environment, user=NOBODY, group=NOBODY, extra_groups=[])
        assert json.loads(done.stdout)["score"] == 100
