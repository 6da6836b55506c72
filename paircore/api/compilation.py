"""A user's microcode, or a built-in program, as an image file."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from paircore.compiler.link import compile_program
from paircore.compiler.rehearse import rehearse_samples
from paircore.compiler.wellformed import require_wellformed
from paircore.curves import Curve
from paircore.errors import InputError
from paircore.formats.image_file import MAGIC, ImageFile
from paircore.formats.output import replacing
from paircore.formats.source import blamed_on, trace_source
from paircore.formats.text import source_name
from paircore.machine import DEFAULT_PROFILE, Machine
from paircore.microcode.design import Design
from paircore.microcode.programs.catalog import held_by, program_named
from paircore.targets.choice import configure
from paircore.toolchain.progress import activity
from paircore.toolchain.roms import program_rom


@dataclass(frozen=True)
class CompileResult:
    entries: tuple[str, ...]
    public: tuple[str, ...]  # the routines that may branch on a value
    words: int
    constants: int
    curve: str
    profile: str
    multiplier: str


def compile_image(
    source: str | Path | None,
    image: str | Path,
    *,
    program: str | None = None,
    curve: str | Path | Curve | None = None,
    profile: str | Path = DEFAULT_PROFILE,
    multiplier: str | None = None,
) -> CompileResult:
    """Compiles the Python file `source`, which it runs, or else the built-in `program`."""
    if (source is None) == (program is None):
        raise InputError("name a source file and an image, or --program and an image")
    if source is not None and os.path.realpath(source) == os.path.realpath(image):
        raise InputError(f"{source_name(image)}: is the source; choose another name for the image")
    machine = configure(curve, profile, multiplier)
    with replacing(image, "an image", magic=MAGIC) as file:
        built = built_in_image(machine, program or "") if source is None else _own(machine, source)
        file.buffer.write(built.to_bytes())
    code = built.image
    names = machine.curve.name, machine.profile.name, machine.multiplier
    return CompileResult(code.entries, code.public, len(code.words), len(code.constants), *names)


def built_in_image(machine: Machine, program: str) -> ImageFile:
    image = program_rom(machine, program).image
    traced = held_by(machine.profile, program_named(program))(Design.of(machine))
    return ImageFile(machine, image, traced)


def _own(machine: Machine, source: str | Path) -> ImageFile:
    program = trace_source(source, Design.of(machine))
    with blamed_on(source_name(source)), activity(f"Compiling the microcode for {machine}"):
        require_wellformed(program, machine)
        rehearse_samples(program)
        return ImageFile(machine, compile_program(program, machine), program)
