"""Converts what a board or a learner's home stored in the first format of messages."""

import json
import re

from schedlab_clusters.kube.objects import Json

from .messages import Status

_DRILL = re.compile(r"drill-\d(-[a-z]+)*-\d+")


def converted_labs(labs: Json) -> Json:
    return {lab: {"is_drill": bool(_DRILL.fullmatch(lab))} | outcome for lab, outcome in labs.items()}


def converted_status(stored: str) -> Status:
    """Raises ValueError if it is not a status."""
    try:
        status = json.loads(stored)
        status.pop("format", None)
        status["labs"] = converted_labs(status.pop("older_labs", {}) | status.get("labs", {}))
        if work := status.get("work"):
            # The first release stored only the first check's title.
            titles = work.get("titles", {}) | dict.fromkeys(work["missed"][:1], work["stuck_on"])
            work["missed"] = {check: titles.get(check, "") for check in work["missed"]}
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError(f"a stored status cannot be read ({error!r})") from error
    return Status.model_validate(status)
