"""The one way in which a user's outputs are written: whole or not at all, and losing nothing.

A command that has --force replaces a file only when forced. Any other replaces only an earlier
output of the same kind. An empty file holds nothing to lose. A key or an input is never replaced.
"""

from __future__ import annotations

import mmap
import os
import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from paircore.errors import InputError
from paircore.formats.place import Place
from paircore.formats.text import MAX_BYTES, reporting, source_name

KEY_FORMAT = re.compile(r"paircore-abe-(public|master|user)-key")
BLS_KEY_FORMAT = "paircore-bls-secret-key"

_OPEN_FILES = Path("/proc/self/fd")


@dataclass(frozen=True)
class Kind:
    """What a later run may replace unasked."""

    name: str
    recognises: Callable[[Path], bool]


def starts_with(pattern: bytes) -> Callable[[Path], bool]:
    def recognises(path: Path) -> bool:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
            return bool(re.match(pattern, data, re.DOTALL))

    return recognises


@dataclass(frozen=True)
class Output:
    path: str | Path
    kind: Kind | None = None
    force: bool | None = None  # None if the command has no such option
    is_secret: bool = False
    inputs: Sequence[object] = ()  # the command's; those that name no file are passed over

    @property
    def target(self) -> Path:
        """A symbolic link stays, and leads to the new file."""
        return Path(os.path.realpath(self.path))

    def require_free(self) -> None:
        if cause := self._obstacle():
            advice = ""
        elif not self.force and (cause := self._loss()):
            advice = "" if self.force is None else ", or use --force"
        else:
            return
        raise Place(source_name(self.path)).refusal(f"{cause}; choose another name{advice}")

    def _obstacle(self) -> str | None:
        """What no --force overcomes."""
        if os.path.basename(self.path) in ("", "."):  # noqa: PTH119 (a Path drops these)
            return "names a folder"
        with suppress(FileNotFoundError):
            Path(self.path).stat()  # raises for a loop of links, or too long a name
        if not (self.target.exists() or Path(self.path).exists()):
            return None
        if not self.target.is_file():
            return "exists, and is not a regular file"
        with self.target.open("rb") as file:
            start = file.read(MAX_BYTES).replace(b"\0", b"").decode("latin-1")
        # In any encoding or layout, and even if the rest is damaged.
        if KEY_FORMAT.search(start) or BLS_KEY_FORMAT in start:
            return "holds a key, which is never overwritten"
        if is_among(self.target, self.inputs):
            return "is also an input of this command"
        if _is_at(self.target, 1) or _is_at(self.target, 2):
            return "is where this command prints"
        return None

    def _loss(self) -> str | None:
        if not (target := self.target).exists():
            return None
        if not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            return "is write-protected"
        with suppress(InputError):
            if not target.stat().st_size or (self.kind and self.kind.recognises(target)):
                return None
        return f"exists, and is not {self.kind.name}" if self.kind else "exists already"


def is_among(path: Path, inputs: Iterable[object]) -> bool:
    """Under whatever name, or as standard input."""
    names = (each for each in inputs if isinstance(each, str | Path))
    return any(_is_at(path, 0 if str(name) == "-" else name) for name in names)


def _is_at(path: Path, other: str | Path | int) -> bool:
    try:
        return os.path.samestat(path.stat(), os.stat(other))  # noqa: PTH116 (or a descriptor)
    except (OSError, ValueError):
        return False


@contextmanager
def writing(*outputs: Output) -> Iterator[list[Draft]]:
    """All the outputs appear, or none. A place that will not do is refused before the body runs."""
    with ExitStack() as cleanup:
        drafts = _drafts(outputs, cleanup)
        yield drafts
        for draft in drafts:
            with reporting(draft.output.path, "written"):
                draft.finish()
        moves = []
        for draft in drafts:
            with reporting(draft.output.path, "written"):
                draft.output.require_free()  # again, as the body may have taken minutes
            if draft is not drafts[-1] and draft.target.exists():
                moves.append((draft.target, aside := draft.name.with_suffix(".old")))
                cleanup.callback(_remove, aside)
            moves.append((draft.name, draft.target))
        with reporting(", ".join(str(output.path) for output in outputs), "written"):
            move_all(moves)


def require_writable(*outputs: Output) -> None:
    """For work that starts long before its `writing`."""
    with ExitStack() as cleanup:
        _drafts(outputs, cleanup)


def move_all(moves: Sequence[tuple[Path, Path]]) -> None:
    """Renames all or none. Only the last, after which there is no way back, may replace a file."""
    try:
        for source, target in moves:
            source.replace(target)
    finally:
        # By what is on the disk, since an interrupt may fall between a step and its record.
        if moves and os.path.lexists(moves[-1][0]):
            for source, target in reversed(moves):
                if not os.path.lexists(source):
                    target.rename(source)
    for folder in {target.parent for _, target in moves}:
        with suppress(OSError), ExitStack() as stack:  # not every file system syncs a folder
            stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
            os.fsync(descriptor)


def _drafts(outputs: Sequence[Output], cleanup: ExitStack) -> list[Draft]:
    drafts: list[Draft] = []
    for output in outputs:
        if str(output.path) == "-":
            raise Place("-").refusal("an output needs a file's name, so that it can appear whole")
        with reporting(output.path, "written"):
            if any(output.target == draft.target for draft in drafts):
                raise Place(source_name(output.path)).refusal("is named for two outputs")
            output.require_free()
            drafts.append(Draft(output, cleanup))
    return drafts


class Draft:
    """On Linux it has no name until it is whole, so not even a crash can leave it behind."""

    def __init__(self, output: Output, cleanup: ExitStack) -> None:
        self.output, self.target = output, output.target
        self.name = self.target.with_name(f".paircore-{secrets.token_hex(8)}")
        cleanup.callback(_remove, self.name)
        mode = 0o600 if output.is_secret or self.target.exists() else 0o666
        self._file = _nameless(self.target.parent, mode)
        if self._file < 0:
            self._file = os.open(self.name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        cleanup.callback(os.close, self._file)

    def write(self, data: bytes | str) -> None:
        rest = data.encode() if isinstance(data, str) else data
        with reporting(self.output.path, "written"):
            while rest:
                rest = rest[os.write(self._file, rest) :]

    def finish(self) -> None:
        """Puts it on the disk under `name`, with the permissions of the file that it replaces."""
        with suppress(OSError):  # there may be no earlier file, or no right to its owner
            if not self.output.is_secret:
                earlier = self.target.stat()
                os.fchmod(self._file, earlier.st_mode & 0o777)
                os.fchown(self._file, earlier.st_uid, earlier.st_gid)
        os.fsync(self._file)
        if not self.name.exists():
            os.link(_OPEN_FILES / str(self._file), self.name, src_dir_fd=self._file)


def _nameless(folder: Path, mode: int) -> int:
    """A descriptor, or -1."""
    if hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir():
        with suppress(OSError):
            return os.open(folder, os.O_WRONLY | os.O_TMPFILE, mode)
    return -1


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
