"""Runs one pod's lifecycle with no cluster and no waiting."""

import math

from schedlab_clusters.kube.pod_config import Unmet
from schedlab_clusters.layout import ImageProfile
from schedlab_clusters.model.containers.images import Registry
from schedlab_clusters.model.containers.pod_run import PodRun
from schedlab_clusters.model.containers.sandbox import Surroundings


class Life:
    def __init__(self, image="nginx:1.29", *, spec=None, images=(), name="p", sources=(), **container):
        defaults = {"restartPolicy": "Always", "terminationGracePeriodSeconds": 30}
        spec = {"containers": [{"name": "c", "image": image, **container}], **defaults, **(spec or {})}
        self.pod = {"kind": "Pod", "metadata": {"name": name, "namespace": "shop", "uid": name}, "spec": spec}
        registry = Registry([ImageProfile.model_validate(each) for each in images])
        self.surroundings = Surroundings(dict(sources))
        self.run = PodRun(self.pod, "10.0.0.1", "10.244.1.2", 0, registry, self.surroundings, skips_delays=True)
        self.now = 0

    def at(self, time):
        while (due := self.run.advance(self.now, Unmet(), set())) <= time and due < math.inf:
            self.now = due
        self.now = time
        return self

    def delete(self, grace=30):
        self.pod["metadata"] |= {"deletionTimestamp": "now", "deletionGracePeriodSeconds": grace}
        return self

    @property
    def status(self):
        return self.run.status(self.now)

    @property
    def container(self):
        return self.status["containerStatuses"][0]

    @property
    def shown(self):
        """Its state, whether it is ready, and its restarts."""
        ((state, details),) = self.container["state"].items()
        return details.get("reason", state), self.container["ready"], self.container["restartCount"]

    @property
    def last_exit(self):
        ended = self.container["state"].get("terminated") or self.container["lastState"]["terminated"]
        return ended["reason"], ended["exitCode"]

    def said(self, reason):
        return "\n".join(notice.message for notice in self.run.notices if notice.reason == reason)

    @property
    def log(self):
        return self.log_of("c")

    def log_of(self, name):
        return "".join(text for _, text in self.run.container(name).log(self.now)).removesuffix("\n")
