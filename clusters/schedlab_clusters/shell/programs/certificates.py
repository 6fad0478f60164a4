"""`openssl x509`, for reading a certificate."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from ..calls import Call, Failure, NotSimulated

_SIMULATED = re.compile(rb"-----BEGIN CERTIFICATE-----\n\(simulated, for (.*)\)\n")
_AUTHORITY = "the cluster's CA"
_PARTS = ("-subject", "-issuer", "-dates", "-startdate", "-enddate", "-text")


class Certificate(NamedTuple):
    subject: str
    issuer: str
    start: datetime
    end: datetime
    names: tuple[str, ...] = ()


def read_certificate(data: bytes, issued: float) -> Certificate | None:
    """A node's certificates hold only their subject. They get the lifetimes that kubeadm gives."""
    if found := _SIMULATED.match(data):
        name, start = found[1].decode(errors="replace"), datetime.fromtimestamp(issued, UTC)
        if name == _AUTHORITY:
            return Certificate("CN=kubernetes", "CN=kubernetes", start, start + timedelta(days=3650))
        group = "O=system:nodes, " if name.startswith("system:node:") else ""
        return Certificate(f"{group}CN={name}", "CN=kubernetes", start, start + timedelta(days=365))
    # It takes long to import, and few labs need it.
    from cryptography import x509

    try:
        real = x509.load_pem_x509_certificate(data)
        lists = [each.value for each in real.extensions if isinstance(each.value, x509.SubjectAlternativeName)]
    except ValueError:
        return None
    subject, issuer = (", ".join(part.rfc4514_string() for part in name) for name in (real.subject, real.issuer))
    names = tuple(name for each in lists for name in each.get_values_for_type(x509.DNSName))
    return Certificate(subject, issuer, real.not_valid_before_utc, real.not_valid_after_utc, names)


async def openssl(call: Call) -> None:
    words = list(call.arguments)
    if words[:1] != ["x509"]:
        raise NotSimulated(f"`{' '.join(['openssl', *words[:1]])}`")
    name = words.pop(words.index("-in") + 1) if "-in" in words[:-1] else ""
    if other := [word for word in words[1:] if word not in (*_PARTS, "-in", "-noout")]:
        raise NotSimulated(f"The option {other[0]} of `openssl x509`")
    data = call.read(name) if name else await call.read_input()
    if not (certificate := read_certificate(data, call.place.installed or call.shell.clock.now())):
        raise Failure(f"Could not find certificate from {name or '<stdin>'}")
    await call.print(*(line for word in words if word in _PARTS for line in _shown(certificate, word)))
    if "-noout" not in words:
        await call.write(data)


def _shown(certificate: Certificate, option: str) -> Iterator[str]:
    def stamp(moment: datetime) -> str:
        return moment.strftime("%b %e %T %Y GMT")

    if option == "-subject":
        yield f"subject={certificate.subject}"
    if option == "-issuer":
        yield f"issuer={certificate.issuer}"
    if option in ("-dates", "-startdate"):
        yield f"notBefore={stamp(certificate.start)}"
    if option in ("-dates", "-enddate"):
        yield f"notAfter={stamp(certificate.end)}"
    if option == "-text":
        yield from ("Certificate:", "    Data:", f"        Issuer: {certificate.issuer}", "        Validity")
        yield f"            Not Before: {stamp(certificate.start)}"
        yield f"            Not After : {stamp(certificate.end)}"
        yield f"        Subject: {certificate.subject}"
        if certificate.names:
            yield from ("        X509v3 extensions:", "            X509v3 Subject Alternative Name:")
            yield "                " + ", ".join(f"DNS:{name}" for name in certificate.names)
