"""A seeded learner who does not know what they are doing, and works through the real kubectl, ssh and aws."""

import json
import os
import random
import shlex
import subprocess
import time

from schedlab.authoring.verify import run_attempt
from schedlab.lab_shell.environment import lab_environment
from schedlab_clusters.kube.objects import CONTROL_PLANE, labels_of

from .moves import MOVES
from .moves.machines import restore


class ConfusedLearner:
    """A move is a function that takes the learner. One that the cluster refuses is logged, and the learner goes on."""

    def __init__(self, seed, log):
        self.random, self.log, self.count = random.Random(seed), log, 0
        self.session = None
        self.failed_nodes = []
        self.secret_values = []  # none of them may be in a journal that is handed in

    def work(self, session, moves):
        self.session = session
        for _ in range(moves):
            self.make_a_move()
        if self.maybe(0.8):
            while self.failed_nodes:
                restore(self, self.failed_nodes.pop())
        self.failed_nodes.clear()

    def try_to_finish(self):
        if self.session.is_graded and self.maybe(0.7):
            fix = self.pick(self.session.scenario.fixes())
            # After a mess, a fix may fail, or wait for something that never comes.
            self.log.append(f"{fix.path.name}: {run_attempt(self.session, fix, seconds=20) or 'ran'}"[:300])
        if self.maybe(0.3):
            self.make_a_move()

    def make_a_move(self):
        [move] = self.random.choices(list(MOVES), MOVES.values())
        self.log.append(f"# {move.__name__}")
        move(self)

    def run(self, *command, stdin=b"", about=""):
        """Returns its output, or None if it failed."""
        environment = lab_environment(self.session.home, os.environ)
        environment.pop("SCHEDLAB_NOTEBOOK_LAB", None)
        done = subprocess.run(command, input=stdin, env=environment, capture_output=True, timeout=120)
        refusal = f" -> {done.stderr.decode(errors='replace').strip()[:300]}" if done.returncode else ""
        self.log.append(f"{shlex.join(command)[:300]} {about}".strip() + refusal)
        return None if done.returncode else done.stdout.decode(errors="replace")

    def kubectl(self, words, *more):
        return self.run("kubectl", *words.split(), *more)

    def send(self, words, *objects):
        text = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
        about = "< " + ", ".join(map(target_of, objects))
        return self.run("kubectl", *words.split(), "--validate=false", "-f", "-", stdin=text.encode(), about=about)

    def create(self, *objects):
        return self.send("create", *objects)

    def patch(self, obj, patch, flags=""):
        return self.kubectl(f"patch {target_of(obj)} {flags} --type=merge -p", json.dumps(patch))

    def delete(self, obj, flags=""):
        return self.kubectl(f"delete {target_of(obj)} --wait=false {flags}")

    def get(self, obj):
        found = self.kubectl(f"get {target_of(obj)} -o json")
        return found and json.loads(found)

    def ssh(self, node, script, stdin=b""):
        return self.run("ssh", node, script, stdin=stdin)

    def pause(self, *seconds):
        """How long the learner thinks is the input here. Each time is a third as likely as the one before it."""
        [chosen] = self.random.choices(seconds, [3**-place for place in range(len(seconds))])
        if chosen:
            self.log.append(f"wait {chosen}")
            time.sleep(chosen)

    def maybe(self, likelihood):
        return self.random.random() < likelihood

    def pick(self, things):
        return self.random.choice(things) if things else None

    def name(self):
        self.count += 1
        return f"scratch-{self.count}"

    def state(self):
        return self.session.cluster.cached_snapshot()

    def deployment(self):
        found = [w for w in self.state().workloads if w.kind == "Deployment" and w.namespace != "kube-system"]
        return self.pick(sorted(found, key=lambda each: each.name))

    def worker(self):
        nodes = self.state().nodes
        return self.pick(sorted(name for name, node in nodes.items() if CONTROL_PLANE not in labels_of(node)))

    def namespace(self):
        return self.pick(sorted({"default", *self.session.scenario.namespaces}))


def target_of(obj):
    """In kubectl's words."""
    group, metadata = obj["apiVersion"].rpartition("/")[0], obj["metadata"]
    target = f"{obj['kind'].lower()}.{group}".removesuffix(".") + f"/{metadata['name']}"
    return f"{target} -n {metadata['namespace']}" if "namespace" in metadata else target
