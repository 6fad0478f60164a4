"""Files and units, at a node's console."""

import json
import os

from .samples import sample

_CONFIG = "/var/lib/kubelet/config.yaml"
_MANIFESTS = "/etc/kubernetes/manifests"
_ODD_BYTES = (
    b"caf\xe9",
    b"\xff\xfe",
    b"\xed\xa0\x80",
    "Zoë \u2028 \U0001f600".encode(),
    b"a\r\nb\x1b[0m",
    b"\xef\xbb\xbfa",
)


def keep_notes(learner):
    node, folder = learner.worker(), f"/tmp/{learner.name()}"
    then = learner.pick(["echo two >> a", "cp a b", "mv a b", "rm a", "sed -i.bak s/one/1/ a", "mkdir empty; touch b"])
    learner.ssh(node, f"mkdir -p {folder} && cd {folder} && echo one > a && {then}")
    if learner.maybe(0.2):
        learner.ssh(node, f"rm -r {folder}")


def write_odd_bytes(learner):
    node, path, odd = learner.worker(), f"/tmp/{learner.name()}", learner.pick(_ODD_BYTES)
    way = learner.pick(["piped", "typed", "as a name"])
    if way == "piped":
        learner.ssh(node, f"tee {path}", stdin=odd + b"\x00\n")
    elif way == "typed":
        learner.ssh(node, f"echo '{os.fsdecode(odd)}' > {path}")
    else:
        learner.ssh(node, f"touch '{path}{os.fsdecode(odd)}'")


def use_systemctl(learner):
    node, unit = learner.worker(), learner.pick(["kubelet", "kubelet", "containerd"])
    do, undo = learner.pick([("stop", "start"), ("disable", "enable"), ("restart", "daemon-reload")])
    learner.ssh(node, f"sudo systemctl {do} {unit}")
    if learner.maybe(0.8):
        learner.pause(0, 1)
        learner.ssh(node, f"sudo systemctl {undo}" if undo == "daemon-reload" else f"sudo systemctl {undo} {unit}")


def edit_the_kubelets_file(learner):
    node, line = learner.worker(), learner.pick(["maxPods: 50", "# tried this", "not: [yaml"])
    restart = learner.pick(["sudo systemctl restart kubelet", "true"])
    learner.ssh(node, f"sudo cp {_CONFIG} /tmp/good; echo '{line}' | sudo tee -a {_CONFIG}; {restart}")
    if learner.maybe(0.7):
        learner.ssh(node, f"sudo mv /tmp/good {_CONFIG}; {restart}")


def static_pod(learner):
    node, name = learner.worker(), learner.name()
    path, manifest = f"{_MANIFESTS}/{name}.yaml", json.dumps(sample("Pod", name))
    learner.ssh(node, f"sudo mkdir -p {_MANIFESTS}; sudo tee {path}", stdin=manifest.encode())
    if learner.maybe(0.4):
        learner.pause(0, 1)
        learner.ssh(node, f"sudo mv {path} /tmp")


def reboot(learner):
    learner.ssh(learner.worker(), "sudo reboot")


MOVES = {keep_notes: 2, write_odd_bytes: 3, use_systemctl: 3, edit_the_kubelets_file: 2, static_pod: 2, reboot: 1}
