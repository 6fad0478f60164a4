"""Names and messages come from a dump or a cluster, and must not be able to drive a terminal."""


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)
