"""The program ROM as annotated assembly, or a CPU's program as C."""

from __future__ import annotations

from pathlib import Path

from paircore.api.configuration import choose_target
from paircore.backends.cpu import Cpu
from paircore.backends.images import program_rom
from paircore.backends.library import PROGRAM, generated_files
from paircore.compiler.estimate import estimate
from paircore.compiler.listing import listing as lines
from paircore.curves import Curve
from paircore.machine import DEFAULT_PROFILE
from paircore.microcode.programs import DEFAULT_PROGRAM, program_named


def listing(
    *,
    curve: str | Path | Curve | None = None,
    profile: str | Path = DEFAULT_PROFILE,
    multiplier: str | None = None,
    program: str = DEFAULT_PROGRAM,
    on: str = "rtl",
    kernel: str | None = None,
) -> str:
    """Beside each instruction stand the cycles that the first entry point spends on it."""
    target = choose_target(curve, on, profile, multiplier, kernel)
    if isinstance(target, Cpu):
        traced = program_named(program)(target.design)
        return generated_files(traced, target.architecture, target.kernel)[PROGRAM].rstrip()
    machine = target.machine
    image = program_rom(machine, program).image
    cycles = estimate(image, machine, entry=0)
    header = (
        f"; {machine}: {len(image.words)} words of {machine.encoding.bits} bits, "
        f"{len(image.constants)} constants",
        f"; cycles are the compiler's estimate for {image.entries[0]}, one item, no options: "
        f"{cycles.total():,} in all",
        "; address, cycles, instruction ; result <- operands (variable)",
        "",
    )
    return "\n".join((*header, *lines(image, machine, cycles)))
