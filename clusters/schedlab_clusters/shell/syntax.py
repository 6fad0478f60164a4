"""What a session needs to know of a script's text before it runs it."""

import re

from .engine import outline_of

_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\d?>&\d""", re.DOTALL)
_HERE_DOCUMENT = re.compile(r"(?<!<)<<(?!<)-?[ \t]*['\"\\]?(\w+)")
# How many arguments other than options each may have, and still read its input.
_READERS = {
    **dict.fromkeys(("cat", "wc", "sort", "uniq", "base64", "md5sum", "sha256sum", "sh", "bash", "su"), 0),
    **dict.fromkeys(("grep", "sed", "awk", "head", "tail", "cut", "diff"), 1),
    **dict.fromkeys(("tee", "tr", "xargs", "read", "dd", "tar", "openssl"), 100),
}


def masked(script: str) -> str:
    """Of the same length, with nothing in quotes that could be taken for syntax."""
    return _QUOTED.sub(lambda found: "_" * len(found[0]), script)


def awaited_line(script: str) -> str | None:
    """The line that would end its here-document, or "" for any further line. None if the script is complete."""
    text = masked(script)
    for found in _HERE_DOCUMENT.finditer(script):
        is_syntax = text[found.start()] == "<" and "((" not in script[: found.start()].rpartition("\n")[2]
        if is_syntax and not re.search(rf"^\t*{found[1]}\r?$", script[found.end() :], re.MULTILINE):
            return found[1]
    is_open = script.endswith("\\\n") or (text.rstrip().endswith(("&&", "||")) and "<<" not in text)
    return "" if is_open or re.search("EOF while|end of file", outline_of(script).error) else None


def reads_input(script: str) -> bool:
    """Whether a command in it would read the script's own input, and not a pipe or a file."""
    text = masked(script)
    if "<" in text:
        return False
    pieces, start = [], 0
    for piped in re.finditer(r"(?<!\|)\|(?!\|)[^;&|\n)]*", text):
        pieces.append(script[start : piped.start()])
        start = piped.end()
    return any(map(_is_a_reader, outline_of("".join([*pieces, script[start:]])).commands))


def _is_a_reader(words: tuple[str | None, ...]) -> bool:
    name, *rest = words[1:] if words[0] == "sudo" and words[1:] else words
    if name in ("sh", "bash") and rest[:1] == ["-c"] and rest[1:]:
        return reads_input(rest[1] or "")
    operands = [each for each in rest if not each or not (each.startswith("-") or each.isdecimal())]
    if name in ("head", "tail", "cut", "diff"):
        return not operands or "-" in rest
    return name in ("-i", "-s") or (name in _READERS and (len(operands) <= _READERS[name] or "-" in rest))
