"""What the words of a container's command say, before anything runs."""

import difflib
import re
import shlex

_SHELL = re.compile(r"(.*/)?(ba|a|da|z)?sh")
# In an image that may have any program, a word that is nearly one of these is a slip.
_OFTEN_MISSPELT = ("sleep", "echo", "nginx", "stress", "false", "redis-server")
_LOOKALIKES = {"usleep", "stress-ng", "strings", "nginx-debug", "else", "redis-sentinel", "less"}
_REFERENCE = re.compile(r"\$\$|\$\(([^()]*)\)")


def is_misspelt(program: str) -> bool:
    """Only for an image whose programs are the usual ones."""
    name = re.sub(r"^(/usr)?/s?bin/", "", program)
    may_be_real = name in _OFTEN_MISSPELT or name in _LOOKALIKES or not re.fullmatch(r"[a-z-]+", name)
    return not may_be_real and bool(difflib.get_close_matches(name, _OFTEN_MISSPELT, cutoff=0.75))


def is_shell(program: str) -> bool:
    return bool(_SHELL.fullmatch(program))


def is_script(words: list[str]) -> bool:
    return len(words) >= 3 and is_shell(words[0]) and bool(re.fullmatch(r"-\w*c\w*", words[1]))


def is_interactive(words: list[str]) -> bool:
    """Whether they start a shell that reads its commands from its input."""
    return bool(words) and is_shell(words[0]) and set(words[1:]) <= {"-i", "-l", "-il", "-li", "--login", "-s", "-"}


def without_shell(words: list[str]) -> list[str]:
    """The one plain command that a shell is told to run. Any other words are returned as they are."""
    if not is_script(words):
        return words
    lexer = shlex.shlex(words[2].strip().rstrip(";"), posix=True, punctuation_chars=";&|\n")
    lexer.whitespace, lexer.whitespace_split = " \t\r", True
    try:
        inner = list(lexer)
    except ValueError:
        return words
    if not inner or any(token and not token.strip(";&|\n") for token in inner):
        return words
    return inner[1:] if inner[0] == "exec" else inner


def expanded(text: str, variables: dict[str, str]) -> str:
    """A kubelet replaces `$(NAME)` if that variable is set, and `$$` with `$`."""
    return _REFERENCE.sub(lambda found: "$" if found[1] is None else variables.get(found[1], found[0]), text)
