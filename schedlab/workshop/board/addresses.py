"""The addresses at which other computers can reach a board."""

import re
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil

from schedlab_clusters.errors import SchedlabError

from ..links import url_of_socket

# Interfaces to containers, virtual machines and VPNs. The room is seldom behind one of them.
_VIRTUAL = re.compile(r"docker|br-|bridge|veth|virbr|vmnet|vbox|cni|podman|lx[cd]|u?tun|tap|wg|tailscale|zt|ppp")


def checked_url(typed: str) -> str:
    url = typed.strip().rstrip("/")
    try:
        if not url or (re.fullmatch(r"https?://[^\s?#]+", url) and urlsplit(url).hostname and urlsplit(url).port != 0):
            return url
        reason = "It must start with http:// or https://, and have no space, ? or #"
    except ValueError as error:
        reason = str(error)
    raise SchedlabError(f"--url is {typed!r}. {reason}. An example: https://board.example.org")


def urls_of(listener: socket.socket) -> list[str]:
    """The likeliest first. They hold numbers, since other computers may not know this one's name."""
    host, port = listener.getsockname()[:2]
    hosts = [host]
    if ip_address(host).is_unspecified:
        hosts = _network_addresses(listener.family) or ["::1" if listener.family == socket.AF_INET6 else "127.0.0.1"]
    return [url_of_socket(each, port) for each in hosts]


def is_loopback(url: str) -> bool:
    return ip_address(urlsplit(url).hostname or "").is_loopback


def _network_addresses(family: socket.AddressFamily) -> list[str]:
    states = psutil.net_if_stats()
    found = [
        (bool(_VIRTUAL.match(interface)), entry.address)
        for interface, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == family and interface in states and states[interface].isup
        if not ip_address(entry.address).is_loopback and not ip_address(entry.address).is_link_local
    ]
    return [address for _, address in sorted(found, key=lambda pair: pair[0])]
