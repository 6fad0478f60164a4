"""Users' text in a CSV file."""


def as_text(text: str) -> str:
    """Escape text that a spreadsheet would run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
