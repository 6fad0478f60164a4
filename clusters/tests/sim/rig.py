"""Drives a simulator with the real kubectl."""

import json
import subprocess
import time
from contextlib import suppress

import psutil

from schedlab_clusters.layout import Layout
from schedlab_clusters.parts.settling import still_changing


def eventually(read, seconds=60):
    """The first true value that `read` returns."""
    deadline = time.monotonic() + seconds
    while not (value := read()):
        assert time.monotonic() < deadline, f"still {value!r} after {seconds} s"
        time.sleep(0.05)
    return value


def live_processes(wanted):
    """Ask what you need of a process in `wanted`: there, one that ends meanwhile is left out and raises nothing."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            if wanted(process) and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def processes_in(folder, word=""):
    """Those that work in this folder, as all of a simulator's do, and have an argument that ends in this word."""
    return live_processes(
        lambda p: p.cwd().startswith(str(folder)) and (not word or any(part.endswith(word) for part in p.cmdline()))
    )


def listening(processes):
    addresses = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            addresses += [c.laddr for c in process.net_connections() if c.status == psutil.CONN_LISTEN]
    return addresses


def pod(name, *, container=None, annotations=None, **spec):
    containers = [{"name": "web", "image": "nginx:1.29", **(container or {})}]
    metadata = {"name": name, "labels": {"app": name}, "annotations": annotations or {}}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"containers": containers, **spec}}


def deployment(name, replicas, **pod_fields):
    template = pod(name, **pod_fields)
    spec = {
        "replicas": replicas,
        "selector": {"matchLabels": {"app": name}},
        "template": {"metadata": {"labels": {"app": name}}, "spec": template["spec"]},
    }
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}


def asking(cpu):
    return {"resources": {"requests": {"cpu": cpu}}}


class Rig:
    def __init__(self, cluster, folder, layout):
        self.cluster, access = cluster, cluster.access()
        (folder / "kubeconfig").write_text(json.dumps(access.kubeconfig))
        self.command = [
            access.kubectl,
            f"--kubeconfig={folder / 'kubeconfig'}",
            f"--cache-dir={folder.parent / 'kube'}",
        ]
        self.rebuild(layout)

    def rebuild(self, layout):
        with self.cluster.stage(Layout.model_validate(layout)):
            self.settle()

    def settle(self):
        eventually(lambda: still_changing(self.cluster.snapshot(), {"default", "kube-system"}) is None)

    def attempt(self, *arguments, stdin=""):
        return subprocess.run(
            [*self.command, *arguments], input=stdin, capture_output=True, text=True, env={"KUBERC": "off"}
        )

    def kubectl(self, *arguments, stdin=""):
        done = self.attempt(*arguments, stdin=stdin)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def apply(self, *objects):
        self.kubectl("apply", "--validate=false", "-f", "-", stdin="\n".join(map(json.dumps, objects)))

    def pods(self, app=None):
        found = [p for p in self.cluster.snapshot().of_kind("Pod") if p["metadata"]["namespace"] == "default"]
        return [p for p in found if app in (None, p["metadata"].get("labels", {}).get("app"))]

    def shown(self, name):
        """The STATUS column of `kubectl get pod`."""
        return self.kubectl("get", "pod", name, "--no-headers").split()[2]

    def events(self, name):
        """By reason, the last message about the object of this name."""
        events = self.cluster.snapshot().events
        return {e["reason"]: e.get("message") for e in events if e["involvedObject"].get("name") == name}

    def event(self, name, reason):
        return eventually(lambda: self.events(name).get(reason))
