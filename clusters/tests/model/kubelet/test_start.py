"""The messages with which the kubelet and the control plane fail to start, compared with the real programs'."""

import re
import subprocess
from functools import partial

import pytest

from schedlab_clusters.controlplane import programs
from schedlab_clusters.controlplane.programs import flag_types
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.layout import Machine
from schedlab_clusters.model.machine.components import program_of
from schedlab_clusters.model.machine.kubelet_flags import FLAG_TYPES
from schedlab_clusters.model.machine.stock import Site, component_manifest
from schedlab_clusters.model.machine.system import System

SITE = Site(Machine.model_validate({"name": "a", "control-plane": True}), "v1.34.3", ("a",))
CONFIG = "/var/lib/kubelet/config.yaml"
STOCK = System(SITE, 0).files


@pytest.fixture
def real():
    return programs.ensure(lambda done, total: None)


@pytest.fixture
def kubelet(real):
    if not (real / "kubelet").exists():
        pytest.skip("this platform has no kubelet")
    return real / "kubelet"


def failure_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, env={}, timeout=120)
    assert done.returncode == 1
    return done.stderr


def cause_in(line):
    return re.sub(r'^.*"command failed" err=', "", line)


def test_the_kubelets_flags_are_the_real_ones(kubelet):
    assert flag_types(kubelet.parent, "kubelet").keys() == FLAG_TYPES.keys()


@pytest.mark.parametrize(
    ("old", "new", "flags"),
    [
        ("maxPods: 110", "maxPods: many", ""),
        ("rotateCertificates: true", "rotateCertificates: 1", ""),
        ("syncFrequency: 0s", "syncFrequency: soon", ""),
        (STOCK[CONFIG], "", ""),
        ("", "", "--no-such-flag=1"),
        ("", "", "--max-pods=many"),
        ("", "", "--config=/no/such/file.yaml"),
    ],
    ids=range(7),
)
def test_a_broken_kubelet_logs_what_the_real_one_does(kubelet, tmp_path, old, new, flags):
    file, text = tmp_path / "config.yaml", STOCK[CONFIG].replace(old, new)
    file.write_text(text)
    system = System(SITE, 0)
    system.write({CONFIG: text, "/etc/default/kubelet": f"KUBELET_EXTRA_ARGS={flags}"}, 1)
    assert system.kubelet, "it reads its files only when it starts"
    system.stop("kubelet", 2)
    system.start("kubelet", 2)
    assert system.units["kubelet"].state == "auto-restart"
    [line] = [text for _, _, text in system.units["kubelet"].log if "command failed" in text]
    assert cause_in(line) in failure_of(kubelet, f"--config={file}", *flags.split()).replace(str(file), CONFIG)


@pytest.mark.parametrize("name", ["kube-scheduler", "kube-controller-manager"])
@pytest.mark.parametrize("word", ["--no-such-flag=1", "--leader-elect=maybe", "--kubeconfig=/no/such.conf", "extra"])
def test_a_broken_component_logs_what_the_real_one_does(real, name, word):
    pod = component_manifest(name, SITE.release)
    assert program_of(pod, STOCK, SITE, partial(flag_types, real)).works
    pod["spec"]["containers"][0]["command"].append(word)
    program = program_of(pod, STOCK, SITE, partial(flag_types, real))
    assert program.exits
    assert cause_in(program.error).removeprefix("Error: ") in failure_of(real / name, "--secure-port=0", word)


def test_a_kubeconfig_that_is_not_mounted_is_missing(real):
    pod = component_manifest("kube-scheduler", SITE.release)
    pod["spec"]["containers"][0]["volumeMounts"] = []
    assert (
        "stat /etc/kubernetes/scheduler.conf: no such file"
        in program_of(pod, STOCK, SITE, partial(flag_types, real)).error
    )


def test_a_changed_unit_counts_only_after_a_reload():
    system, drop_in = System(SITE, 0), "/usr/lib/systemd/system/kubelet.service.d/10-kubeadm.conf"
    system.write({drop_in: STOCK[drop_in].replace("/usr/bin/kubelet", "/usr/local/bin/kubelet")}, 1)
    for expected in ("0/SUCCESS", "203/EXEC"):
        system.stop("kubelet", 2)
        system.start("kubelet", 2)
        assert system.units["kubelet"].exit_status == expected
        assert not system.kubelet_state()["works_after_restart"]
        system.reload(2)


@pytest.mark.parametrize(
    "changes",
    [
        {"relative": ""},
        {"/tmp/../etc/x": ""},
        {"/tmp/a\nb": ""},
        {"/tmp/big": "x" * 70_000},
        {"/tmp/map": {"a": 1}},
        {f"{CONFIG}/below": ""},
        {f"/tmp/{number}": "" for number in range(400)},
    ],
    ids=range(7),
)
def test_a_write_that_is_refused_changes_nothing(changes):
    system = System(SITE, 0)
    with pytest.raises(SchedlabError):
        system.write({"/tmp/fine": "", **changes}, 1)
    assert system.files == STOCK


@pytest.mark.parametrize("heading", ["", "[Unit]\n", "[service]\n"])
def test_a_line_outside_the_service_section_is_ignored(heading):
    system = System(SITE, 0)
    system.write({"/etc/systemd/system/kubelet.service.d/20.conf": f"{heading}ExecStart=\nExecStart=/absent\n"}, 1)
    system.boot(2)
    assert system.kubelet and "gnoring" in "".join(text for _, _, text in system.units["kubelet"].log)
