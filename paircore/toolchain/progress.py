"""Slow work says what it is doing; the command line decides how to show that."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar

Display = Callable[[str], AbstractContextManager[object]]

display: ContextVar[Display] = ContextVar("display", default=nullcontext)


def activity(description: str) -> AbstractContextManager[object]:
    return display.get()(description)
