"""A token-bucket rate limit for each caller."""

import time
from collections.abc import Callable, Hashable

_MOST_CALLERS = 10_000


class RateLimiter:
    def __init__(self, per_second: float, burst: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_second, self._burst, self._clock = per_second, burst, clock
        self._left: dict[Hashable, tuple[float, float]] = {}

    def spend(self, caller: Hashable) -> bool:
        """Take one token. Return False if there was none."""
        left, then = self._left.get(caller, (self._burst, self._clock()))
        left = min(left + (self._clock() - then) * self._per_second, self._burst)
        if left < 1:
            return False
        self._left.pop(caller, None)
        self._left[caller] = left - 1, self._clock()
        if len(self._left) > _MOST_CALLERS:
            del self._left[next(iter(self._left))]
        return True
