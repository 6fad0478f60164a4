"""Loads the Python functions that a lab's author wrote as checks."""

import traceback
from typing import Any

from schedlab_grader import Python

from .files import Document, fault, suggestion
from .manifests import read_lab_file
from .schema import ScenarioFile


def bind_custom_checks(document: Document, literal: ScenarioFile, file: ScenarioFile) -> None:
    """Files and functions keep their names, whatever the seed. Only the arguments vary."""
    modules: dict[str, dict[str, Any]] = {}
    for (location, as_written), (_, check) in zip(literal.checks(), file.checks(), strict=True):
        if not (isinstance(as_written, Python) and isinstance(check, Python)):
            continue
        name, _, function = as_written.call.partition(":")
        if name not in modules:
            path, source = read_lab_file(document, [*location, "call"], name.strip())
            modules[name] = {"__name__": path.stem, "__file__": str(path)}
            try:
                exec(compile(source, path, "exec"), modules[name])
            except Exception as error:
                frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
                line = frames[-1].lineno if frames else getattr(error, "lineno", None)
                raise fault(path, line, f"{type(error).__name__}: {error}") from None
        functions = {key: value for key, value in modules[name].items() if callable(value)}
        if function not in functions:
            raise document.fault([*location, "call"], f"{name} has no {function}. {suggestion(function, functions)}")
        check.bind(functions[function])
