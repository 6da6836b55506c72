"""The core beside Table 4 of Fan et al., on their curve."""

from dataclasses import dataclass
from typing import Unpack

from paircore.benchmarks import samples
from paircore.benchmarks.published import FAN_CURVE, FAN_CYCLES
from paircore.compiler.replay import replay
from paircore.errors import InputError
from paircore.jobs.pairings import pairing_layout
from paircore.machine.isa import PRODUCTS
from paircore.microcode.programs.building_blocks import BLOCKS, building_blocks_program
from paircore.microcode.programs.pairings import PAIRINGS
from paircore.targets.choice import Where, choose_target
from paircore.targets.core import SIMULATORS, Core, Job, simulate
from paircore.toolchain.roms import Rom, compiled


@dataclass(frozen=True)
class Row:
    name: str
    products: int  # in Fp
    cycles: float  # simulated
    published: int | None


def table4(**where: Unpack[Where]) -> list[Row]:
    core = choose_target(FAN_CURVE, **where)
    if not isinstance(core, Core):
        raise InputError(f"Table 4 counts a core's cycles; choose {' or '.join(SIMULATORS)}")
    machine = core.machine
    blocks = compiled(building_blocks_program, machine)
    jobs = [Job(entry, options=run) for entry in range(len(BLOCKS)) for run in (0, 1)]
    outcomes = iter(simulate(blocks, jobs, core.on))
    rows = []
    for entry, (name, block) in enumerate(BLOCKS.items()):
        idle, busy = next(outcomes), next(outcomes)
        products = _products(blocks, entry, options=1)
        name, runs = ("Fp product", products) if name == "products" else (name, block.count)
        cycles = (busy.cycles - idle.cycles) / runs
        rows.append(Row(name, products // runs, cycles, FAN_CYCLES[name]))
    generators = samples.pairs(machine.curve, 1)
    for name in PAIRINGS[:1] if machine.profile.suite else PAIRINGS:  # a suite has only the first
        (task,) = samples.pair_tasks(core, pairing_layout(core.design, name), generators)
        result, rom = core.run(task), core.rom(task.source)
        products = _products(rom, rom.image.entries.index(name), task.options)
        assert result.cycles is not None
        rows.append(Row(name, products, result.cycles, FAN_CYCLES.get(name)))
    return rows


def _products(rom: Rom, entry: int, options: int) -> int:
    steps = replay(rom.image, rom.machine, entry, 1, options)
    return sum(PRODUCTS.get(step.instruction.opcode, 0) for step in steps)
