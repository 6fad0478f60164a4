"""The library itself, with none of our programs in front of it."""

import asyncio
import socket

import pytest

from schedlab_clusters.shell.engine import Interpreter, builtins


def run(script):
    said = bytearray()

    async def write(data):
        said.extend(data)

    async def execute():
        return await Interpreter([], {}, "/", [], None).execute(script, write, write)

    return asyncio.run(execute()).status, said.decode()


@pytest.mark.parametrize("program", ["curl -s", "wget -qO-", "http"])
def test_it_has_no_network(program):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        assert run(f"{program} http://127.0.0.1:{server.getsockname()[1]}/")[0]
        with pytest.raises(BlockingIOError):
            server.accept()


def test_it_has_no_other_language_and_no_real_file(tmp_path):
    (own := tmp_path / "own").write_text("mine")
    assert not builtins() & {"python", "python3", "node", "ts", "sqlite", "sqlite3", "git", "ssh"}
    status, said = run(f"python3 -c 'print(6 * 7)' || cat {own}")
    assert status and "42" not in said.replace(str(own), "") and "mine" not in said
