"""Verilated tops to link test programs with. They share one build of Verilator's run-time."""

import tempfile
from pathlib import Path

from paircore.toolchain.cache import cached
from paircore.toolchain.tools import find_tool
from tests.support.cpus import STRICT

_COMPILE = ("-std=c++17", "-fPIC", "-c")
_RUNTIME = ("verilated", "verilated_threads", "verilated_cov")  # the last for `make coverage`


def verilated(write, top, *parameters):
    """The C++ compiler's arguments for a strict build with `top`. `write(folder)` gives its RTL."""
    verilator, compiler = find_tool("verilator"), find_tool("c++")
    include = Path(verilator.run("--getenv", "VERILATOR_ROOT").strip(), "include")
    headers = f"-isystem{include}", f"-isystem{include}/vltstd"
    flags = "--cc", "-O3", "--output-split", "0", "--Mdir", ".", "--top-module", top, *parameters

    def compile_as_one(sources, level, folder):
        (folder / "all.cpp").write_text("".join(f'#include "{path}"\n' for path in sources))
        compiler.run(*_COMPILE, level, *headers, "all.cpp", cwd=folder)

    def build_runtime(folder):
        compile_as_one([include / f"{name}.cpp" for name in _RUNTIME], "-O0", folder)

    def build_top(folder):
        verilator.run(*flags, *write(folder), cwd=folder)
        compile_as_one(sorted(folder.glob("*.cpp")), "-O1", folder)

    with tempfile.TemporaryDirectory() as scratch:
        rtl = [Path(scratch, name) for name in write(Path(scratch))]
        recipe = verilator.identity, compiler.identity, Path(__file__)
        runtime = cached("verilated-runtime", recipe, build_runtime)
        built = cached("verilated", [*recipe, *flags, *rtl], build_top)
    objects = built / "all.o", runtime / "all.o"
    return "-std=c++17", *STRICT[1:], *headers, f"-isystem{built}", *objects, "-pthread"
