"""The script by which an export's README finds Verilator."""

import os
import shlex
import sys
from pathlib import Path

from paircore.toolchain.tools import SOURCE_ROOT

_NAME = "with-verilator"


def write_launcher(draft: Path, folder: Path) -> None:
    """`folder` is where the draft will be. The path is relative, to say little of this machine."""
    python = Path(sys.executable)  # in an environment it is a link, which must not be followed
    route = os.path.relpath(python.parent.resolve() / python.name, os.path.realpath(folder))
    script = (SOURCE_ROOT / "sim" / f"{_NAME}.in").read_text(encoding="utf-8")
    launcher = draft / _NAME
    launcher.write_bytes(os.fsencode(script.replace("@python", shlex.quote(route))))
    launcher.chmod(launcher.stat().st_mode | 0o111)
