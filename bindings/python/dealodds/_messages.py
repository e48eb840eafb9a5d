"""Exceptions and warnings."""

import inspect
import reprlib
import warnings
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input or an impossible request. Its message says what is wrong, and often what to try."""


class InternalError(RuntimeError):
    """A fault in dealodds itself. Later calls still work."""


class ScenarioWarning(UserWarning):
    """Something that the reader of a result should know, such as a value that is undefined."""


def mismatch(what: str, expected: str, found: object) -> InputError:
    """The error for an argument that is not of the kind that it should be."""
    return InputError(f"error: for {what}, expected {expected}, found {reprlib.repr(found)}")


def warn(messages: Iterable[str]) -> None:
    """Issue each message once, as a warning about the line that called this package."""
    level = 1
    frame = inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    for message in dict.fromkeys(messages):
        warnings.warn(message, ScenarioWarning, stacklevel=level)
