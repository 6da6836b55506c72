"""Runs each operation's firmware with the core and without it."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from paircore.riscv_system import firmware
from paircore.riscv_system.operations import Case
from paircore.riscv_system.simulator import built_system, started
from paircore.toolchain.progress import activity


@dataclass(frozen=True)
class Outcome:
    cycles: int  # of the first case
    correct: bool  # in every case
    firmware_bytes: int


def outcomes(
    cases: Mapping[str, Sequence[Case]], export: Path, *, has_core: bool
) -> dict[str, Outcome]:
    """By operation. Without the core a case takes a minute, so QEMU runs the untimed ones."""
    core = export if has_core else None
    system = built_system(core)
    with (
        activity(f"Running the firmware {'with' if core else 'without'} the core"),
        ExitStack() as runs,
    ):
        images = {name: firmware.rom_image(name, export, system) for name in cases}
        simulators = {
            name: [
                runs.enter_context(started(system, core, image, firmware.request(case.fields)))
                for case in cases[name][: None if core else 1]
            ]
            for name, image in images.items()
        }
        found = {}
        for name, own in cases.items():
            reports = [firmware.report(*each.communicate()) for each in simulators[name]]
            reports += (firmware.emulated(name, export, x.fields) for x in own[len(reports) :])
            correct = all(map(Case.is_met_by, own, reports))
            found[name] = Outcome(reports[0].cycles, correct, len(images[name]))
    return found
