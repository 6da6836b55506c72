"""Writes a file whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from paircore.errors import InputError
from paircore.formats.place import Place
from paircore.formats.text import read_json, source_name


@contextmanager
def replacing(
    path: str | Path,
    kind: str,
    is_kind: Callable[[object], bool] = lambda _: False,
    *,
    force: bool = False,
) -> Iterator[TextIO]:
    """Only an empty file or JSON of the same kind is replaced, so a slip of the hand loses nothing.

    A place that cannot be written is refused before the body runs.
    """
    if str(path) == "-":
        raise InputError(f"{kind} needs a file's name, not -")
    place, target = Place(source_name(path)), Path(os.path.realpath(path))
    draft = target.parent / f".{target.name}.{os.getpid()}"
    try:
        if target.exists() and not (
            target.is_file() if force else _is_replaceable(target, is_kind)
        ):
            raise place.refusal(f"exists, and is not {kind}; choose another name")
        with draft.open("x", encoding="utf-8") as file:
            yield file
        draft.replace(target)
    except OSError as error:
        raise place.refusal(f"cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _is_replaceable(target: Path, is_kind: Callable[[object], bool]) -> bool:
    try:
        return target.is_file() and (target.stat().st_size == 0 or is_kind(read_json(target)))
    except InputError:
        return False
