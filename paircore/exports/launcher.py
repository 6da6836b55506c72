"""The script by which an export's README finds Verilator."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from paircore.toolchain.tools import SOURCE_ROOT

_NAME = "with-verilator"


def write_launcher(folder: Path) -> None:
    launcher = folder / _NAME
    launcher.write_bytes((SOURCE_ROOT / "sim" / f"{_NAME}.in").read_bytes())
    launcher.chmod(launcher.stat().st_mode | 0o111)
    with suppress(OSError, RuntimeError):  # with no home to write in, the script has only PATH
        _list_this_python()


def _list_this_python() -> None:
    """The list is the user's own, since an export that is passed on must name no private path."""
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")
    pythons = state / "paircore/pythons"
    pythons.parent.mkdir(parents=True, exist_ok=True)
    pythons.touch()
    newest_first = dict.fromkeys([os.fsencode(sys.executable), *pythons.read_bytes().splitlines()])
    pythons.write_bytes(b"".join(line + b"\n" for line in newest_first))
