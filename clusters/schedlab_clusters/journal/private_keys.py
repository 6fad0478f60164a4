"""Takes private keys out of text, and puts stand-ins in their places. A key may be in base64, more than once."""

import base64
import binascii
import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any

LEFT_OUT = "<a key that schedlab has left out>"
_PEM = re.compile(r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----.*?(-----END [A-Z0-9 ]*-----|\Z)", re.DOTALL)
# Nothing shorter can hold LEFT_OUT, or a key.
_BASE64 = re.compile(r"[A-Za-z0-9+/]{40,}={0,2}")


def without_private_keys(value: Any) -> Any:
    """The same JSON value, with a mark in place of each key."""
    return _in_every_text(value, partial(_PEM.sub, LEFT_OUT))


def with_stand_in_keys(value: Any) -> Any:
    return _in_every_text(value, lambda text: text.replace(LEFT_OUT, _stand_in()) if LEFT_OUT in text else text)


def _in_every_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _in_every_text(inner, change) for key, inner in value.items()}
    if isinstance(value, list):
        return [_in_every_text(inner, change) for inner in value]
    return _BASE64.sub(partial(_inside_base64, change), change(value)) if isinstance(value, str) else value


def _inside_base64(change: Callable[[str], str], found: re.Match[str]) -> str:
    try:
        # Latin-1 has a letter for every byte.
        inside = base64.b64decode(found[0]).decode("latin-1")
    except binascii.Error:
        return found[0]
    changed = _in_every_text(inside, change)
    return found[0] if changed == inside else base64.b64encode(changed.encode("latin-1")).decode()


@cache
def _stand_in() -> str:
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    key = ec.generate_private_key(ec.SECP256R1())
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode().strip()
