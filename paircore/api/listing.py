"""The program ROM as annotated assembly."""

from __future__ import annotations

from pathlib import Path

from paircore.api.configuration import configure
from paircore.backends.images import program_rom
from paircore.compiler.estimate import estimate
from paircore.compiler.listing import listing as lines
from paircore.curves import Curve
from paircore.machine import DEFAULT_PROFILE
from paircore.microcode.programs import DEFAULT_PROGRAM


def listing(
    *,
    curve: str | Path | Curve | None = None,
    profile: str | Path = DEFAULT_PROFILE,
    multiplier: str | None = None,
    program: str = DEFAULT_PROGRAM,
) -> str:
    """Beside each instruction stand the cycles that the first entry point spends on it."""
    machine = configure(curve, profile, multiplier)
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
