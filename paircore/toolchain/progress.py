"""Slow work says what it is doing; the command line decides how to show that."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Display = Callable[[str], AbstractContextManager[object]]

display: ContextVar[Display] = ContextVar("display", default=nullcontext)


def activity(description: str) -> AbstractContextManager[object]:
    return display.get()(description)


@contextmanager
def labelled(label: str) -> Iterator[None]:
    """Slow steps then say which row they are for."""
    outer = display.get()
    token = display.set(lambda description: outer(f"{label}: {description}"))
    try:
        yield
    finally:
        display.reset(token)
