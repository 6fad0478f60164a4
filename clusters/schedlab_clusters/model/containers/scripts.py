"""What can be known of a container's script from its text. Most are loops that nobody looks at, and need not run."""

import re
from functools import lru_cache

from ...shell.engine import outline_of
from ...shell.syntax import masked
from .commands import is_script

# None of these ends a script, needs a guess, or starts a server.
_HARMLESS = frozenset(
    ": [ cat cp cut date echo env expr grep head hostname ls mkdir mv printenv printf rm sed sleep tee test touch tr "  # noqa: SIM905
    "true wc".split()
)
_LOOP = re.compile(r"(?:^|[;\n])\s*(while\s+(?:true|:|\[ (?:1|true) \]))\s*[;\n]\s*do\s")
_WAIT = re.compile(r"(?:^|[;\n])\s*(?:sleep\s+inf(?:inity)?|tail\s+-f\s+/dev/null)[;\s]*$")
_LAST_DONE = re.compile(r"\bdone([ \t]*>>?[ \t]*[\w/.$-]+(?:[ \t]+2>&1)?)?[;\s]*$")
_CONDITIONAL = re.compile(r"[&|{#]|(?<![$(])\(|\b(?:if|for|case|until|while)\b")


@lru_cache(maxsize=512)
def _never_ends(script: str) -> bool:
    text, outline = masked(script), outline_of(script)
    programs = {words[0] for words in outline.commands if words != ("tail", "-f", "/dev/null")}
    if outline.error or outline.functions or not programs <= _HARMLESS:
        return False
    if wait := _WAIT.search(text):
        return not _CONDITIONAL.search(text[: wait.start()])
    loop = _LOOP.search(text)
    is_last = loop and _LAST_DONE.search(script) and "&" not in text.replace("&&", "")
    return bool(loop and is_last and not _CONDITIONAL.search(text[: loop.start()]))


def never_ends(words: list[str]) -> bool:
    return is_script(words) and words[1] == "-c" and _never_ends(words[2])


def with_open_output(words: list[str]) -> list[str]:
    """The library writes a loop's redirected output only when the loop ends. So the file is opened before it."""
    if not is_script(words) or not (end := _LAST_DONE.search(words[2])) or not end[1]:
        return words
    script, text = words[2], masked(words[2])
    if not (loop := _LOOP.search(text)) or _CONDITIONAL.search(text[: loop.start()]):
        return words
    opened = f"{script[: loop.start(1)]}exec {end[1]}; {script[loop.start(1) : end.start(1)]}"
    return [*words[:2], opened, *words[3:]]


def action_on_termination(words: list[str]) -> str | None:
    """What its `trap` for that signal runs, if it has one. It is empty if that cannot be run by itself."""
    outline = outline_of(words[2]) if is_script(words) else None
    for name, *arguments in outline.commands if outline else ():
        if outline and name == "trap" and {"TERM", "SIGTERM", "15"} & set(arguments[1:]):
            action = arguments[0] or ""
            return "" if outline_of(action).programs & outline.functions else action
    return None
