"""A folder as an output. Its manifest tells an earlier output's files from the user's own."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from paircore.errors import InputError
from paircore.formats.output import Kind, Output, is_among, move_all, starts_with
from paircore.formats.text import reporting

EXPORT, SYNTHESIS = "paircore.sha256", "synthesis.sha256"  # each kind of folder's manifest

_MANIFEST = Kind("a list of checksums", starts_with(rb"[0-9a-f]{64}  "))
_REMEDY = "name a new or empty folder"


def publish(folder: Path, write: Callable[[Path], object], manifest: str = EXPORT) -> list[str]:
    """`write` fills an empty draft. Returns the names of its files.

    `folder` is new, empty or was published before. Then what has not been edited is replaced, and
    whatever was added beside it stays.
    """
    with reporting(folder, "written"):
        folder = Path(os.path.realpath(folder))
        base = _existing_base(folder, manifest)
        with tempfile.TemporaryDirectory(prefix=".paircore-", dir=base) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            draft = new / folder.relative_to(base)
            draft.mkdir(parents=True)
            old.mkdir()
            write(draft)
            files = sorted(_files(draft))
            (draft / manifest).write_bytes(b"".join(_record(path, draft) for path in files))
            names = sorted(path.name for path in new.iterdir())
            replaced = [base / name for name in names if os.path.lexists(base / name)]
            _require_unedited(replaced, folder / manifest)
            move_all(
                [(path, old / path.name) for path in replaced]
                + [(new / name, base / name) for name in names]
            )
    return [*(path.relative_to(draft).as_posix() for path in files), manifest]


def require_publishable(
    name: str | Path, manifest: str = EXPORT, inputs: Sequence[object] = ()
) -> None:
    """What can be refused before there is anything to write."""
    if str(name) in ("", "-"):
        raise InputError(f"the folder's name is {name or 'empty'}; {_REMEDY}")
    with reporting(name, "written"):
        folder = Path(os.path.realpath(name))
        tempfile.TemporaryFile(dir=_existing_base(folder, manifest)).close()
        if (folder / manifest).exists():
            paths = (os.fsdecode(line).partition("  ")[2] for line in _records(folder / manifest))
            entries = {folder / path.partition("/")[0] for path in paths if path}
            _require_unedited(sorted(filter(os.path.lexists, entries)), folder / manifest, inputs)


def _existing_base(folder: Path, manifest: str) -> Path:
    # A folder that exists stays itself: it may be a mount point, or where the user's shell is.
    base = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not base.is_dir():
        raise InputError(f"{base}: not a folder; {_REMEDY}")
    if base == folder and any(folder.iterdir()) and not (folder / manifest).is_file():
        raise InputError(f"{folder}: holds other files; {_REMEDY}")
    Output(folder / manifest, _MANIFEST).require_free()
    return base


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


def _records(manifest: Path) -> list[bytes]:
    return manifest.read_bytes().splitlines() if manifest.exists() else []


def _require_unedited(
    entries: Iterable[Path], manifest: Path, inputs: Sequence[object] = ()
) -> None:
    records = _records(manifest)
    for path in (path for entry in entries if entry != manifest for path in _files(entry)):
        is_plain = path.is_file() and not path.is_symlink()
        if not is_plain or _record(path, manifest.parent)[:-1] not in records:
            raise InputError(f"{path}: added or edited since the folder was written; {_REMEDY}")
        if is_among(path, inputs):
            raise InputError(f"{path}: is also an input of this command; {_REMEDY}")
