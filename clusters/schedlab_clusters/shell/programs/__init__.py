"""The programs that every place has, and that the library lacks or would get wrong."""

from ..calls import Program
from . import certificates, identity, listing, removing, requests, timing

COMMON: dict[str, Program] = {
    "ls": listing.ls,
    "tail": listing.tail,
    "rm": removing.rm,
    "mv": removing.mv,
    "sleep": timing.sleep,
    "date": timing.date,
    "timeout": timing.timeout,
    "yes": timing.yes,
    "id": identity.show_id,
    "whoami": identity.whoami,
    "hostname": identity.hostname,
    "uname": identity.uname,
    "which": identity.which,
    "ps": identity.ps,
    "ss": identity.sockets,
    "netstat": identity.sockets,
    "curl": requests.curl,
    "wget": requests.wget,
    "openssl": certificates.openssl,
}
