"""`sleep`, `date` and `timeout`, on the shell's own clock, and `yes`, which takes all the time there is."""

import math
import re
import shlex
from datetime import UTC, datetime

from ..calls import Call, Failure, NotSimulated
from ..engine import Outcome
from ..shell import KILLED, TIMED_OUT

_DURATION = re.compile(r"(\d{1,12}(?:\.\d*)?|\.\d+)([smhd]?)")
_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
_ISO_FORMATS = {"": "%F", "d": "%F", "h": "%FT%H+00:00", "m": "%FT%R+00:00", "s": "%FT%T+00:00"}
_TERMINATED = 143
_PIECES_OF_YES = 256


def duration(text: str) -> float | None:
    found = _DURATION.fullmatch(text)
    if not found:
        return math.inf if text.lower() in ("inf", "infinity") else None
    return float(found[1]) * _UNITS[found[2]]


def _seconds(call: Call, text: str) -> float:
    if (seconds := duration(text)) is None:
        raise Failure(f"invalid {'number' if call.place.is_busybox else 'time interval'} '{text}'")
    return seconds


async def sleep(call: Call) -> None:
    if not call.arguments:
        raise Failure("missing operand")
    await call.shell.sleep(sum(_seconds(call, text) for text in call.arguments))


async def timeout(call: Call) -> int:
    words = list(call.arguments)
    while words[:1] in (["-s"], ["-k"]):
        del words[:2]
    if len(words) < 2:
        raise Failure("missing operand", 125)
    status = await call.shell.nested(call, shlex.join(words[1:]), seconds=_seconds(call, words[0]) or math.inf)
    return _TERMINATED if status == TIMED_OUT and call.place.is_busybox else status


async def yes(call: Call) -> None:
    line = f"{' '.join(call.arguments) or 'y'}\n".encode()
    for _ in range(_PIECES_OF_YES):
        await call.write(line * max(2**14 // len(line), 1))
    call.shell.stop(Outcome(KILLED, "`yes` never ends"))


async def date(call: Call) -> None:
    iso = [word.removeprefix("-I").removeprefix("--iso-8601=") for word in call.arguments if _asks_for_iso(word)]
    words = [word for word in call.arguments if not _asks_for_iso(word)]
    pairs, rest = call.option_list("uRd:", "utc date=", words)
    options = dict(pairs)
    moment = _moment(options.get("d") or options.get("date") or "now", call.shell.clock.now())
    if rest and not rest[0].startswith("+"):
        raise Failure("can't set date: Operation not permitted")
    if rest:
        layout = rest[0][1:]
    elif iso:
        layout = _ISO_FORMATS.get(iso[0][:1], _ISO_FORMATS["s"])
    else:
        layout = "%a, %d %b %Y %T +0000" if "R" in options else "%a %b %e %T UTC %Y"
    # Python would take the first from the computer's time zone, and lacks the second.
    own = {"%s": str(int(moment.timestamp())), "%N": f"{moment.microsecond:06}000", "%%": "%%"}
    await call.print(moment.strftime(re.sub(r"%[sN%]", lambda found: own[found[0]], layout)))


def _asks_for_iso(word: str) -> bool:
    return word.startswith(("-I", "--iso-8601="))


def _moment(text: str, now: float) -> datetime:
    try:
        if text == "now" or text.startswith("@"):
            return datetime.fromtimestamp(now if text == "now" else float(text[1:]), UTC)
        moment = datetime.fromisoformat(text)
    except (ValueError, OverflowError):
        raise NotSimulated(f"The date {text!r}") from None
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
