"""Private, throwaway clusters, for work that must not touch the user's lab."""

import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from queue import SimpleQueue
from typing import TypeVar

from schedlab_clusters.backends import every_cluster

from ..home import Home

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


@contextmanager
def scratch_home() -> Iterator[Home]:
    with tempfile.TemporaryDirectory(prefix="schedlab-", ignore_cleanup_errors=True) as folder, ExitStack() as clusters:
        for cluster in every_cluster(Path(folder)):
            clusters.enter_context(cluster.ephemeral())
        yield Home(Path(folder))


def on_scratch_clusters(
    work: Callable[[Home, Task], Outcome], tasks: Iterable[Task], jobs: int
) -> Generator[Outcome, None, None]:
    """Yield results in task order. Each cluster starts when first needed, and runs one task after another."""
    idle: SimpleQueue[Home] = SimpleQueue()

    def with_a_home(task: Task) -> Outcome:
        home = idle.get()
        try:
            return work(home, task)
        finally:
            idle.put(home)

    with ExitStack() as cleanup:
        homes = [cleanup.enter_context(scratch_home()) for _ in range(jobs)]
        for home in homes:
            idle.put(home)
        pool = cleanup.enter_context(ThreadPoolExecutor(jobs))
        try:
            yield from pool.map(with_a_home, tasks)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            # This cuts short whatever is running, so that the pool ends soon.
            for home in homes:
                for cluster in every_cluster(home.folder):
                    cluster.stop()
