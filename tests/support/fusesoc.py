"""Runs the real FuseSoC on an export."""

import subprocess
import sys

from paircore.toolchain.tools import find_tool

QUICK_BUILD = "--make_options=OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"


def run(command, cwd, home):
    """With our Verilator, and with nothing read from or written to the user's own folders."""
    environment = find_tool("verilator").environment | {"HOME": str(home)}
    for name in list(environment):
        if name.startswith(("XDG_", "FUSESOC_")):
            del environment[name]
    ran = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    return ran.returncode, ran.stdout + ran.stderr


def fusesoc(folder, work, *arguments):
    (work / "fusesoc.conf").touch()
    places = "--config", "fusesoc.conf", "--cores-root", folder
    return run([sys.executable, "-m", "fusesoc.main", *places, *arguments], work, work)
