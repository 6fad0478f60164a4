"""What the scheduler sends and says when it puts a pod on a node."""

from .notice import Notice
from .objects import Json, name_of, namespace_of


def binding_of(pod: Json, node: str, annotations: Json) -> Json:
    """The API server copies the annotations to the pod."""
    return {"metadata": {"name": name_of(pod), "annotations": annotations}, "target": {"name": node}}


def scheduled_notice(pod: Json, node: str) -> Notice:
    return Notice("Scheduled", f"Successfully assigned {namespace_of(pod)}/{name_of(pod)} to {node}")
