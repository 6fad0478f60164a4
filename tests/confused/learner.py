"""A seeded learner who does not know what they are doing, and works through the real kubectl and aws."""

import json
import os
import random
import subprocess
import time

from schedlab import SchedlabError
from schedlab.authoring.verify import run_attempt
from schedlab.lab_shell.environment import lab_environment
from schedlab.session_factory import lab_session
from schedlab_clusters.kube.objects import CONTROL_PLANE, is_active, labels_of, name_of, namespace_of, node_of
from schedlab_clusters.parts.autoscaler.share import node_groups

OTHER_LABS = ("missing-toleration", "selector-mismatch")


class ConfusedLearner:
    """Each method whose name starts with `do_` is a move. A move that the cluster refuses is simply lost."""

    def __init__(self, session, seed):
        self.session, self.random, self.log, self.count = session, random.Random(seed), [], 0
        self.failed = []

    def work(self):
        moves = [getattr(self, name) for name in sorted(dir(self)) if name.startswith("do_")]
        for _ in range(self.random.randint(2, 7)):
            self.random.choice(moves)()
        if self.random.random() < 0.8:
            while self.failed:
                self.restore(self.failed.pop())
        if self.random.random() < 0.7:
            fix = self.random.choice(self.session.scenario.fixes())
            # After a mess, a fix may fail, or wait for something that never comes.
            self.log.append(f"{fix.path.name}: {run_attempt(self.session, fix, seconds=20) or 'ran'}"[:200])
        if self.random.random() < 0.3:
            self.random.choice(moves)()

    def run(self, *command, stdin=""):
        environment = lab_environment(self.session.home, os.environ)
        environment.pop("SCHEDLAB_NOTEBOOK_LAB", None)
        done = subprocess.run(command, input=stdin, env=environment, capture_output=True, text=True, timeout=120)
        self.log.append(" ".join(command)[:160] + (f" -> {done.stderr.strip()[:80]}" if done.returncode else ""))

    def kubectl(self, words, *more):
        self.run("kubectl", *words.split(), *more)

    def create(self, *objects):
        self.run("kubectl", "create", "--validate=false", "-f", "-", stdin="\n".join(map(json.dumps, objects)))

    def pause(self, *seconds):
        # How long the learner thinks is the input here.
        self.log.append(f"wait {(chosen := self.random.choice(seconds))}")
        time.sleep(chosen)

    def name(self):
        self.count += 1
        return f"scratch-{self.count}"

    def pick(self, things):
        return self.random.choice(things) if things else None

    def state(self):
        return self.session.cluster.cached_snapshot()

    def deployment(self):
        found = [w for w in self.state().workloads if w.kind == "Deployment" and w.namespace != "kube-system"]
        return self.pick(sorted(found, key=lambda each: each.name))

    def worker(self):
        return self.pick([name for name, node in self.state().nodes.items() if CONTROL_PLANE not in labels_of(node)])

    def namespace(self):
        return self.pick(sorted(self.session.scenario.namespaces)) or "default"

    def pod_spec(self, command, **spec):
        cpu = self.pick(["50m", "500m", "1"])
        container = {"name": "c", "image": "busybox", "command": command, "resources": {"requests": {"cpu": cpu}}}
        return {"containers": [container], **spec}

    def do_wrong_edit(self):
        if not (found := self.deployment()):
            return
        container = found.template["spec"]["containers"][0]["name"]
        change = self.pick(
            [
                {"nodeSelector": {"disk": "none"}},
                {"containers": [{"name": container, "image": "ngnix:1.29"}]},
                {"containers": [{"name": container, "env": [{"name": "TRY", "value": self.name()}]}]},
                {"tolerations": [{"key": "try", "operator": "Exists"}]},
            ]
        )
        target = f"deployment/{found.name} -n {found.namespace}"
        self.kubectl(f"patch {target} -p", json.dumps({"spec": {"template": {"spec": change}}}))
        if self.random.random() < 0.8:
            self.pause(0, 0.5, 2)
            self.kubectl(f"rollout undo {target}")

    def do_restart(self):
        if found := self.deployment():
            self.kubectl(f"rollout restart deployment/{found.name} -n {found.namespace}")

    def do_scale(self):
        if found := self.deployment():
            scale = f"scale deployment/{found.name} -n {found.namespace} --replicas"
            self.kubectl(f"{scale}={max(found.size + self.pick([-1, 1, 3]), 0)}")
            if self.random.random() < 0.8:
                self.pause(0, 1)
                self.kubectl(f"{scale}={found.size}")

    def do_autoscale(self):
        if found := self.deployment():
            where = f"{found.name} -n {found.namespace}"
            self.kubectl(f"autoscale deployment {where} --min={found.size + 1} --max={found.size + 2} --cpu=50%")
            self.pause(0, 2, 16)
            self.kubectl(f"delete hpa {where}")

    def do_scratch_job(self):
        name, namespace = self.name(), self.namespace()
        command = self.pick([["sleep", "1"], ["sleep", "4"], ["sleep", "3600"], ["true"], ["false"]])
        template = {"spec": self.pod_spec(command, restartPolicy="Never")}
        spec = {"template": template, "backoffLimit": 0, "ttlSecondsAfterFinished": self.pick([None, None, 1])}
        self.create(
            {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": name, "namespace": namespace}, "spec": spec}
        )
        self.pause(0, 2, 5)
        if self.random.random() < 0.4:
            self.kubectl(f"delete job {name} -n {namespace} --wait=false")

    def do_scratch_pod(self):
        name, namespace = self.name(), self.namespace()
        self.kubectl(f"run {name} -n {namespace} --image=nginx")
        if self.random.random() < 0.6:
            self.kubectl(f"delete pod {name} -n {namespace} --timeout=5s")

    def do_scratch_volume(self):
        name, where = self.name(), {"namespace": "default"}
        mode = self.pick(["Immediate", "WaitForFirstConsumer"])
        common = {"storageClassName": name, "accessModes": ["ReadWriteOnce"]}
        storage = {"provisioner": "kubernetes.io/no-provisioner", "volumeBindingMode": mode}
        volume = common | {"capacity": {"storage": "1Gi"}, "hostPath": {"path": "/simulated"}}
        claim = common | {"resources": {"requests": {"storage": "1Gi"}}}
        user = self.pod_spec(["sleep", "3600"], volumes=[{"name": "v", "persistentVolumeClaim": {"claimName": name}}])
        self.create(
            {"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": name}, **storage},
            {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": name}, "spec": volume},
            {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": name, **where}, "spec": claim},
            {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, **where}, "spec": user},
        )
        self.pause(0, 2)

    def do_delete_pod(self):
        pods = [pod for pod in self.state().of_kind("Pod") if is_active(pod) and namespace_of(pod) != "kube-system"]
        if pod := self.pick(sorted(pods, key=lambda pod: (name_of(pod)[:-5], node_of(pod)))):
            dry_run = self.pick(["none", "none", "none", "server"])
            self.kubectl(f"delete pod {name_of(pod)} -n {namespace_of(pod)} --wait=false --dry-run={dry_run}")

    def do_edit_node(self):
        node = self.worker()
        do, undo = self.pick(
            [
                (f"label node {node} try=yes --overwrite", f"label node {node} try-"),
                (f"taint node {node} try=yes:NoSchedule", f"taint node {node} try-"),
                (f"taint node {node} try=yes:NoExecute", f"taint node {node} try-"),
                (f"cordon {node}", f"uncordon {node}"),
                (f"drain {node} --ignore-daemonsets --delete-emptydir-data --timeout=3s", f"uncordon {node}"),
            ]
        )
        self.kubectl(do)
        if self.random.random() < 0.85:
            self.pause(0, 1)
            self.kubectl(undo)

    def do_fail_node(self):
        self.log.append(f"fail {(node := self.worker())}")
        try:
            self.session.fail_node(node)
        except SchedlabError as error:
            self.log.append(str(error))
            return
        self.pause(0, 2, 7)
        if self.random.random() < 0.6:
            self.restore(node)
        else:
            self.failed.append(node)

    def restore(self, node):
        if node in self.state().machines:
            self.log.append(f"restore {node}")
            self.session.restore_node(node)

    def do_cloud_call(self):
        if group := self.pick([group for group in node_groups(self.state()) if group.max > group.min]):
            size = min(max(group.size + self.pick([-2, -1, 1]), group.min), group.max)
            named = ["--auto-scaling-group-name", group.name]
            self.run("aws", "autoscaling", "set-desired-capacity", *named, "--desired-capacity", str(size))
            self.pause(0, 6, 20, 70)

    def do_wait(self):
        self.pause(1, 3, 8)

    def do_switch_lab(self):
        other = next(lab for lab in OTHER_LABS if lab != self.session.spec.lab)
        lab_session(self.session.home, other, 0, "sim").start()
        self.log.append(f"switch to {other} and back: {self.session.start()}")
