"""What unquoted text means in YAML. Readers disagree, and none of these makes a date, or a number of 12:30."""

import math
import re
from functools import lru_cache
from typing import Any

import yaml

_LONGEST_NUMBER = 100
_KUBERNETES_WORDS = {
    **dict.fromkeys(("y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"), True),
    **dict.fromkeys(("n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"), False),
    **dict.fromkeys(("", "~", "null", "Null", "NULL"), None),
}
_OCTAL = re.compile(r"[-+]?0[0-7]+")
_WHOLE = re.compile(r"[-+]?(0|[1-9][0-9]*|0x[0-9a-f]+|0o[0-7]+|0b[01]+)", re.IGNORECASE)
_DECIMAL = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)(e[-+]?[0-9]+)?", re.IGNORECASE)
_PYYAML = yaml.SafeLoader("")
JSON_TAGS = [f"tag:yaml.org,2002:{name}" for name in ("null", "bool", "int", "float")]


@lru_cache(maxsize=4096)
def as_kubernetes_reads(text: str) -> Any:
    """kubectl and every component share one YAML library."""
    if text in _KUBERNETES_WORDS:
        return _KUBERNETES_WORDS[text]
    if len(text) > _LONGEST_NUMBER:
        return text
    digits = text if text.startswith(("_", ".")) else text.replace("_", "")
    if _OCTAL.fullmatch(digits):
        return int(digits, 8)
    if _WHOLE.fullmatch(digits):
        return int(digits, 0)
    if _DECIMAL.fullmatch(digits) and math.isfinite(float(digits)):
        return json_number(digits)
    return text


@lru_cache(maxsize=4096)
def as_pyyaml_reads(text: str) -> Any:
    """Here y, n, 089 and 1e3 are text, and 1.0 is not 1."""
    tag = _PYYAML.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
    if tag not in JSON_TAGS or len(text) > _LONGEST_NUMBER or ":" in text:
        return text
    try:
        return _PYYAML.yaml_constructors[tag](_PYYAML, yaml.ScalarNode(tag, text))
    except ValueError:  # as for 0x_, which only looks like a number
        return text


def json_number(written: str) -> float:
    """Some tools write 3 as 3.0."""
    number = float(written)
    return int(number) if number.is_integer() else number
