"""Once imported, fails a test that starts a simulator without saying so, which would slow the first tier down.

It guards the test's own process, and the commands that `tests.running.schedlab` forks.
"""

import os
from functools import wraps

from schedlab_clusters.sim.cluster import SimCluster

FORBIDDEN = "TEST_MAY_START_NO_CLUSTER"


def _guarded(start):
    @wraps(start)
    def start_if_allowed(*arguments, **options):
        assert FORBIDDEN not in os.environ, "This test starts a cluster. Mark it with @pytest.mark.cluster."
        return start(*arguments, **options)

    return start_if_allowed


SimCluster.start = _guarded(SimCluster.start)
