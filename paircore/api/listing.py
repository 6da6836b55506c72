"""The program ROM as annotated assembly."""

from __future__ import annotations

from pathlib import Path

from paircore.api.configuration import configure
from paircore.backends.images import pairing_rom
from paircore.compiler.estimate import estimate
from paircore.compiler.listing import listing as lines
from paircore.machine import DEFAULT_PROFILE


def listing(*, curve: str | None = None, profile: str | Path = DEFAULT_PROFILE) -> str:
    """Beside each instruction stand the cycles that one optimal ate pairing spends on it."""
    machine = configure(curve, profile)
    image = pairing_rom(machine).image
    cycles = estimate(image, machine, entry=0)
    header = (
        f"; {machine}: {len(image.words)} words of {machine.encoding.bits} bits, "
        f"{len(image.constants)} constants",
        f"; cycles are the compiler's estimate for one optimal ate pairing without validation: "
        f"{cycles.total():,} in all",
        "; address, cycles, instruction ; result <- operands (variable)",
        "",
    )
    return "\n".join((*header, *lines(image, machine, cycles)))
