"""How many pods a Job's controller wants, and when the Job is over."""

from ...kube.objects import Json, condition, dig


def wanted_pods(job: Json, active: int) -> int:
    spec = job["spec"]
    if spec.get("suspend") or is_ending(job) or has_ended(job):
        return 0
    if "completions" not in spec:
        # In a work queue, one success means that no work is left to start on.
        return active if _succeeded(job) else int(spec["parallelism"])
    left = max(spec["completions"] - _succeeded(job), 0)
    return int(min(spec["parallelism"], left))


def has_done_its_work(job: Json, active: int) -> bool:
    if "completions" in job["spec"]:
        return bool(_succeeded(job) >= job["spec"]["completions"])
    return _succeeded(job) > 0 and active == 0


def is_ending(job: Json) -> bool:
    """Whether its outcome is decided. It ends only after its last pod has."""
    return _holds(job, "FailureTarget") or _holds(job, "SuccessCriteriaMet")


def has_ended(job: Json) -> bool:
    return _holds(job, "Complete") or _holds(job, "Failed")


def _succeeded(job: Json) -> int:
    return dig(job, "status", "succeeded") or 0


def _holds(job: Json, kind: str) -> bool:
    return condition(job, kind).get("status") == "True"
