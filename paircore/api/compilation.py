"""A user's microcode, or a built-in program, as an image file."""

import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from paircore.api.inputs import take_image
from paircore.compiler import ir
from paircore.compiler.link import compile_program
from paircore.compiler.rehearse import rehearse_samples
from paircore.compiler.wellformed import require_wellformed
from paircore.curves import Curve
from paircore.errors import InputError, SourceError
from paircore.formats.image_file import MAGIC, ImageFile, parse_image
from paircore.formats.output import Kind, Output, starts_with, writing
from paircore.formats.place import Place
from paircore.formats.source import blamed_on, trace_source
from paircore.formats.text import source_name
from paircore.machine import DEFAULT_PROFILE, Machine, build_machine
from paircore.machine.profile import profile_file
from paircore.microcode.design import Design
from paircore.microcode.programs.catalog import SUITE, held_by, program_named
from paircore.targets.choice import configure
from paircore.toolchain.progress import activity
from paircore.toolchain.roms import program_rom

_IMAGE = Kind("an image", starts_with(re.escape(MAGIC)))
_LEANEST = "montgomery"  # its programs need the fewest words, constants and registers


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
    upgrade: str | Path | None = None,
    curve: str | Path | Curve | None = None,
    profile: str | Path | None = None,
    multiplier: str | None = None,
) -> CompileResult:
    """Compiles the Python file `source`, which it runs, or else the built-in `program`.

    `upgrade` names an image instead, to be written again for this release's program RAM.
    """
    if [source, program, upgrade].count(None) != 2:
        raise InputError("name one of a source file, --program and --upgrade, and then an image")
    size = DEFAULT_PROFILE if profile is None else profile
    with writing(Output(image, _IMAGE, inputs=[source, upgrade, profile_file(size)])) as (draft,):
        if upgrade is not None:
            built = take_image(upgrade, curve, profile, multiplier)
        else:
            machine = configure(curve, size, multiplier)
            if source is None:
                built = built_in_image(machine, program or "")
            else:
                built = _own(machine, source, any_multiplier=multiplier is None)
        data = built.to_bytes()
        parse_image(data, Place(source_name(source or image)))  # whatever is written, `run` opens
        draft.write(data)
    code, machine = built.image, built.machine
    names = machine.curve.name, machine.profile.name, machine.multiplier
    return CompileResult(code.entries, code.public, len(code.words), len(code.constants), *names)


def built_in_image(machine: Machine, program: str) -> ImageFile:
    rom = program_rom(machine, program)
    traced = held_by(machine.profile, program_named(program))(Design.of(machine))
    return ImageFile(rom.machine, rom.image, traced)


def _own(machine: Machine, source: str | Path, *, any_multiplier: bool) -> ImageFile:
    # Compressed squarings would take registers that the source's own variables may need.
    program = trace_source(source, replace(Design.of(machine), squaring="full"))
    with blamed_on(source_name(source)), activity(f"Compiling the microcode for {machine}"):
        require_wellformed(program, machine)
        rehearse_samples(program)
        try:
            return _for_its_core(program, machine)
        except SourceError as misfit:
            if not any_multiplier or machine.multiplier == _LEANEST:
                raise
            other = build_machine(machine.curve, machine.profile, _LEANEST)
            try:
                lean = _for_its_core(program, other)
            except SourceError:
                raise misfit from None
            cause = f"with {machine.multiplier}, {misfit}"
    warnings.warn(f"{cause}; compiled for --multiplier {_LEANEST} instead", stacklevel=1)
    return lean


def _for_its_core(program: ir.Program, machine: Machine) -> ImageFile:
    """The export of a suite has the suite's memories, and loads no image for smaller ones."""
    if machine.profile.suite:
        with suppress(InputError):  # then there is no such export
            machine = program_rom(machine, SUITE).machine
    return ImageFile(machine, compile_program(program, machine), program)
