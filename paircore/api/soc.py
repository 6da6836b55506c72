"""The core beside a RISC-V processor, against that processor alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from paircore.api.export import export
from paircore.curves import Curve
from paircore.errors import InputError
from paircore.formats.place import require_choice
from paircore.machine import DEFAULT_PROFILE
from paircore.microcode.programs.catalog import SUITE
from paircore.riscv_system.comparison import Outcome, outcomes
from paircore.riscv_system.firmware import RV32
from paircore.riscv_system.operations import OPERATIONS
from paircore.riscv_system.simulator import required_tools
from paircore.targets.choice import Where, choose_target, chosen_curve
from paircore.targets.cpu import Cpu
from paircore.toolchain.cache import cached
from paircore.toolchain.tools import PACKAGE, SOURCE_ROOT

SOC_CURVE = "bls12-381"  # the one that has every operation

_EXPORTED = [PACKAGE, *(SOURCE_ROOT / name for name in ("rtl", "sim", "firmware", "boards/litex"))]


@dataclass(frozen=True)
class SocRow:
    operation: str
    with_core: int  # the processor's cycles
    without_core: int | None
    correct: bool
    firmware_bytes: int  # with the core
    firmware_bytes_without_core: int | None


@dataclass(frozen=True)
class SocResult:
    curve: str
    profile: str
    kernel: str | None  # the processor's field arithmetic, where it ran alone
    rows: tuple[SocRow, ...]
    skipped: dict[str, str]  # the operations that the curve lacks, and why


def soc(
    *,
    curve: str | Path | None = None,
    operations: Sequence[str] = (),
    without_core: bool = True,
    kernel: str | None = None,
) -> SocResult:
    """Runs the same firmware on a simulated VexRiscv system, with the core and without it.

    By default it runs every operation that the curve has. The runs without the core take minutes.
    """
    chosen = chosen_curve(SOC_CURVE if curve is None else curve)
    names, skipped = _choose([operations] if isinstance(operations, str) else operations, chosen)
    if kernel is not None and not without_core:
        raise InputError("--kernel is for the runs without the core; leave it out, or allow them")
    cpu = choose_target(chosen, RV32.name, kernel=kernel)
    assert isinstance(cpu, Cpu)
    tools = [*required_tools(), RV32.tool("cc").identity]
    if without_core:
        RV32.qemu()

    profile = SUITE if chosen.degree == 12 else DEFAULT_PROFILE  # the others have only pairings
    model = choose_target(chosen, "model", profile)
    cases = {name: OPERATIONS[name].cases(model) for name in names}

    def exported(where: Where) -> Path:
        def write(folder: Path) -> None:
            export(folder, curve=chosen, **where)

        return cached("export", [repr(chosen), repr(where), *tools, *_EXPORTED], write)

    aided = outcomes(cases, exported({"profile": profile}), has_core=True)
    alone = {}
    if without_core:
        library = exported({"profile": profile, "on": RV32.name, "kernel": cpu.kernel})
        if cpu.integer_words != model.integer_words:  # then stored words do not carry over
            cases = {name: OPERATIONS[name].cases(cpu) for name in names}
        alone = outcomes(cases, library, has_core=False)
    rows = tuple(_row(name, aided[name], alone.get(name)) for name in names)
    return SocResult(chosen.name, profile, cpu.kernel if without_core else None, rows, skipped)


def _choose(operations: Sequence[str], curve: Curve) -> tuple[list[str], dict[str, str]]:
    """An operation that the curve lacks is an error only if it was asked for."""
    for name in operations:
        require_choice("operation", name, list(OPERATIONS))
    wanted = [name for name in OPERATIONS if name in (operations or OPERATIONS)]
    skipped = {name: why for name in wanted if (why := OPERATIONS[name].lacking(curve))}
    if operations and skipped:
        name, why = next(iter(skipped.items()))
        raise InputError(f"no {name} on {curve.name}: {why}")
    return [name for name in wanted if name not in skipped], skipped


def _row(name: str, aided: Outcome, alone: Outcome | None) -> SocRow:
    if alone is None:
        return SocRow(name, aided.cycles, None, aided.correct, aided.firmware_bytes, None)
    sizes = aided.firmware_bytes, alone.firmware_bytes
    return SocRow(name, aided.cycles, alone.cycles, aided.correct and alone.correct, *sizes)
