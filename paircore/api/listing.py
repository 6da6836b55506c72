"""The program ROM as annotated assembly, or a CPU's program as C."""

from pathlib import Path
from typing import Unpack

from paircore.api.inputs import image_target
from paircore.compiler.estimate import estimate
from paircore.compiler.image import Image
from paircore.compiler.listing import listing as lines
from paircore.curves import Curve
from paircore.errors import InputError
from paircore.machine import Machine
from paircore.microcode.options import Option
from paircore.microcode.programs.catalog import DEFAULT_PROGRAM, held_by, program_named
from paircore.targets.choice import Where, choose_target, chosen_profile
from paircore.targets.cpu import Cpu
from paircore.toolchain.library import PROGRAM, generated_files
from paircore.toolchain.roms import Compiled


def listing(
    *,
    curve: str | Path | Curve | None = None,
    program: str | None = None,
    image: str | Path | None = None,
    **where: Unpack[Where],
) -> str:
    """Of a built-in program, or of an image file.

    Beside each instruction stand the cycles that the first entry point spends on it.
    """
    if image is None:
        target = choose_target(curve, **where)
        profile = chosen_profile(where.get("profile"), target.design.curve)
        source = held_by(profile, program_named(program or DEFAULT_PROGRAM))
    elif program is None:
        file, target = image_target(image, curve, **where)
        source = Compiled(file.program, file.image)
    else:
        raise InputError("choose --program or --image, not both")
    if isinstance(target, Cpu):
        traced = source(target.design)
        return generated_files(traced, target.architecture, target.kernel)[PROGRAM].rstrip()
    rom = target.rom(source)
    return assembly(rom.image, rom.machine)


def assembly(image: Image, machine: Machine) -> str:
    cycles = estimate(image, machine, entry=0, options=1 << Option.NO_VALIDATE)
    header = (
        f"; {machine}: {len(image.words)} words of {machine.encoding.bits} bits, "
        f"{len(image.constants)} constants",
        f"; cycles are the compiler's estimate for {image.entries[0]}, one item, unvalidated: "
        f"{cycles.total():,} in all",
        "; address, cycles, instruction ; result <- operands (variable)",
        "",
    )
    return "\n".join((*header, *lines(image, machine, cycles)))
