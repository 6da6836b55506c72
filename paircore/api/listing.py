"""The program ROM as annotated assembly, or a CPU's program as C."""

from pathlib import Path

from paircore.api.inputs import take_image
from paircore.compiler.estimate import estimate
from paircore.compiler.image import Image
from paircore.compiler.listing import listing as lines
from paircore.curves import Curve
from paircore.errors import InputError
from paircore.machine import DEFAULT_PROFILE, Machine, load_profile
from paircore.microcode.options import Option
from paircore.microcode.programs.catalog import DEFAULT_PROGRAM, held_by, program_named
from paircore.targets.choice import choose_target, target_for
from paircore.targets.cpu import Cpu
from paircore.toolchain.library import PROGRAM, generated_files
from paircore.toolchain.roms import Compiled


def listing(
    *,
    curve: str | Path | Curve | None = None,
    profile: str | Path | None = None,
    multiplier: str | None = None,
    program: str | None = None,
    image: str | Path | None = None,
    on: str = "rtl",
    kernel: str | None = None,
) -> str:
    """Of a built-in program, or of an image file.

    Beside each instruction stand the cycles that the first entry point spends on it.
    """
    if image is None:
        profile = profile or DEFAULT_PROFILE
        target = choose_target(curve, on, profile, multiplier, kernel)
        source = held_by(load_profile(profile), program_named(program or DEFAULT_PROGRAM))
    elif program is None:
        file = take_image(image, curve, profile, multiplier, for_hardware=False)
        target, source = target_for(file.machine, on, kernel), Compiled(file.program, file.image)
    else:
        raise InputError("choose --program or --image, not both")
    if isinstance(target, Cpu):
        traced = source(target.design)
        return generated_files(traced, target.architecture, target.kernel)[PROGRAM].rstrip()
    return assembly(target.rom(source).image, target.machine)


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
