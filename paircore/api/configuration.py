"""From the names that users give to a machine."""

from __future__ import annotations

from pathlib import Path

from paircore.curves import DEFAULT_CURVE, Curve
from paircore.formats.curve_file import load_curve
from paircore.machine import DEFAULT_PROFILE, Machine, build_machine, load_profile


def configure(
    curve: str | Path | Curve | None = None,
    profile: str | Path = DEFAULT_PROFILE,
    multiplier: str | None = None,
) -> Machine:
    chosen = load_curve(DEFAULT_CURVE if curve is None else curve)
    return build_machine(chosen, load_profile(profile), multiplier)
