"""paircore with-verilator"""

import os
from pathlib import Path

import click

from paircore.errors import ToolError
from paircore.toolchain.tools import find_tool


@click.command("with-verilator", context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, required=True)
def with_verilator(command: tuple[str, ...]) -> None:
    """Run COMMAND with paircore's own Verilator on its PATH.

    COMMAND is verilator itself, or a program that starts it, such as fusesoc or make.
    """
    verilator = find_tool("verilator")
    if command[0] == verilator.name:
        command = (*verilator.command, *command[1:])
    environment = verilator.environment
    if " " in str(Path.cwd()):
        # Verilator's makefiles refuse such a folder, which their relative names do not mind.
        environment["MAKEFLAGS"] = f"{environment.get('MAKEFLAGS', '')} CURDIR=."
    try:
        os.execvpe(command[0], command, environment)
    except (OSError, ValueError) as error:
        raise ToolError(f"cannot start {command[0]!r}: {error}") from None
