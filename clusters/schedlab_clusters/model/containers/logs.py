"""A container's log. As on a real node, the oldest part is dropped when it grows."""

from collections import deque

_MOST_LINES = 5000
_MOST_BYTES = 512 * 2**10
_LONGEST_LINE = 16 * 2**10


class Log:
    def __init__(self) -> None:
        self._lines: deque[tuple[float, str]] = deque()  # each text has its line break, except perhaps the last
        self._size = 0
        self._dropped = 0  # how many letters

    def write(self, time: float, data: bytes) -> None:
        kept = data[-_MOST_BYTES:].decode(errors="replace")
        for text in kept.replace("\n", "\n\0").split("\0")[-_MOST_LINES:]:
            if self._lines and not self._lines[-1][1].endswith("\n") and len(self._lines[-1][1]) < _LONGEST_LINE:
                self._lines[-1] = self._lines[-1][0], self._lines[-1][1] + text
            elif text:
                self._lines.append((time, text))
            self._size += len(text)
        while len(self._lines) > _MOST_LINES or self._size > _MOST_BYTES:
            length = len(self._lines.popleft()[1])
            self._size, self._dropped = self._size - length, self._dropped + length

    def until(self, time: float) -> list[tuple[float, str]]:
        return [line for line in self._lines if line[0] <= time]

    def since(self, position: int | None, time: float) -> tuple[str, int]:
        """The text after a position that an earlier call returned, and the position now."""
        text = "".join(text for _, text in self.until(time))
        return "" if position is None else text[max(position - self._dropped, 0) :], self._dropped + len(text)
