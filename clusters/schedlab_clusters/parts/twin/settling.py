"""What stays in a twin as it was in the cluster that it comes from."""

from ...kube.objects import AS_IMPORTED, Json, condition
from ...state.settling import Settling
from ...state.snapshot import Snapshot


class TwinSettling(Settling):
    def keeps_waiting(self, obj: Json, snapshot: Snapshot) -> bool:
        return condition(obj, "MemoryPressure").get("message") == AS_IMPORTED


SETTLING = TwinSettling()
