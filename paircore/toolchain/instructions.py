"""Counts the instructions that a program executes, from QEMU's log.

Not every QEMU loads plugins or has a disassembler, but each can log the blocks that it translates,
with a mark for every instruction, and the blocks that it enters.
"""

import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from paircore.errors import ToolError
from paircore.toolchain.cpus import Architecture

# Without nochain, one block would jump to the next unlogged.
_LOG_ITEMS = "op,exec,nochain"
_TRANSLATION, _INSTRUCTION, _ENTRY = b"OP:", b" ---- ", b"Trace "


def executed_instructions(
    architecture: Architecture, command: Sequence[str | Path], stdin: bytes
) -> int:
    """`command` has no launcher, and its program has one thread, no output and no signals.

    An instruction whose condition fails counts, as does each round of a repeated one.
    """
    qemu = architecture.qemu()
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
        given.write(stdin)
        given.seek(0)
        try:
            process = subprocess.Popen(
                [*qemu.command, "-d", _LOG_ITEMS, "-D", "/dev/stdout", *command],
                env=qemu.environment,
                stdin=given,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        except OSError as error:
            raise ToolError(f"cannot start {qemu.name}: {error}") from None
        with process:
            try:
                count = _count(process.stdout or ())
            except BaseException:
                process.kill()
                raise
        if process.returncode != 0:
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip()[-2000:]
            raise ToolError(f"{command[0]} failed with status {process.returncode}: {said}")
    if count == 0:
        raise ToolError(f"cannot count instructions: the log of {qemu.name} shows none")
    return count


def _count(log: Iterable[bytes]) -> int:
    """A block is entered right after its translation, and every entry logs the same line."""
    lengths: dict[bytes, int] = {}
    total = translated = 0
    for line in log:
        if line.startswith(_ENTRY):
            if translated:
                lengths[line], translated = translated, 0
            elif line not in lengths:
                raise ToolError("cannot count instructions: QEMU's log has an unknown form")
            total += lengths[line]
        elif line.startswith(_INSTRUCTION):
            translated += 1
        elif line.startswith(_TRANSLATION):
            translated = 0  # QEMU starts again on a block that grew too long
    return total
