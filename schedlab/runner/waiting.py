"""Waits, for a bounded time, until a cluster is in some state."""

import time
from collections.abc import Callable

from schedlab_clusters.cluster import Reader
from schedlab_clusters.state.snapshot import Snapshot


def wait_for(
    cluster: Reader, obstacle: Callable[[Snapshot], str | None], seconds: float, *, is_exact: bool = True
) -> tuple[Snapshot, str | None]:
    """Read the cluster until `obstacle` returns None or the time is up. Returns the last snapshot, and its obstacle.

    Without `is_exact`, that snapshot comes from the cache, and must not be graded.
    """
    deadline, seen = time.monotonic() + seconds, cluster.wait_for_change(0, 0)
    while True:
        began = time.monotonic()
        # A reading takes a moment, and can mix before and after. Two clear ones in a row cannot.
        if obstacle(cluster.cached_snapshot()) is None or began > deadline:
            snapshot = cluster.snapshot() if is_exact else cluster.cached_snapshot()
            found = obstacle(snapshot)
            if found is None or began > deadline:
                return snapshot, found
        # Reading without a pause would take the processor from the controllers that are being waited for.
        time.sleep(min(max(2 * (time.monotonic() - began), 0.02), 0.5))
        seen = cluster.wait_for_change(seen, 0.25)
