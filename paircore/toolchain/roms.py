"""Compiled programs, cached by what they are compiled from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from paircore.compiler import ir
from paircore.compiler.image import Image
from paircore.compiler.link import compile_program
from paircore.jobs.layout import Layout
from paircore.machine import Machine
from paircore.microcode.design import Design, Source
from paircore.microcode.programs.catalog import DEFAULT_PROGRAM, held_by, program_named
from paircore.toolchain.cache import cached
from paircore.toolchain.progress import activity
from paircore.toolchain.tools import PACKAGE

COMPILER = [PACKAGE / name for name in ("curves", "machine", "compiler", "microcode")]


@dataclass(frozen=True)
class Rom:
    """An image saved in a folder, where the RTL and the model can read it."""

    machine: Machine
    folder: Path

    @cached_property
    def image(self) -> Image:
        return Image.load(self.folder)


@dataclass(frozen=True)
class Compiled:
    """A source from an image file, traced and compiled already."""

    program: ir.Program
    image: Image
    layouts: Sequence[Layout] = field(default=(), repr=False)  # if it is a built-in program

    def __call__(self, _: Design) -> ir.Program:
        return self.program


def source_key(source: Source) -> str:
    """A function of paircore.microcode goes by its name, beside the content of COMPILER."""
    return repr((source, len(source.layouts))) if isinstance(source, Compiled) else source.__name__


def compiled(source: Source, machine: Machine, design: Design | None = None) -> Rom:
    source, chosen = held_by(machine.profile, source), design or Design.of(machine)

    def build(folder: Path) -> None:
        if isinstance(source, Compiled):
            source.image.save(folder, machine)
            return
        with activity(f"Compiling the microcode for {machine}"):
            compile_program(source(chosen), machine).save(folder, machine)

    names = (source_key(source), repr(machine), repr(chosen))
    return Rom(machine, cached("image", [*names, *COMPILER], build))


def recompiled(program: ir.Program, machine: Machine) -> Image:
    """For an image file whose words are of an earlier instruction set."""

    def build(folder: Path) -> None:
        with activity(f"Compiling the image again for {machine}"):
            compile_program(program, machine).save(folder, machine)

    return Image.load(cached("image", [repr(program), repr(machine), *COMPILER], build))


def program_rom(machine: Machine, program: str) -> Rom:
    return compiled(program_named(program), machine)


def pairing_rom(machine: Machine) -> Rom:
    return program_rom(machine, DEFAULT_PROGRAM)
