"""Carries connections between the supervisor and the control plane's node, over the pipes of one `exec`.

Neither can reach the other's loopback, and with Docker Desktop a virtual machine lies between them. A frame is a
connection's number, a length and the bytes. An empty frame closes the connection. Odd numbers are the supervisor's
connections to etcd, and even ones are the API server's to the supervisor.
"""

import asyncio
import struct
from contextlib import suppress
from itertools import count

from ..controlplane.config import EGRESS_SOCKET, ETCD_SOCKET
from ..parts.kubelet import metrics_api
from .containers import script
from .creating import ETCD_PORT, NODE_FOLDER
from .shape import Shape

_HEAD = struct.Struct("!II")


class Tunnel:
    def __init__(self, shape: Shape) -> None:
        self._shape = shape
        self.is_open = asyncio.Event()

    async def run(self) -> None:
        """Forward connections until the node's end closes, then raise."""
        etcd, metrics = f"127.0.0.1:{ETCD_PORT}", f"{metrics_api.ADDRESS}:443"
        far_end = ["perl", "-e", script("tunnel.pl"), NODE_FOLDER, etcd, metrics]
        command = [self._shape.engine, "exec", "--interactive", self._shape.containers[0], *far_end]
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
        assert process.stdin and process.stdout
        to_node, from_node, odd = process.stdin, process.stdout, count(1, 2)
        writers: dict[int, asyncio.StreamWriter] = {}

        async def forward(number: int, reader: asyncio.StreamReader) -> None:
            with suppress(OSError):
                while data := await reader.read(2**16):
                    to_node.write(_HEAD.pack(number, len(data)) + data)
                    await to_node.drain()
            if writer := writers.pop(number, None):
                to_node.write(_HEAD.pack(number, 0))
                writer.close()

        async def to_etcd(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            writers[number := next(odd)] = writer
            await forward(number, reader)

        server, last_even = await asyncio.start_unix_server(to_etcd, ETCD_SOCKET), 0
        try:
            async with asyncio.TaskGroup() as connections:
                while True:
                    number, length = _HEAD.unpack(await from_node.readexactly(_HEAD.size))
                    data = await from_node.readexactly(length)
                    self.is_open.set()
                    if number % 2 == 0 and number > last_even:
                        reader, writers[number] = await asyncio.open_unix_connection(EGRESS_SOCKET)
                        connections.create_task(forward(last_even := number, reader))
                    if number in writers and data:
                        writers[number].write(data)
                    elif number in writers:
                        writers.pop(number).close()
        finally:
            self.is_open.clear()
            server.close()
            for writer in (to_node, *writers.values()):
                writer.close()
