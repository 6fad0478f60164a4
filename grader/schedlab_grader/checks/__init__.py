"""Every check that a scenario file can name. Each module here holds one family, and all are found by themselves."""

from functools import reduce
from importlib import import_module
from inspect import getmembers, isclass
from operator import or_
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from .base import BaseCheck

_FAMILIES = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
_CLASSES = {name: found for family in _FAMILIES for name, found in getmembers(family, isclass)}
CHECKS: tuple[type[BaseCheck], ...] = tuple(
    found for _, found in sorted(_CLASSES.items()) if issubclass(found, BaseCheck) and "check" in found.model_fields
)

if TYPE_CHECKING:
    Check = BaseCheck
else:
    Check = Annotated[reduce(or_, CHECKS), Field(discriminator="check")]
