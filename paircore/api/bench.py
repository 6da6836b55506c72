"""One table of our cores and the published designs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from paircore.api.configuration import configure
from paircore.api.pairing import power_options
from paircore.api.published import ASICS, FAN_CURVE
from paircore.api.recorded import recorded_for
from paircore.api.stream import Stream
from paircore.backends.images import Rom, pairing_rom
from paircore.backends.simulate import Core
from paircore.backends.target import Answer
from paircore.compiler.replay import replay
from paircore.errors import InputError
from paircore.formats import Pair
from paircore.formats.place import Place, quote
from paircore.machine import profile_names
from paircore.machine.isa import PRODUCTS
from paircore.microcode.design import Design
from paircore.microcode.pairings import PAIRINGS, pairing_program, pairings_on

OPERATIONS = ("pairing", *PAIRINGS[1:])  # `pairing` is optimal ate


@dataclass(frozen=True)
class BenchRow:
    curve: str
    operation: str
    system: str
    source: str
    cycles: int | None
    microseconds: float | None
    kge: float | None
    mhz: float | None
    instructions: None = None  # a CPU's; none runs here


@dataclass(frozen=True)
class SubroutineRow:
    """Of one optimal ate pairing."""

    system: str
    subroutine: str
    cycles: int
    products: int  # in Fp
    utilisation: float  # of the multiplier; above 1 where a subroutine leaves work to the next


@dataclass(frozen=True)
class BenchResult:
    rows: list[BenchRow]
    subroutines: list[SubroutineRow]


def bench(
    *,
    curve: str | Path | None = None,
    profiles: Sequence[str | Path] = (),
    operations: Sequence[str] = (),
    multiplier: str | None = None,
    gt_power: str = "exact",
    on: str = "rtl",
) -> BenchResult:
    """Simulates pairings of the generators, without validation; by default on every profile.

    Area and clock are those recorded from the ASIC flow, where there are any.
    """
    if unknown := [name for name in operations if name not in OPERATIONS]:
        raise InputError(
            f"unknown operation {quote(unknown[0])}; choose from {', '.join(OPERATIONS)}"
        )
    chosen, options = configure(curve).curve, power_options(gt_power)
    machines = [configure(chosen, profile, multiplier) for profile in profiles or profile_names()]
    available = dict(zip(OPERATIONS, pairings_on(chosen), strict=False))
    if missing := [name for name in operations if name not in available]:
        raise InputError(f"no {missing[0]} on {chosen.name}; choose from {', '.join(available)}")
    wanted = operations or list(available)
    result = BenchResult([], [])
    for machine in machines:
        rom, system = pairing_rom(machine), machine.profile.name
        stream = Stream(Core(machine, on, Design.of(machine)))
        stream.pairs([Pair(chosen.g1, chosen.g2)], Place("generators"))
        record = recorded_for(machine)
        kge, mhz = (record.kge, record.mhz) if record else (None, None)
        for name in wanted:
            outcome = stream.run(stream.task(pairing_program, available[name], 1, options))
            assert outcome.cycles is not None
            time = mhz and round(outcome.cycles / mhz, 1)
            row = BenchRow(chosen.name, name, system, "simulated", outcome.cycles, time, kge, mhz)
            result.rows.append(row)
            if name == OPERATIONS[0]:
                result.subroutines.extend(
                    _breakdown(rom, outcome, sum(1 << bit for bit in options))
                )
    result.rows.extend(
        BenchRow(
            d.curve,
            d.pairing,
            d.system,
            "published",
            d.cycles,
            round(1000 * d.milliseconds),
            d.kge,
            d.mhz,
        )
        for d in ASICS
        if chosen.name in (d.curve, FAN_CURVE) and d.pairing in wanted
    )
    return result


def _breakdown(rom: Rom, outcome: Answer, options: int) -> Iterator[SubroutineRow]:
    machine = rom.machine
    products: Counter[str] = Counter()
    for step in replay(rom.image, machine, 0, 1, options):
        for name in (rom.image.notes[step.pc].routine, "total"):
            products[name] += PRODUCTS.get(step.instruction.opcode, 0)
    for name, cycles in (
        *outcome.subroutines.items(),
        ("total", sum(outcome.subroutines.values())),
    ):
        busy = products[name] * machine.arithmetic.interval
        yield SubroutineRow(
            machine.profile.name, name, cycles, products[name], round(busy / cycles, 3)
        )
