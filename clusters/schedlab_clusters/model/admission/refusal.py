"""One reason why the API server refuses a pod."""

from typing import NamedTuple


class Refusal(NamedTuple):
    plugin: str  # upstream's name, or "Validation"
    message: str
    missing_kind: str = ""  # if the pod names an object that was not found
