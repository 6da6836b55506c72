"""From the names that users give to a machine, or to a target that runs jobs."""

from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from paircore.curves import DEFAULT_CURVE, Curve
from paircore.errors import InputError
from paircore.formats.curve_file import load_curve
from paircore.formats.output import require_writable
from paircore.formats.place import require_choice
from paircore.machine import DEFAULT_PROFILE, Machine, Profile, build_machine, load_profile
from paircore.microcode.costs import CPU_COSTS
from paircore.microcode.design import COORDINATES, SQUARINGS, Design
from paircore.targets.core import SIMULATORS, Core
from paircore.targets.cpu import STORAGE_WORDS, Cpu
from paircore.targets.waves import wave_outputs
from paircore.toolchain.cpus import ARCHITECTURES
from paircore.toolchain.library import kernels_for

BACK_ENDS = (*SIMULATORS, *ARCHITECTURES)
KERNELS = ("portable", "asm", "neon", "hmm")


class Where(TypedDict, total=False):
    """The keywords with which every public function chooses its target."""

    on: str  # one of BACK_ENDS; the RTL by default
    profile: str | Path | None  # an image's own, or else the default
    multiplier: str | None  # a core's
    kernel: str | None  # a CPU's field arithmetic


def configure(
    curve: str | Path | Curve | None = None,
    profile: str | Path | None = None,
    multiplier: str | None = None,
) -> Machine:
    chosen = chosen_curve(curve)
    return build_machine(chosen, chosen_profile(profile, chosen), multiplier)


def chosen_curve(curve: str | Path | Curve | None) -> Curve:
    return load_curve(DEFAULT_CURVE if curve is None else curve)


def chosen_profile(profile: str | Path | None, curve: Curve) -> Profile:
    return load_profile(DEFAULT_PROFILE if profile is None else profile, curve.degree)


def choose_target(
    curve: str | Path | Curve | None = None,
    on: str = SIMULATORS[0],
    profile: str | Path | None = None,
    multiplier: str | None = None,
    kernel: str | None = None,
    *,
    coordinates: str = COORDINATES[0],
    squaring: str | None = None,
    waves: str | Path | None = None,
) -> Core | Cpu:
    """What is left as None is the back end's own best choice."""
    require_choice("back end", on, BACK_ENDS)
    require_choice("coordinates", coordinates, COORDINATES)
    if squaring is not None:
        require_choice("squaring", squaring, SQUARINGS)
    curve = chosen_curve(curve)
    if coordinates == "affine":
        curve.require_degree_12("--coordinates affine")
    if waves is not None and on != "rtl":
        raise InputError("waves come from the RTL; leave out --on, or use --on rtl")
    if waves is not None:
        require_writable(*wave_outputs(waves))
    if on in ARCHITECTURES:
        if multiplier is not None:
            raise InputError(f"--multiplier is for the core; on {on}, choose with --kernel")
        # A CPU has no use for a profile, but a slip is still a slip.
        if chosen_profile(profile, curve).hardened:
            raise InputError(f"only a core can be hardened, and not {on}; use --on rtl or model")
        design = Design(curve, STORAGE_WORDS, coordinates, squaring or "compressed", CPU_COSTS)
        return _cpu(on, design, kernel)
    if kernel is not None:
        raise InputError(f"--kernel is for a CPU; on {on}, choose with --multiplier")
    machine = configure(curve, profile, multiplier)
    design = replace(Design.of(machine), coordinates=coordinates, squaring=squaring)
    return Core(machine, on, design, None if waves is None else Path(waves))


def _cpu(on: str, design: Design, kernel: str | None) -> Cpu:
    architecture = ARCHITECTURES[on]
    kernels = kernels_for(architecture, design.curve)
    if kernel is None:
        kernel = next(each for each in kernels if architecture.can_run(each))
    require_choice("kernel", kernel, KERNELS)
    if kernel not in kernels:
        raise InputError(
            f"no {kernel} kernel for {design.curve.name} on {on}; choose from {', '.join(kernels)}"
        )
    return Cpu(architecture, design, kernel)
