"""The far end of the tunnel through which the API server makes every outgoing connection. It dials nothing."""

import asyncio
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress

from aiohttp import web

from ..controlplane.config import EGRESS_SOCKET
from ..controlplane.run_state import CERTIFICATE, PRIVATE_KEY


async def serve_egress(application: web.Application, is_simulated: Callable[[str], bool]) -> None:
    """Answer a CONNECT to a simulated `host:port` with the application, and refuse any other."""
    runner = web.AppRunner(application, access_log=None, handler_cancellation=True)
    await runner.setup()
    server, loop = runner.server, asyncio.get_running_loop()
    assert server
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(CERTIFICATE, PRIVATE_KEY)

    async def accept(connection: socket.socket) -> None:
        head = b""
        with suppress(OSError):
            while not head.endswith(b"\r\n\r\n") and (more := await loop.sock_recv(connection, 4096)):
                head += more
            if head and is_simulated(head.split()[1].decode()):
                await loop.sock_sendall(connection, b"HTTP/1.1 200 OK\r\n\r\n")
                await loop.connect_accepted_socket(server, connection, ssl=tls)
                return
            await loop.sock_sendall(connection, b"HTTP/1.1 502 Nothing runs at a simulated address\r\n\r\n")
        connection.close()

    with socket.create_server(EGRESS_SOCKET, family=socket.AF_UNIX) as listener:
        listener.setblocking(False)
        async with asyncio.TaskGroup() as connections:
            while True:
                connections.create_task(accept((await loop.sock_accept(listener))[0]))
