"""Puts generated files in a user's folder: all of them or none, and never over the user's own."""

from __future__ import annotations

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from paircore.errors import InputError

_MANIFEST = "paircore.sha256"
_REMEDY = "name a new or empty folder"


def publish(folder: Path, write: Callable[[Path], None]) -> list[str]:
    """`write` fills an empty draft. Returns the names of its files.

    `folder` is new, empty or was published before. Then what has not been edited is replaced, and
    whatever was added beside it stays.
    """
    with _explained(folder):
        return _publish(folder, write)


def require_publishable(folder: Path) -> None:
    """What can be refused before there is anything to write."""
    with _explained(folder):
        _existing_base(Path(os.path.realpath(folder)))


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"{folder}: cannot write there: {cause}") from None


def _existing_base(folder: Path) -> Path:
    # A folder that exists stays itself: it may be a mount point, or where the user's shell is.
    base = next(path for path in (folder, *folder.parents) if path.exists())
    if not base.is_dir():
        raise InputError(f"{base}: not a folder; {_REMEDY}")
    if base == folder and any(folder.iterdir()) and not (folder / _MANIFEST).is_file():
        raise InputError(f"{folder}: holds other files; {_REMEDY}")
    return base


def _publish(folder: Path, write: Callable[[Path], None]) -> list[str]:
    folder = Path(os.path.realpath(folder))
    base = _existing_base(folder)
    with tempfile.TemporaryDirectory(prefix=".paircore-", dir=base) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        draft = new / folder.relative_to(base)
        draft.mkdir(parents=True)
        old.mkdir()
        write(draft)
        files = sorted(_files(draft))
        (draft / _MANIFEST).write_bytes(b"".join(_record(path, draft) for path in files))
        names = sorted(path.name for path in new.iterdir())
        replaced = [base / name for name in names if os.path.lexists(base / name)]
        _require_unedited(replaced, folder)
        _move_all(
            [(path, old / path.name) for path in replaced]
            + [(new / name, base / name) for name in names]
        )
    return [*(path.relative_to(draft).as_posix() for path in files), _MANIFEST]


def _files(path: Path) -> Iterator[Path]:
    if path.is_dir() and not path.is_symlink():
        for child in path.iterdir():
            yield from _files(child)
    else:
        yield path


def _record(path: Path, folder: Path) -> bytes:
    """A line for `sha256sum --check`."""
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    return os.fsencode(f"{digest}  {path.relative_to(folder).as_posix()}\n")


def _require_unedited(entries: list[Path], folder: Path) -> None:
    manifest = folder / _MANIFEST
    records = manifest.read_bytes().splitlines(keepends=True) if entries else []
    for path in (path for entry in entries if entry != manifest for path in _files(entry)):
        if path.is_symlink() or not path.is_file() or _record(path, folder) not in records:
            raise InputError(f"{path}: added or edited since the last export; {_REMEDY}")


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    with ExitStack() as undo:
        for source, target in moves:
            source.rename(target)
            undo.callback(target.rename, source)
        undo.pop_all()
