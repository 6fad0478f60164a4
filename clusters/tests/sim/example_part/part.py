from ..base import Part
from .commands import Ringing
from .steps import STEPS, Ring


class Bell(Part, Ringing):
    steps = STEPS
    rings = 0

    async def ring(self, times):
        self.rings += times
        self.runtime.audit.note(Ring(do="ring", times=times))
        return self.rings

    def share(self):
        return {"rings": self.rings}

    async def replay(self, step, replay):
        await self.ring(step.times)


PART = Bell
