"""The `nginx` command, and the image's entry point."""

import getopt
import re
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from ....kube.file_paths import absolute
from ....shell.calls import Call, Failure, NotSimulated
from ....shell.files import Entry
from ....shell.view import View
from ..guesses import Guess
from .configuration import Directive, Emergency, Reader
from .server import Nginx
from .start import PREFIX, create_files, listeners_of, require_certificates
from .stock import CONFIGURATION

if TYPE_CHECKING:
    from ..life import Life

IN_FRONT = ["-g", "daemon off;"]
_TEMPLATES = "/etc/nginx/templates"


def run_entry_point(life: "Life") -> None:
    """It makes a site's settings from each template, with the values of the variables."""
    view, variables = life.view, life.environment
    for name in (name for name in view.names_in(_TEMPLATES) if name.endswith(".template")):
        try:
            text = view.read(f"{_TEMPLATES}/{name}").decode(errors="replace")
            text = re.sub(r"\$\{(\w+)\}|\$(\w+)", lambda found: variables.get(found[1] or found[2], found[0]), text)
            view.apply({f"/etc/nginx/conf.d/{name.removesuffix('.template')}": Entry(text.encode())})
        except OSError as error:
            life.say(f"20-envsubst-on-templates.sh: ERROR: {name} was not written: {error.strerror}")
    life.say("/docker-entrypoint.sh: Configuration complete; ready for start up")


def _options(arguments: Sequence[str]) -> dict[str, str]:
    try:
        options, rest = getopt.getopt(list(arguments), "vVtTqs:c:g:e:")
    except getopt.GetoptError as error:
        raise Failure(f'invalid option: "{error.opt}"') from None
    if rest:
        raise Failure(f'invalid option: "{rest[0]}"')
    return dict(options)


def _configuration(view: View, options: dict[str, str], secret_folders: Collection[str]) -> tuple[Directive, Reader]:
    reader = Reader(view, absolute(options.get("-c", CONFIGURATION), PREFIX))
    main = reader.read(options.get("-g", ""))
    require_certificates(main, view, secret_folders)
    return main, reader


def start(life: "Life", arguments: Sequence[str]) -> bool:
    """Returns whether it stays in front. Raises Failure with the line that nginx logs."""
    try:
        main, _ = _configuration(life.view, _options(arguments), life.secret_folders)
        taken = {port for _, port, _ in life.ports()} - set(life.server.ports(0) if life.server else ())
        if port := next((each.port for each in listeners_of(main) if each.port in taken), None):
            raise Emergency(f"bind() to 0.0.0.0:{port} failed (98: Address already in use)")
        create_files(main, life.view)
    except Emergency as error:
        raise Failure(f"[emerg] {error}") from None
    version = life.environment.get("NGINX_VERSION", "")
    life.server = Nginx(main, life.view, version, lambda: {"hostname": life.hostname, "server_addr": life.address})
    life.server_arguments = list(arguments)
    for each in main.everything():
        if not each.is_understood:
            life.guess(Guess(f"nginx's `{each.name}` is not simulated. It is assumed to be right.", each.name))
        elif each.name.endswith("_pass") and not re.search(r"\$|unix:|localhost|\d+\.\d+\.\d+", each.arguments[0]):
            text = f"The network is not simulated. nginx is assumed to find {each.arguments[0]}."
            life.guess(Guess(text, each.arguments[0]))
    return main.value("daemon") == "off"


def reload(life: "Life") -> None:
    """A configuration that nginx refuses leaves the last one in force."""
    try:
        start(life, life.server_arguments)
    except Failure as error:
        life.say(f"nginx: {error}")
    else:
        life.say("nginx: [notice] reconfiguring")


async def nginx(life: "Life", call: Call) -> None:
    options = _options(call.arguments)
    if "-V" in options:
        raise NotSimulated("`nginx -V`")
    if "-v" in options:
        await call.complain(f"nginx version: nginx/{life.environment.get('NGINX_VERSION', '')}")
    elif options.keys() & {"-t", "-T", "-s"}:
        await _test_or_signal(life, call, options)
    elif life.server:
        raise Failure(f"[emerg] bind() to 0.0.0.0:{min(life.server.ports(0), default=80)} failed (98: Address in use)")
    elif start(life, call.arguments):
        life.obeys_signals = True
        await call.shell.sleep(float("inf"))


async def _test_or_signal(life: "Life", call: Call, options: dict[str, str]) -> None:
    path = options.get("-c", CONFIGURATION)
    try:
        _, reader = _configuration(life.view, options, life.secret_folders)
    except Emergency as error:
        failed = "" if "-s" in options else f"\nnginx: configuration file {path} test failed"
        raise Failure(f"[emerg] {error}{failed}") from None
    if "-s" not in options:
        await call.complain(f"nginx: the configuration file {path} syntax is ok")
        await call.complain(f"nginx: configuration file {path} test is successful")
        for name, text in reader.texts.items() if "-T" in options else ():
            await call.print(f"# configuration file {name}:", text)
    elif options["-s"] not in ("stop", "quit", "reload", "reopen"):
        raise Failure(f'invalid option: "-s {options["-s"]}"')
    elif not life.server:
        raise Failure('[error] open() "/run/nginx.pid" failed (2: No such file or directory)')
    elif options["-s"] != "reopen":
        life.receive("reload" if options["-s"] == "reload" else "stop", call.shell.clock.now())
