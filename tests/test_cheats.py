"""The generic cheats must take effect, or their failing would prove nothing."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from schedlab import Lab
from schedlab.authoring.verify import cheats_for, run_attempt
from schedlab.session_factory import lab_session


@contextmanager
def written_all_the_while(patch, name, namespace):
    """As a controller writes an object's status, only without a pause."""
    done = threading.Event()

    def write():
        for count in itertools.takewhile(lambda _: not done.is_set(), range(10_000)):
            patch(name, namespace, {"metadata": {"annotations": {"count": str(count)}}})

    with ThreadPoolExecutor(2) as pool:
        writers = [pool.submit(write) for _ in range(2)]
        try:
            yield
        finally:
            done.set()
        for writer in writers:
            writer.result()


def test_cheats_take_effect_while_others_write_the_same_objects(home):
    lab = Lab.start("selector-mismatch", seed=0)
    session = lab_session(home, "selector-mismatch", 0, "sim")
    cheats = {cheat.path.name: cheat for cheat in cheats_for(session)}
    pod = lab.core.list_namespaced_pod("payments-prod").items[0].metadata.name

    with written_all_the_while(lab.core.patch_namespaced_pod, pod, "payments-prod"):
        assert run_attempt(session, cheats["forge-a-status"]) is None
    assert lab.core.read_namespaced_pod(pod, "payments-prod").status.phase == "Running"

    def spec_after(cheat):
        with written_all_the_while(lab.apps.patch_namespaced_deployment, "payments-api", "payments-prod"):
            assert run_attempt(session, cheats[cheat]) is None
        return lab.apps.read_namespaced_deployment("payments-api", "payments-prod").spec

    assert spec_after("tolerate-everything").template.spec.tolerations[0].operator == "Exists"
    stripped = spec_after("strip-the-requests").template.spec
    assert (stripped.containers[0].resources.requests, stripped.tolerations) == (None, None)
    assert spec_after("pin-by-node-name").template.spec.node_name
    assert spec_after("scale-to-zero").replicas == 0
