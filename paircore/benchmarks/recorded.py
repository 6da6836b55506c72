"""The ASIC flow's figures for the configurations in the manual, so that `bench` need not wait.

`make figures` writes the file again, and tests hold the flow to it.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

from paircore.curves import built_in_curves
from paircore.machine import Machine, load_profile

RECORD = Path(__file__).with_suffix(".json")


@dataclass(frozen=True)
class Recorded:
    curve: str
    profile: str
    multiplier: str
    cycles: int
    kge: float
    mhz: float


def recorded_figures() -> list[Recorded]:
    return [Recorded(**row) for row in json.loads(RECORD.read_text(encoding="utf-8"))]


def recorded_for(machine: Machine) -> Recorded | None:
    """A user's file may have a built-in's name, so names alone do not decide."""
    for row in recorded_figures():
        named = (row.curve, row.multiplier) == (machine.curve.name, machine.multiplier)
        if (
            named
            and machine.curve in built_in_curves()
            and machine.profile == load_profile(row.profile)
        ):
            return row
    return None
