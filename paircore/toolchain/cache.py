"""Build folders, keyed by the content of their inputs."""

from __future__ import annotations

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from paircore.errors import ToolError
from paircore.toolchain.tools import IN_CHECKOUT, SOURCE_ROOT, require_plain_path

_REMEDY = "set PAIRCORE_CACHE to another folder"


def cache_root() -> Path:
    if chosen := os.environ.get("PAIRCORE_CACHE"):
        return Path(chosen).expanduser().resolve()
    if IN_CHECKOUT:
        return SOURCE_ROOT / "build" / "cache"
    from platformdirs import user_cache_path

    return user_cache_path("paircore").resolve()


def cached(kind: str, inputs: Iterable[bytes | str | Path], build: Callable[[Path], None]) -> Path:
    """Returns the folder that `build` filled for these inputs, calling it only if there is none.

    A Path counts by its name and content, not its place. `build` fills an empty folder that is
    renamed when it returns, so what it writes must not depend on that folder's path.
    """
    entry = cache_root() / f"{kind}-{_key(inputs)}"
    if not os.path.isdir(entry):  # noqa: PTH112 (Path.is_dir raises on an unreadable parent)
        require_plain_path(entry.parent, _REMEDY)
        try:
            _build_once(entry, build)
        except OSError as error:
            raise ToolError(f"cannot build in {entry.parent}: {error}; {_REMEDY}") from error
    return entry


def _build_once(entry: Path, build: Callable[[Path], None]) -> None:
    from filelock import FileLock  # slow to import, and a hit does not need it

    root = entry.parent
    root.mkdir(parents=True, exist_ok=True)
    # The system releases the lock when its holder dies, however it dies.
    with FileLock(root / f"{entry.name}.lock"):
        if entry.is_dir():
            return
        _remove_leftovers(entry)
        # A new name each time: a killed run's compilers may still be writing into the old one.
        draft = Path(tempfile.mkdtemp(prefix=f"{entry.name}.", suffix=".draft", dir=root))
        try:
            draft.chmod(root.stat().st_mode)
            build(draft)
            draft.rename(entry)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _remove_leftovers(locked_entry: Path) -> None:
    """Removes the drafts that no living run is building."""
    from filelock import FileLock, Timeout

    for draft in locked_entry.parent.glob("*.draft"):
        owner = draft.with_name(draft.name.rsplit(".", 2)[0])
        if owner == locked_entry:
            shutil.rmtree(draft, ignore_errors=True)
            continue
        try:
            with FileLock(f"{owner}.lock", timeout=0):
                shutil.rmtree(draft, ignore_errors=True)
        except Timeout:
            continue


def _key(inputs: Iterable[bytes | str | Path]) -> str:
    digest = hashlib.sha256()
    for item in inputs:
        for piece in _pieces(item):
            # With the length, ("ab", "c") differs from ("a", "bc").
            digest.update(len(piece).to_bytes(8, "little") + piece)
    return digest.hexdigest()[:24]


def _pieces(item: bytes | str | Path) -> Iterator[bytes]:
    if isinstance(item, bytes):
        yield from (b"bytes", item)
    elif isinstance(item, str):
        yield from (b"text", item.encode(errors="surrogatepass"))
    elif item.is_dir():
        yield from (b"folder", os.fsencode(item.name))
        for child in sorted(item.iterdir()):
            if child.name != "__pycache__":
                yield from _pieces(child)
        yield b"end"
    else:
        yield from (b"file", os.fsencode(item.name), item.read_bytes())
