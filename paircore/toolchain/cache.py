"""Build folders, keyed by the content of their inputs and checked against a digest of their own."""

import hashlib
import os
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from paircore.errors import ToolError
from paircore.toolchain.plain_paths import is_plain, plain_folder
from paircore.toolchain.tools import IN_CHECKOUT, SOURCE_ROOT

_REMEDY = "set PAIRCORE_CACHE to another folder"


def cache_root() -> Path:
    if chosen := os.environ.get("PAIRCORE_CACHE"):
        return Path(chosen).expanduser().resolve()
    if IN_CHECKOUT:
        return SOURCE_ROOT / "build" / "cache"
    from platformdirs import user_cache_path

    return user_cache_path("paircore").resolve()


def cached(kind: str, inputs: Iterable[bytes | str | Path], build: Callable[[Path], None]) -> Path:
    """Returns the folder that `build` filled for these inputs, calling it unless that is intact.

    A Path counts by its name and content, not its place. `build` fills an empty folder with a plain
    path, which is then moved, so what it writes must not depend on that path. Every call checks the
    whole folder: call again for each use, and write nothing into it.
    """
    entry = cache_root() / f"{kind}-{_key(inputs)}"
    if not _is_intact(entry):
        try:
            _build_once(entry, build)
        except OSError as error:
            raise ToolError(f"cannot build in {entry.parent}: {error}; {_REMEDY}") from error
    return entry


def _seal(entry: Path) -> Path:
    return entry.with_name(f"{entry.name}.sha256")


def _is_intact(entry: Path) -> bool:
    seal = _seal(entry)
    try:
        return seal.is_file() and seal.read_bytes() == _digest(entry.name, entry)
    except OSError:
        return False


def _digest(name: str, folder: Path) -> bytes:
    """Of the entry's name, and of each file's name, kind, permission to run and content."""
    digest = hashlib.sha256(os.fsencode(name))
    for path in (folder, *sorted(folder.rglob("*"))):
        mode = path.lstat().st_mode
        kind = stat.S_IFMT(mode) | mode & stat.S_IXUSR
        digest.update(b"\0%b\0%o\0" % (bytes(path.relative_to(folder)), kind))
        if stat.S_ISREG(mode):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"{digest.hexdigest()}\n".encode()


def _build_once(entry: Path, build: Callable[[Path], None]) -> None:
    from filelock import FileLock  # slow to import, and a hit does not need it

    root = entry.parent
    root.mkdir(parents=True, exist_ok=True)
    # The system releases the lock when its holder dies, however it dies.
    with FileLock(root / f"{entry.name}.lock"):
        if _is_intact(entry):
            return
        _remove_leftovers(entry)
        # A new name each time: a killed run's compilers may still be writing into the old one.
        with (
            _scratch(root, entry) as draft,
            _scratch(root if is_plain(root) else plain_folder(), entry) as workshop,
        ):
            built = Path(workshop, "built")
            built.mkdir()
            built.chmod(root.stat().st_mode)
            build(built)
            new, new_seal = Path(shutil.move(built, draft)), Path(draft, "seal")
            new_seal.write_bytes(_digest(entry.name, new))
            for fresh, place in ((new, entry), (new_seal, _seal(entry))):
                with suppress(FileNotFoundError):
                    place.rename(Path(draft, place.name))  # damaged, and of whatever kind
                fresh.rename(place)


def _scratch(parent: Path, entry: Path) -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(
        ".draft", f"{entry.name}.", parent, ignore_cleanup_errors=True
    )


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
