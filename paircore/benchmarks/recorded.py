"""The record of the manual's figures, from which `bench` takes areas and clocks."""

from dataclasses import replace
from typing import Literal

import msgspec

from paircore.benchmarks.rows import BenchRow
from paircore.curves import built_in_curves
from paircore.machine import Machine, load_profile
from paircore.toolchain.tools import SOURCE_ROOT

RECORD = SOURCE_ROOT / "figures/record.json"
STALE_MARK, STALE = "†", "from an earlier revision of the design"


class Figures(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What one command gave."""

    kind: Literal["measured", "simulated", "estimated"]
    command: str
    values: dict[str, int | float]
    setting: str | None = None  # the tools or the processor, where they matter
    digest: str | None = None  # of what was synthesised
    stale: bool = False  # the present design has another digest


def read_record() -> dict[str, Figures]:
    return msgspec.json.decode(RECORD.read_bytes(), type=dict[str, Figures])


def with_area(row: BenchRow, machine: Machine) -> BenchRow:
    """A user's file may have a built-in's name, so names alone do not decide."""
    curve, profile = machine.curve, machine.profile
    found = read_record().get(f"asic/{curve.name}/{profile.name}/{machine.multiplier}")
    if not found or curve not in built_in_curves():
        return row
    if row.cycles is None or profile != load_profile(profile.name, curve.degree):
        return row
    kge, mhz, stale = found.values["kge"], found.values["mhz"], found.stale or None
    return replace(row, microseconds=round(row.cycles / mhz, 4), kge=kge, mhz=mhz, stale=stale)
