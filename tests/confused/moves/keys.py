"""Throwaway keys and certificates, in PEM."""

from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


def _new_key():
    return ec.generate_private_key(ec.SECP256R1())


def _subject(name):
    return x509.Name.from_rfc4514_string(f"CN={name}")


def signing_request(name):
    request = x509.CertificateSigningRequestBuilder(_subject(name)).sign(_new_key(), SHA256())
    return request.public_bytes(Encoding.PEM)


def certificate_and_key(name):
    key, now = _new_key(), datetime.now(UTC)
    unsigned = x509.CertificateBuilder(_subject(name), _subject(name), key.public_key(), 1, now, now + timedelta(1))
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    return unsigned.sign(key, SHA256()).public_bytes(Encoding.PEM), private
