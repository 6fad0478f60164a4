from ...state.settling import Settling
from .share import Rings


class BellSettling(Settling):
    def changes(self, snapshot, scope):
        if snapshot.share(Rings).rings % 2 and not scope.is_replay:
            yield "the bell is swinging back"


SETTLING = BellSettling()
