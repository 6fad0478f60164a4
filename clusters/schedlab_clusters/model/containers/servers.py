"""What listens in a container."""

from typing import Protocol

from ...layout import ImageProfile
from ...shell.calls import NotSimulated, Request, Response, WrongProtocol
from .known_images import PROFILES


class Server(Protocol):
    program: str
    reads_files: bool

    def ports(self, age: float) -> dict[int, bool]:
        """Whether each can be reached only from inside the pod. `age` is the container's."""

    def answer(self, request: Request) -> Response: ...


class DescribedServer:
    """A program of which only its profile is known."""

    reads_files = False

    def __init__(self, profile: ImageProfile, age: float) -> None:
        self._profile, self.program = profile, profile.program or "server"
        self.listens_at = age + profile.start_seconds

    def ports(self, age: float) -> dict[int, bool]:
        return dict.fromkeys(self._profile.ports if age >= self.listens_at else (), False)

    def answer(self, request: Request) -> Response:
        paths = self._profile.paths
        if request.is_tls and self._profile not in PROFILES:
            raise NotSimulated(f"Whether {self._profile.name} speaks TLS", cause="HTTPS")
        if paths == []:
            raise ConnectionResetError
        if request.is_tls:
            raise WrongProtocol
        if paths is None or request.path.partition("?")[0] in paths:
            return Response(200, f"(A page of {self._profile.name}. Its text is not simulated.)\n".encode())
        return Response(404, b"404 page not found\n")
