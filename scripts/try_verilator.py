"""The last step of set-up: builds and runs a small design, or says what is missing."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from paircore.errors import ToolError
from paircore.toolchain.plain_paths import plain_folder
from paircore.toolchain.tools import GET_VERILATOR, OLDEST_VERILATOR, find_tool

DESIGN = 'module probe; initial begin $display("works"); $finish; end endmodule\n'
FLAGS = ("--binary", "-j", "2", "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0")


def try_verilator(folder: Path) -> None:
    verilator = find_tool("verilator")
    found = re.search(r"Verilator (\d+\.\d+)", verilator.run("--version"))
    if found and float(found[1]) < float(OLDEST_VERILATOR):  # PyPI's build names no version
        raise ToolError(f"{verilator.command[0]} is too old: {GET_VERILATOR}")
    (folder / "probe.sv").write_text(DESIGN)
    try:
        verilator.run(*FLAGS, "probe.sv", cwd=folder)
        subprocess.run([folder / "obj_dir/Vprobe"], check=True, capture_output=True)
    except (ToolError, OSError, subprocess.CalledProcessError) as error:
        advice = f"check the C++ compiler and make, or {GET_VERILATOR}"
        raise ToolError(f"{error}\n  {verilator.command[0]} does not work: {advice}") from None


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory(dir=plain_folder()) as scratch:
            try_verilator(Path(scratch))
    except ToolError as error:
        print(f"setup: {error}", file=sys.stderr)
        print("setup: without Verilator, only `--on model` and the CPUs work", file=sys.stderr)
        sys.exit(error.exit_status)
