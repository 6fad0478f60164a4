"""How a computer shows that it has joined before, when the board is now at another address.

Whoever answers at a new address may be a classmate, who knows the room's code too. So a computer makes a new secret
for each address, and only proves that it has the earlier ones. A proof names the address and the new secret, and a
board accepts only its own address, so whoever passes a proof on gains nothing. An address is the board's
`--url`, or else the numbers of the socket, since the two sides might look a name up differently.
"""

import hashlib
import hmac
from collections.abc import Sequence


def hashed(secret: str) -> str:
    """All that a board keeps of a secret."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def proofs(earlier_hash: str, addresses: Sequence[str], new_secret: str) -> set[str]:
    """One for each address."""
    claims = (f"{new_secret} {address.lower()}".encode() for address in addresses)
    return {hmac.new(earlier_hash.encode(), claim, hashlib.sha256).hexdigest() for claim in claims}
