"""Reads a stored step as its own type, whoever owns it."""

from functools import cache
from typing import Annotated, Any, get_args

from pydantic import BaseModel, PlainSerializer, PlainValidator, field_validator

from ..journal import steps
from ..journal.steps import Step
from . import declared


@cache
def _types() -> dict[str, type[Step]]:
    every: list[type[Step]] = [*steps.STEPS, *(each for of_a_part in declared("steps", "STEPS") for each in of_a_part)]
    return {verb: each for each in every for verb in get_args(each.model_fields["do"].annotation)}


class _Verb(BaseModel, defer_build=True):
    do: str

    @field_validator("do")
    @classmethod
    def _is_known(cls, do: str) -> str:
        if do not in _types():
            raise ValueError(f"it must be one of {', '.join(_types())}")
        return do


def parse_step(stored: Any) -> Step:
    if isinstance(stored, Step):
        return stored
    return _types()[_Verb.model_validate(stored).do].model_validate(stored).in_present_form()


StoredStep = Annotated[Step, PlainValidator(parse_step), PlainSerializer(Step.to_json)]
