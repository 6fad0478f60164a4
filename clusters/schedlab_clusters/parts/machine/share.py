"""What the machines add to a snapshot."""

from pydantic import Field

from ...state.snapshot import Share
from ...strict import Strict


class KubeletState(Strict):
    """The defaults are those of a machine that nobody has changed."""

    disabled_units: list[str] = Field(default_factory=list)
    works_after_restart: bool = True  # with its files as they are now
    # Where the running kubelet, or one started now, differs from how the machine was installed.
    changed_settings: list[str] = Field(default_factory=list)


class Installations(Share):
    kubelets: dict[str, KubeletState] = Field(default_factory=dict)  # by node. One that is left out is unchanged

    def kubelet_of(self, node: str) -> KubeletState:
        return self.kubelets.get(node, KubeletState())
