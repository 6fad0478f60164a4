"""Parses a dump's text into JSON or YAML documents, with limits on nesting and aliases."""

import json
import re
from collections.abc import Iterator
from typing import Any

from schedlab_clusters.kube.yaml_reader import Rules, YamlError, YamlSyntaxError, read_yaml, too_deep
from schedlab_clusters.kube.yaml_scalars import json_number

TRUNCATED = "The file seems to be incomplete: save it again."

# Keeping the last of two equal keys would drop the first half of two outputs that were appended to one file.
_RULES = Rules(refuses_repeated_keys=True, may_be_pasted=True)
_JSON_OPENING = re.compile(r'[\s\[]*(\{\s*)?("|\Z)')
_BETWEEN_JSON = re.compile(r"(?:\s|---|\ufeff)*+")


class ParseError(Exception):
    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.line = line


def documents(text: str) -> list[Any]:
    return list(_json_documents(text) if _JSON_OPENING.match(text) else _yaml_documents(text))


def _json_documents(text: str) -> Iterator[Any]:
    """A file has several documents if outputs were appended to it, or passed through jq."""
    decoder, end = json.JSONDecoder(parse_float=json_number), 0
    while (gap := _BETWEEN_JSON.match(text, end)) and gap.end() < len(text):
        try:
            document, end = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            is_at_end = re.fullmatch(r"[\w.\\-]*\s*", text[error.pos :]) or error.msg.startswith("Unterminated")
            problem = f"the JSON ends too early. {TRUNCATED}" if is_at_end else f"this is not valid JSON: {error.msg}."
            raise ParseError(problem, error.lineno) from None
        except RecursionError:
            raise ParseError(too_deep(_RULES)) from None
        except ValueError:
            raise ParseError("a number has thousands of digits.") from None
        yield document


def _yaml_documents(text: str) -> Iterator[Any]:
    try:
        yield from read_yaml(text, _RULES)
    except YamlSyntaxError as error:
        if (error.line or 1) > text.count("\n"):
            raise ParseError(f"the YAML ends too early. {TRUNCATED}", error.line) from None
        if cause := error.common_cause(text):
            raise ParseError(str(cause), cause.line) from None
        raise ParseError(f"this is not valid YAML: {error}. Keep only the objects in the file.", error.line) from None
    except YamlError as error:
        raise ParseError(str(error), error.line) from None
