"""Compiled programs, cached by what they are compiled from."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from paircore.backends.cache import cached
from paircore.backends.progress import activity
from paircore.compiler import ir
from paircore.compiler.image import Image
from paircore.compiler.link import compile_program
from paircore.errors import InputError
from paircore.machine import Machine
from paircore.microcode.programs import DEFAULT_PROGRAM, PROGRAMS

_PACKAGE = Path(__file__).resolve().parents[1]
_COMPILER = [_PACKAGE / name for name in ("curves", "machine", "compiler", "microcode")]


@dataclass(frozen=True)
class Rom:
    """An image saved in a folder, where the RTL and the model can read it."""

    machine: Machine
    folder: Path

    @cached_property
    def image(self) -> Image:
        return Image.load(self.folder)


def compiled(source: Callable[[Machine], ir.Program], machine: Machine) -> Rom:
    """`source` is a function of paircore.microcode."""

    def build(folder: Path) -> None:
        with activity(f"Compiling the microcode for {machine}"):
            compile_program(source(machine), machine).save(folder, machine)

    return Rom(machine, cached("image", [source.__name__, repr(machine), *_COMPILER], build))


def program_rom(machine: Machine, program: str) -> Rom:
    if program not in PROGRAMS:
        raise InputError(f"unknown program {program[:40]!r}; choose from {', '.join(PROGRAMS)}")
    return compiled(PROGRAMS[program], machine)


def pairing_rom(machine: Machine) -> Rom:
    return program_rom(machine, DEFAULT_PROGRAM)
