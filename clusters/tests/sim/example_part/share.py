from ...state.snapshot import Share


class Rings(Share):
    rings: int = 0
