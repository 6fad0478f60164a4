"""What a component says in an event."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    reason: str
    message: str
    warning: bool = False
    field_path: str = ""
