"""Places for make, which splits a path at its spaces and hands it to the shell unquoted."""

import hashlib
import os
import re
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from paircore.errors import ToolError


def is_plain(path: Path) -> bool:
    return re.fullmatch(r"[\w./+-]+", str(path), re.ASCII) is not None


def plain_folder() -> Path:
    """A temporary folder with a plain path, which is this user's alone and the same each time."""
    base = Path(tempfile.gettempdir()).resolve()
    folder = (base if is_plain(base) else Path("/tmp")) / f"paircore-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid() or not stat.S_ISDIR(status.st_mode) or status.st_mode & 0o022:
        raise ToolError(f"others can write to {folder}; remove it, or set TMPDIR")
    return folder


def plain_alias(path: Path) -> Path:
    """The path itself if it is plain, or else a link to it."""
    if is_plain(path):
        return path
    link = plain_folder() / hashlib.sha256(bytes(path)).hexdigest()[:24]
    with suppress(FileExistsError):
        link.symlink_to(path)
    return link
