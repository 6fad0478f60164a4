"""A control plane that stalls, as on a busy computer."""

import random
import threading
from contextlib import contextmanager, suppress

import psutil

from clusters.tests.sim.rig import processes_in

PAUSABLE = ("/etcd", "/kube-apiserver", "/kube-controller-manager", "/kube-scheduler")


@contextmanager
def paused_at_random(folder, seed):
    """Suspends one program of this home's control plane at a time."""
    chance, is_over = random.Random(seed), threading.Event()

    def pause():
        programs = []
        while not is_over.wait(chance.uniform(0.05, 1.5)):
            if len(programs := [each for each in programs if each.is_running()]) < len(PAUSABLE):
                programs = [each for name in PAUSABLE for each in processes_in(folder, name)]
            with suppress(psutil.NoSuchProcess, IndexError):
                (program := chance.choice(programs)).suspend()
                is_over.wait(chance.choice([0.2, 1, 4]))
                program.resume()

    thread = threading.Thread(target=pause)
    thread.start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()
