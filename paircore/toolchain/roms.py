"""Compiled programs, cached by what they are compiled from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import msgspec

from paircore.compiler import ir
from paircore.compiler.image import Image
from paircore.compiler.link import compile_program
from paircore.compiler.room import holding, require_memories, with_most_room
from paircore.jobs.layout import Layout
from paircore.machine import Machine
from paircore.microcode.design import Design, Source
from paircore.microcode.programs.catalog import DEFAULT_PROGRAM, held_by, program_named
from paircore.toolchain.cache import cached
from paircore.toolchain.progress import activity
from paircore.toolchain.tools import PACKAGE

COMPILER = [PACKAGE / name for name in ("curves", "machine", "compiler", "microcode")]
_CODE = "code.json"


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
    """The ROM's own machine has larger memories, if a built-in program needs them."""
    if isinstance(source, Compiled):
        return saved(source.image, machine)
    image = built_in_code(source, machine, design)
    return saved(image, holding(machine, image))


def built_in_code(source: Source, machine: Machine, design: Design | None = None) -> Image:
    """Whether or not the machine has room for it."""
    source, chosen = held_by(machine.profile, source), design or Design.of(machine)
    return _code(lambda: source(chosen), [source_key(source), repr(chosen)], machine, "microcode")


def recompiled(program: ir.Program, machine: Machine) -> Image:
    """For an image file whose words are of an earlier instruction set."""
    return _code(lambda: program, [repr(program)], machine, "image again")


def _code(traced: Callable[[], ir.Program], names: list[str], machine: Machine, what: str) -> Image:
    roomy = with_most_room(machine)

    def build(folder: Path) -> None:
        with activity(f"Compiling the {what} for {machine}"):
            (folder / _CODE).write_bytes(msgspec.json.encode(compile_program(traced(), roomy)))

    folder = cached("code", [*names, repr(roomy), *COMPILER], build)
    return msgspec.json.decode((folder / _CODE).read_bytes(), type=Image)


def saved(image: Image, machine: Machine) -> Rom:
    require_memories(machine.profile, len(image.words), len(image.constants))
    names = (msgspec.json.encode(image), repr(machine))
    return Rom(machine, cached("image", [*names, *COMPILER], partial(image.save, machine=machine)))


def program_rom(machine: Machine, program: str) -> Rom:
    return compiled(program_named(program), machine)


def pairing_rom(machine: Machine) -> Rom:
    """For exactly this machine, which is never enlarged."""
    return saved(built_in_code(program_named(DEFAULT_PROGRAM), machine), machine)
