"""Decides when a replay lets the node controller notice a kubelet that has stopped.

Live, the kubelet may have been back before that. So its lease is kept fresh until the journal shows that it was missed:
by a pod that was unready or evicted there, by a failure of its machine, or by the time that has passed.
"""

from ...client.informer import Informer
from ...journal.steps import Step
from ...kube.objects import is_ready
from .nodes import Nodes

# This is longer than the grace period on the simulator and on kind, either of which may have recorded the journal.
_SURELY_NOTICED_SECONDS = 25


class Silence:
    def __init__(self, informer: Informer, nodes: Nodes) -> None:
        self._informer, self._nodes = informer, nodes
        self._began: dict[str, float] = {}  # by node, in the journal's time
        self._last_step_time = 0.0

    def before_step(self, step: Step) -> None:
        for name, host in self._nodes.hosts.items():
            if host.is_up:
                self._began.pop(name, None)
                self._nodes.unnoticed.discard(name)
            elif name not in self._began:
                self._began[name] = self._last_step_time
                if self._last_step_time and is_ready(self._informer.nodes.get(name, {})):
                    self._nodes.unnoticed.add(name)
                    self._nodes.wake(name)
        self._last_step_time = step.time or 0
        for name, began in self._began.items():
            if self._last_step_time > began + _SURELY_NOTICED_SECONDS:
                self._nodes.unnoticed.discard(name)
