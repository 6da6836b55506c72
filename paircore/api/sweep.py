"""Tries every combination of some profile settings."""

from pathlib import Path

from paircore.benchmarks import sweep_files
from paircore.benchmarks.drawing import require_plottable
from paircore.benchmarks.grid import MULTIPLIER, Vary, combinations
from paircore.benchmarks.sweep import SweepResult, swept
from paircore.errors import InputError
from paircore.formats.output import Output, require_writable
from paircore.formats.place import require_choice
from paircore.machine.profile import profile_file
from paircore.targets.choice import configure
from paircore.targets.core import SIMULATORS

DEFAULT_SIMULATOR = "model"  # it counts the RTL's cycles, without a Verilator build for each row


def sweep(
    vary: Vary,
    *,
    curve: str | Path | None = None,
    profile: str | Path | None = None,
    multiplier: str | None = None,
    on: str = DEFAULT_SIMULATOR,
    synth: bool = False,
    csv: str | Path | None = None,
    plot: str | Path | None = None,
) -> SweepResult:
    """`vary` is such as `{"registers": [64, 128]}`, and `profile` gives the other settings.

    A combination that cannot be built is listed in `skipped`.
    """
    require_choice("back end", on, SIMULATORS)
    base = configure(curve, profile, multiplier)
    grid = combinations(vary, base.profile)
    if multiplier is not None and MULTIPLIER in grid[0]:
        raise InputError("choose --multiplier or --vary multiplier, not both")
    if plot is not None:
        require_plottable(plot)
    inputs = [curve, profile and profile_file(profile)]
    wanted = (csv, sweep_files.SHEET), (plot, sweep_files.PLOT)
    require_writable(*(Output(p, kind, inputs=inputs) for p, kind in wanted if p is not None))
    result = swept(base.curve, base.profile, grid, multiplier=multiplier, on=on, synth=synth)
    if csv is not None:
        sweep_files.write_csv(result, csv)
    if plot is not None:
        sweep_files.plot(result, plot)
    return result
