"""Keys, tokens and kubeconfigs, generated for every run."""

import base64
import ipaddress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ..kube.objects import CONTROLLER_MANAGER, Json
from .run_state import AUTHORITY, CERTIFICATE, PRIVATE_KEY, RunState

ACCOUNT_KEY = "service-account.key"
TOKENS = "tokens.csv"


def write_credentials(folder: Path, state: RunState, *, has_authz_webhook: bool = True) -> None:
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    # Elliptic curves, because making an RSA key takes a noticeable part of a second.
    server_key, account_key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    name, now = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "schedlab")]), datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(name, name, server_key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=2))
        .not_valid_after(now + timedelta(days=365))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), False)
        .sign(server_key, hashes.SHA256())
    )
    for file in (CERTIFICATE, AUTHORITY):
        (folder / file).write_bytes(certificate.public_bytes(Encoding.PEM))
    for file, key in ((PRIVATE_KEY, server_key), (ACCOUNT_KEY, account_key)):
        (folder / file).write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption()))
    # Members of system:masters skip authorization, and the controller manager must not: see authz_webhook.py.
    groups = {
        user: "controllers" if user == CONTROLLER_MANAGER and has_authz_webhook else "system:masters"
        for user in state.tokens
    }
    (folder / TOKENS).write_text(
        "".join(f"{token},{user},{user},{groups[user]}\n" for user, token in state.tokens.items())
    )


def kubeconfig(cluster: Json, user: str, credentials: Json) -> Json:
    return {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "schedlab", "cluster": cluster}],
        "users": [{"name": user, "user": credentials}],
        "contexts": [{"name": "schedlab", "context": {"cluster": "schedlab", "user": user}}],
        "current-context": "schedlab",
    }


def kubeconfig_of(user: str, folder: Path, state: RunState) -> Json:
    authority = base64.b64encode((folder / AUTHORITY).read_bytes()).decode()
    cluster = {"server": state.api_url, "certificate-authority-data": authority}
    return kubeconfig(cluster, user, {"token": state.tokens[user]})
