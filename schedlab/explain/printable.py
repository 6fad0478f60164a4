"""Names and messages come from a dump or a cluster, so control characters are removed before printing."""


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)
