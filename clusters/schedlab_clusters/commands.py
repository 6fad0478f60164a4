"""The base of the interfaces through which a client gives the supervisor work."""

from abc import ABC
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any, Concatenate, ParamSpec, TypeVar, get_type_hints

from pydantic import TypeAdapter

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
Command = Callable[Concatenate[Any, Arguments], Awaitable[Answer]]


class Commands(ABC):  # noqa: B024
    """A direct subclass is an interface, whose methods are all abstract. An object of the supervisor inherits from it.

    A client names the interface's method: `cluster.call(Power.fail_node, "node-01")`. So mypy holds both sides to one
    signature, whose types also say how the arguments and the answer are read from JSON.
    """


def commands_of(provider: object) -> dict[str, Callable[..., Any]]:
    """The methods that its interfaces declare, by the name under which a client sends each."""
    interfaces = (base for base in type(provider).__mro__ if Commands in base.__bases__)
    methods = (getattr(interface, name) for interface in interfaces for name in vars(interface)["__abstractmethods__"])
    return {method.__qualname__: method for method in methods}


def from_json(command: Callable[..., Any], parameter: str, value: Any) -> Any:
    """An argument, or for "return" the answer, as the type that the command declares."""
    return _adapter(command, parameter).validate_python(value)


@cache
def _adapter(command: Callable[..., Any], parameter: str) -> TypeAdapter[Any]:
    return TypeAdapter(get_type_hints(command, include_extras=True)[parameter])
