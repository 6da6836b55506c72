"""Runs one pairing on each combination of settings, and finds the Pareto front."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from paircore.benchmarks import samples
from paircore.benchmarks.grid import MULTIPLIER, Setting, changed, label, settings_of
from paircore.compiler.interpret import Interpreter
from paircore.curves import Curve
from paircore.errors import InputError, MismatchError
from paircore.exports.known_answer import pairing_bench
from paircore.gate_level.check import checked
from paircore.jobs.pairings import pair_rows, pairing_layout
from paircore.jobs.session import Job
from paircore.machine import DEFAULT_PROFILE, Machine, Profile, build_machine, load_profile
from paircore.microcode.design import Design
from paircore.synthesis import asic, pdk
from paircore.synthesis.core import mapped_core, target_mhz
from paircore.targets.core import Core
from paircore.toolchain.progress import activity, labelled
from paircore.toolchain.roms import pairing_rom


@dataclass(frozen=True)
class SweepRow:
    """The fields after `cycles` are None without synthesis."""

    settings: dict[str, int]  # every key of the profile
    multiplier: str
    cycles: int
    kge: float | None = None
    mhz: float | None = None
    microseconds: float | None = None
    pareto: bool | None = None

    def values_of(self, keys: Sequence[str]) -> dict[str, Setting]:
        return {key: self.multiplier if key == MULTIPLIER else self.settings[key] for key in keys}


@dataclass(frozen=True)
class Unbuilt:
    settings: dict[str, Setting]  # only those that were varied
    reason: str

    def __str__(self) -> str:
        return f"{label(self.settings)}: {self.reason}"


@dataclass(frozen=True)
class SweepResult:
    curve: str
    profile: str  # which gives the settings that were not varied
    on: str
    varied: list[str]
    rows: list[SweepRow]
    skipped: list[Unbuilt]


def swept(
    curve: Curve,
    base: Profile,
    grid: Sequence[Mapping[str, Setting]],
    *,
    multiplier: str | None,
    on: str,
    synth: bool,
) -> SweepResult:
    library = pdk.sg13g2() if synth else None
    answer = list(curve.gt) or _interpreted(curve)
    rows, skipped = [], []
    for number, changes in enumerate(grid, start=1):
        try:
            with labelled(f"{number} of {len(grid)}, {label(changes)}"):
                chosen = str(changes[MULTIPLIER]) if MULTIPLIER in changes else multiplier
                machine = build_machine(curve, changed(base, changes, curve.degree), chosen)
                rom = pairing_rom(machine)  # a row is of its own settings, or is skipped
                row = _simulated(machine, on, answer)
                if library:
                    folder = mapped_core(rom, library, target_mhz(machine))
                    checked(folder / "netlist.v", library, rom, pairing_bench(rom))
                    report = asic.Report.load(folder)
                    time = round(row.cycles / report.mhz, 4)
                    row = replace(row, kge=report.kge, mhz=report.mhz, microseconds=time)
                rows.append(row)
        except InputError as error:
            skipped.append(Unbuilt(dict(changes), str(error)))
        except MismatchError as error:
            raise MismatchError(f"{label(changes)}: {error}") from None
    if not rows:
        raise InputError(f"no combination can be built; the first is {skipped[0]}")
    rows = with_front(rows) if synth else rows
    return SweepResult(curve.name, base.name, on, list(grid[0]), rows, skipped)


def _simulated(machine: Machine, on: str, answer: list[int]) -> SweepRow:
    core = Core(machine, on, Design.of(machine))
    (task,) = samples.pair_tasks(core, pairing_layout(core.design), samples.pairs(machine.curve, 1))
    got = core.run(task)
    if got.fault or got.numbers != answer:
        raise MismatchError("the pairing of the generators differs from its known answer")
    assert got.cycles is not None
    return SweepRow(settings_of(machine.profile), machine.multiplier, got.cycles)


def _interpreted(curve: Curve) -> list[int]:
    """The answer where a curve file gives none: from plain integers, with no compiler or core."""
    design = Design(curve, load_profile(DEFAULT_PROFILE, curve.degree).registers)
    job = Job(pairing_layout(design), pair_rows(samples.pairs(curve, 1), samples.PLACE))
    inputs = [number for piece in job.pieces() for number in (*piece.numbers, *piece.flags)]
    with activity(f"Computing the pairing of the generators of {curve.name}"):
        return Interpreter(job.layout.source(design), inputs, items=1).run(job.layout.entry)


def with_front(rows: Sequence[SweepRow]) -> list[SweepRow]:
    """A row is on the front unless another is better in area or time, and no worse in either."""
    costs = [(row.kge or 0, row.microseconds or 0) for row in rows]
    return [
        replace(row, pareto=not any(a <= area and t <= time for a, t in {*costs} - {(area, time)}))
        for row, (area, time) in zip(rows, costs, strict=True)
    ]
