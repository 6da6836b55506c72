"""The C library and its descriptors, compiled for this machine and loaded through cffi."""

import re
import runpy
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from paircore.jobs.catalog import all_layouts
from paircore.jobs.layout import Layout
from paircore.microcode.design import Design
from paircore.protocols.descriptor import PROTOCOLS, descriptor_source, used_by_library
from paircore.toolchain.cache import cached
from paircore.toolchain.library import C_FLAGS, FIRMWARE
from paircore.toolchain.progress import activity
from paircore.toolchain.tools import find_tool

_DRIVER = FIRMWARE / "driver"
_BORROWED = ("paircore_wipe.h", "pcaxi.h", "pcaxi_scalar.h", "pcaxi_scalar.c")
_SHARED, _DECLARATIONS = "library.so", "declarations.py"
_DESCRIBED = "const pclib_descriptor *described(void)"


def library_files() -> list[Path]:
    """The library's sources and headers, with those that it shares with the driver."""
    return [*sorted(PROTOCOLS.glob("*.[ch]")), *(_DRIVER / name for name in _BORROWED)]


@cache
def loaded_library() -> tuple[Any, Any]:
    """cffi's `ffi` for pclib.h, and the library."""

    def build(folder: Path) -> None:
        from cffi import FFI  # slow to import, and what it writes does not need it

        with activity("Building the protocol library"), redirect_stdout(None):
            _link([path for path in library_files() if path.suffix == ".c"], folder)
            header = (PROTOCOLS / "pclib.h").read_text(encoding="utf-8")
            for_compilers = r"^#ifdef __cplusplus\n.*\n|^#(?:.*\\\n)*.*"
            ffi = FFI()
            ffi.cdef(re.sub(for_compilers, "", header, flags=re.M) + f"{_DESCRIBED};")
            ffi.set_source("declarations", None)
            ffi.emit_python_code(str(folder / _DECLARATIONS))

    recipe = find_tool("cc").identity, version("cffi"), Path(__file__)
    built = cached("protocols", [*recipe, *library_files()], build)
    ffi = runpy.run_path(str(built / _DECLARATIONS))["ffi"]
    return ffi, ffi.dlopen(str(built / _SHARED))


@cache
def loaded_descriptor(design: Design, words: int) -> tuple[Any, Sequence[Layout]]:
    """An object whose `described()` has every job, each with its index in the list as its entry."""
    layouts = used_by_library(all_layouts(design))
    jobs = [(layout, entry) for entry, layout in enumerate(layouts)]
    source = f"""#include "pclib_descriptor.h"
{descriptor_source(design, words, jobs)}
{_DESCRIBED} {{ return &descriptor; }}
"""

    def build(folder: Path) -> None:
        (folder / "descriptor.c").write_text(source, encoding="utf-8")
        _link([folder / "descriptor.c"], folder)

    headers = [path for path in library_files() if path.suffix == ".h"]
    built = cached("descriptor", [find_tool("cc").identity, source, *headers], build)
    return loaded_library()[0].dlopen(str(built / _SHARED)), layouts


def _link(sources: Sequence[Path], folder: Path) -> None:
    flags = *C_FLAGS, "-shared", "-fPIC", f"-I{PROTOCOLS}", f"-I{_DRIVER}"
    find_tool("cc").run(*flags, *sources, "-o", _SHARED, cwd=folder)
