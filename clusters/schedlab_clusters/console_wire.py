"""The messages between `ssh` and a node's console. Every `ssh` waits for this module, so it imports almost nothing."""

import struct

SOCKET = "console.sock"  # in the run's folder, which only its owner can enter
HEAD = struct.Struct("!cI")  # a message's kind, and the length of the rest

# From the client.
LOG_IN, INPUT, SIZE, EDITED = b"l", b"i", b"s", b"e"
# From the console. The first two ask for input: some of it, or all up to the end of a given line.
READ, READ_THROUGH, OUTPUT, ERRORS, EDIT, SAVED, EXIT, NO_SUCH_NODE = b"R", b"T", b"O", b"E", b"V", b"W", b"X", b"N"
TAKE_KEYS = b"K"


def message(kind: bytes, data: bytes = b"") -> bytes:
    return HEAD.pack(kind, len(data)) + data
