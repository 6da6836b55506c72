"""Builds the system, with an exported core or without one, and runs firmware on it."""

import os
import shutil
import subprocess
import sys
import tempfile
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path

from paircore.errors import ToolError
from paircore.exports.core import LITEX_WRAPPER
from paircore.toolchain.cache import cached
from paircore.toolchain.progress import activity
from paircore.toolchain.tools import Tool, find_tool

_SOURCES = LITEX_WRAPPER.parent
_PACKAGES = {
    "litex": "==2024.12",
    "migen": "==0.10.0",
    "pythondata-cpu-vexriscv": "==1.0.1.post407",
}
_PROGRAM = "simulator"
_CORE_FILES = ("rtl", "rtl.f", "axi.f", LITEX_WRAPPER.name)  # not its ROMs, which a run reads
_VERILATOR_FLAGS = (
    *("--cc", "--exe", "--build", "-j", "2", "-O3", "--top-module", "system", "-f", "system.f"),
    *("--x-assign", "fast", "--x-initial", "fast", "--no-assert", "--no-timing"),
    *("--public-ignore", "--output-split", "0", "-DSYNTHESIS", "-Wno-fatal", "-Wno-lint"),
)
# With the core, a run is short beside the build. Without it, the build is short beside a run.
_WITH_CORE = ("-MAKEFLAGS", "OPT_FAST=-O1 OPT_GLOBAL=-O0")
_WITHOUT_CORE = ("--flatten", "-MAKEFLAGS", "OPT_FAST=-O2 OPT_GLOBAL=-O2")


def required_tools() -> list[str]:
    """Their identities. A missing one is an error."""
    try:
        versions = [metadata.version(name) for name in _PACKAGES]
    except metadata.PackageNotFoundError as error:
        wanted = " ".join(map("".join, _PACKAGES.items()))
        how = f"run `make setup` in a checkout, or `pip install {wanted}`"
        raise ToolError(f"{error.name} is missing: {how}") from None
    return [*versions, *(find_tool(name).identity for name in ("verilator", "c++"))]


def built_system(core: Path | None) -> Path:
    """The folder with the simulator, system.h and regions.ld. `core` is an export."""
    copied = [core / name for name in _CORE_FILES] if core else [LITEX_WRAPPER]

    def build(folder: Path) -> None:
        work = folder / "work"
        work.mkdir()
        for path in (*copied, _SOURCES / "system.py", _SOURCES / "simulator.cpp"):
            (shutil.copytree if path.is_dir() else shutil.copyfile)(path, work / path.name)
        with activity(f"Building the system {'with' if core else 'without'} the core"):
            python = Tool("LiteX", (sys.executable,), dict(os.environ), "")
            python.run("system.py", *["core"] * bool(core), cwd=work)
            flags = _WITH_CORE if core else _WITHOUT_CORE
            program = ("simulator.cpp", "-o", folder / _PROGRAM)
            find_tool("verilator").run(*_VERILATOR_FLAGS, *flags, *program, cwd=work)
        for name in ("system.h", "regions.ld"):
            (work / name).rename(folder / name)
        shutil.rmtree(work)

    return cached("soc", [*required_tools(), *copied, _SOURCES, Path(__file__)], build)


@contextmanager
def started(
    system: Path, core: Path | None, firmware: bytes, request: bytes
) -> Iterator[subprocess.Popen[bytes]]:
    """The simulator, running from reset. It ends with the context at the latest."""
    with tempfile.TemporaryDirectory(prefix="paircore-") as scratch:
        folder, words = Path(scratch), array("I", firmware + bytes(-len(firmware) % 4))
        (folder / "system_rom.init").write_text("".join(f"{x:08x}\n" for x in words), "ascii")
        (folder / "system_sram.init").touch()
        (folder / "request").write_bytes(request)
        for rom in core.glob("*.hex") if core else ():
            shutil.copyfile(rom, folder / rom.name)
        with (
            (folder / "request").open("rb") as given,
            subprocess.Popen(
                system / _PROGRAM,
                cwd=folder,
                stdin=given,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            ) as process,
        ):
            try:
                yield process
            finally:
                process.kill()
