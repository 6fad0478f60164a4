"""Looks into real containers, for the checks that ask what one has."""

from urllib.parse import urlencode

from ..errors import ApiError, ClusterUnavailable
from ..parts.inside.part import Insides
from ..state.inquiry import Look, Seen


class RealInsides(Insides):
    async def look(self, namespace: str, pod: str, look: Look) -> Seen:
        path, api = f"/api/v1/namespaces/{namespace}/pods/{pod}", self.runtime.api
        try:
            if look.at == "log":
                return Seen(await api.text(f"{path}/log?container={look.container}&tailLines=5000"), may_change=True)
            words = ["env"] if look.at == "variable" else ["cat", look.name]
            query = urlencode({"container": look.container, "command": words, "stdout": 1, "stderr": 1}, doseq=True)
            output, status = await api.execute(f"{path}/exec?{query}")
        except ApiError:
            # It has no such container, or that does not run.
            return Seen(None)
        if "executable file not found" in status.get("message", ""):
            raise ClusterUnavailable(
                f"A check cannot look into {pod}, whose image has no `{words[0]}`. Use: --cluster sim"
            )
        if look.at == "file":
            # A real kubelet takes up to a minute to update a mounted file.
            return Seen(output if status.get("status") == "Success" else None, may_change=True)
        values = (line.partition("=") for line in output.splitlines())
        return Seen(next((value for name, _, value in values if name == look.name), None))
