"""`curl` and `wget`. They can ask only the place where they run, and nothing is ever dialled."""

import posixpath
from http import HTTPStatus
from urllib.parse import urlsplit

from ..calls import Call, Failure, NotSimulated, Request, Response, WrongProtocol
from ..files import Entry

_CURL_NAMES = {"silent": "s", "insecure": "k", "fail": "f", "head": "I", "include": "i", "output": "o", "header": "H"}


def _request(call: Call, addresses: list[str], headers: list[str], agent: str) -> tuple[str, Request]:
    if len(addresses) != 1:
        raise Failure("give one URL", 2)
    try:
        url = urlsplit(addresses[0] if "://" in addresses[0] else f"http://{addresses[0]}")
        name, port = url.hostname or "", url.port or (443 if url.scheme == "https" else 80)
    except ValueError:
        raise Failure(f"bad address '{addresses[0]}'", 3) from None
    if name not in ("localhost", "127.0.0.1", "0.0.0.0", call.place.hostname, call.place.address):
        raise NotSimulated(f"The network, which {call.name} needs to reach {name},")
    hosts = [value.strip() for key, _, value in (each.partition(":") for each in headers) if key.lower() == "host"]
    return name, Request(port, url.path or "/", url.scheme == "https", hosts[-1] if hosts else name, agent)


def _status_line(response: Response) -> str:
    phrase = next((each.phrase for each in HTTPStatus if each == response.status), "")
    return f"HTTP/1.1 {response.status} {phrase}"


async def _deliver(call: Call, name: str, data: bytes) -> None:
    if name == "-":
        await call.write(data)
    elif name != "/dev/null":
        call.place.view.require_writable(call.path(name))
        call.files.apply({call.path(name): Entry(data)})


async def curl(call: Call) -> int:
    long = "silent insecure fail head include output= header= show-error max-time= connect-timeout= write-out="
    pairs, addresses = call.option_list("sSkfIivo:H:m:w:", long)
    pairs = [(_CURL_NAMES.get(name, name), value) for name, value in pairs]
    options = dict(pairs)
    name, request = _request(call, addresses, [value for option, value in pairs if option == "H"], "curl/8.14.1")
    request = request._replace(method="HEAD" if "I" in options else "GET")

    async def fail(status: int, message: str) -> int:
        if "s" not in options or options.keys() & {"S", "show-error"}:
            await call.complain(f"curl: ({status}) {message}")
        return status

    try:
        response = call.place.answer(request)
    except ConnectionRefusedError:
        return await fail(7, f"Failed to connect to {name} port {request.port} after 0 ms: Could not connect to server")
    except WrongProtocol:
        return await fail(35, "TLS connect error: error:0A00010B:SSL routines::wrong version number")
    except ConnectionError:
        return await fail(52, "Empty reply from server")
    if request.is_tls and "k" not in options:
        return await fail(60, "SSL certificate problem: unable to get local issuer certificate")
    if "f" in options and response.status >= 400:
        return await fail(22, f"The requested URL returned error: {response.status}")
    headers = [f"{key}: {value}" for key, value in (*response.headers, ("Content-Length", len(response.body)))]
    head = "\r\n".join([_status_line(response), *headers, "", ""]).encode() if options.keys() & {"I", "i"} else b""
    await _deliver(call, options.get("o", "-"), head if "I" in options else head + response.body)
    summary = options.get("w") or options.get("write-out", "")
    await call.write(summary.replace("%{http_code}", str(response.status)).replace("\\n", "\n").encode())
    return 0


async def wget(call: Call) -> None:
    pairs, addresses = call.option_list("qSO:T:t:", "quiet spider timeout= tries= header= no-check-certificate")
    options = dict(pairs)
    name, request = _request(call, addresses, [value for option, value in pairs if option == "header"], "Wget")
    address = call.place.address if name in (call.place.hostname, call.place.address) else "127.0.0.1"
    if not options.keys() & {"q", "quiet"}:
        await call.complain(f"Connecting to {name} ({address}:{request.port})")
    try:
        response = call.place.answer(request)
    except ConnectionRefusedError:
        raise Failure(f"can't connect to remote host ({address}): Connection refused") from None
    except ConnectionError:
        raise Failure("error getting response: Connection reset by peer") from None
    if response.status >= 400:
        raise Failure(f"server returned error: {_status_line(response)}")
    if response.status >= 300:
        raise NotSimulated("Following a redirect")
    if "spider" not in options:
        await _deliver(call, options.get("O") or posixpath.basename(request.path) or "index.html", response.body)
