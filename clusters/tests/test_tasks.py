import asyncio

import pytest

from schedlab_clusters.client.tasks import Tasks
from schedlab_clusters.errors import ApiError, ClusterUnavailable


def fail_and_then_succeed(*errors):
    async def run():
        tasks, left, is_over = Tasks(), list(errors), asyncio.Event()

        async def work():
            if left:
                raise left.pop()
            is_over.set()

        tasks.start(work)
        await is_over.wait()
        tasks.require_no_crash()

    asyncio.run(run())


def test_a_bug_that_repeats_keeps_the_cluster_from_being_graded():
    with pytest.raises(ClusterUnavailable, match=r"KeyError.*not your mistake"):
        fail_and_then_succeed(KeyError("spec"), KeyError("spec"))


def test_a_single_crash_or_a_refusal_does_not(caplog):
    fail_and_then_succeed(ApiError(500, "a webhook"), ApiError(500, "a webhook"), KeyError("spec"))
    assert caplog.text.count("Retrying") == 2
