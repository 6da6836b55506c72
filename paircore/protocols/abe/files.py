"""Inputs of any size, and outputs that appear whole or not at all and never replace a key."""

from __future__ import annotations

import os
import secrets
import select
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from paircore.formats.place import Place
from paircore.formats.text import MAX_BYTES, source_name
from paircore.protocols.abe.keys import holds_a_key

_OPEN_FILES = Path("/proc/self/fd")


@contextmanager
def _reporting(path: str | Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"cannot be {verb}: {error.strerror or error}"
        raise Place(source_name(path)).refusal(cause) from None


@dataclass(frozen=True)
class Input:
    path: str | Path
    file: BinaryIO

    def read(self, size: int) -> bytes:
        """Short only at the end, even from a pipe that its maker left non-blocking."""
        data = b""
        with _reporting(self.path, "read"):
            while len(data) < size and (piece := self.file.read(size - len(data))) != b"":
                if piece is None:
                    select.select([self.file], [], [])
                else:
                    data += piece
        return data


@contextmanager
def reading(path: str | Path) -> Iterator[Input]:
    """A file, or standard input for `-`."""
    with ExitStack() as stack:
        with _reporting(path, "read"):
            if str(path) != "-":
                file: BinaryIO = stack.enter_context(Path(path).open("rb"))
            elif sys.stdin is None:
                raise OSError("it is closed")
            else:
                file = sys.stdin.buffer
        yield Input(path, file)


@dataclass(frozen=True)
class Output:
    path: str | Path
    is_secret: bool
    force: bool | None = None  # whether to replace an ordinary file; None if there is no choice

    @property
    def target(self) -> Path:
        return Path(os.path.realpath(self.path))

    def require_free(self, inputs: Sequence[str | Path]) -> None:
        place, target = Place(source_name(self.path)), self.target
        if str(self.path) == "-":
            raise Place("-").refusal("an output needs a file's name, so that it can appear whole")
        if os.path.basename(self.path) in ("", "."):  # noqa: PTH119 (a Path drops these)
            raise place.refusal("names a folder; an output needs a file's name")
        if not target.exists() and not Path(self.path).exists():
            return
        if not target.is_file():
            raise place.refusal("exists, and is not a regular file; choose another name")
        with target.open("rb") as file:
            start = file.read(MAX_BYTES)
        if holds_a_key(start):
            raise place.refusal("holds a key, which is never overwritten; choose another name")
        if any(_is_file(target, "/dev/stdin" if str(each) == "-" else each) for each in inputs):
            raise place.refusal("is also an input of this command; choose another name")
        if start and not self.force:
            advice = "" if self.force is None else ", or use --force"
            raise place.refusal(f"exists; choose another name{advice}")


def _is_file(target: Path, other: str | Path) -> bool:
    try:
        return target.samefile(other)
    except OSError:
        return False


class Draft:
    """On Linux it has no name until it is whole, so not even a crash can leave it behind."""

    def __init__(self, output: Output, cleanup: ExitStack) -> None:
        self._path, self._target = output.path, output.target
        self._name = self._target.with_name(f".paircore-{secrets.token_hex(8)}")
        cleanup.callback(_remove, self._name)
        mode = 0o600 if output.is_secret else 0o666
        self._file = _nameless(self._target.parent, mode)
        if self._file < 0:
            self._file = os.open(self._name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        cleanup.callback(os.close, self._file)

    def write(self, data: bytes) -> None:
        with _reporting(self._path, "written"):
            while data:
                data = data[os.write(self._file, data) :]

    def publish(self) -> None:
        os.fsync(self._file)
        if not self._name.exists():
            # Linking fails if a rival has taken the name meanwhile, where renaming would not.
            name = self._name if self._target.exists() else self._target
            os.link(_OPEN_FILES / str(self._file), name, src_dir_fd=self._file)
        if self._name.exists():
            self._name.replace(self._target)
        with suppress(OSError), ExitStack() as stack:  # not every file system syncs a folder
            folder = os.open(self._target.parent, os.O_RDONLY)
            stack.callback(os.close, folder)
            os.fsync(folder)

    @property
    def is_published(self) -> bool:
        try:
            return os.path.samestat(os.fstat(self._file), self._target.stat())
        except OSError:
            return False

    def withdraw(self) -> None:
        if self.is_published:
            _remove(self._target)


def _nameless(folder: Path, mode: int) -> int:
    """A descriptor, or -1."""
    if hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir():
        with suppress(OSError):
            return os.open(folder, os.O_WRONLY | os.O_TMPFILE, mode)
    return -1


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@contextmanager
def writing(outputs: Sequence[Output], inputs: Sequence[str | Path]) -> Iterator[list[Draft]]:
    """All the outputs appear, or none. A place that will not do is refused before the body runs."""
    if len({output.target for output in outputs}) < len(outputs):
        raise Place(source_name(outputs[-1].path)).refusal("is named for two outputs")
    with ExitStack() as cleanup:
        drafts = []
        for output in outputs:
            with _reporting(output.path, "written"):
                output.require_free(inputs)
                drafts.append(Draft(output, cleanup))
        yield drafts
        try:
            for output, draft in zip(outputs, drafts, strict=True):
                with _reporting(output.path, "written"):
                    output.require_free(inputs)  # again, as the body may have taken minutes
                    draft.publish()
        finally:
            if not drafts[-1].is_published:
                for draft in drafts:
                    draft.withdraw()
