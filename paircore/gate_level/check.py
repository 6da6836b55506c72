"""Holds a netlist to a job's known answer, and plants wrong gates to see how much that shows."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random

from paircore.errors import MismatchError
from paircore.gate_level import hosts
from paircore.gate_level.fpga.reader import read_json
from paircore.gate_level.library_cells import LibraryLogic, as_c
from paircore.gate_level.logic import Logic
from paircore.gate_level.reader import read_verilog
from paircore.gate_level.simulator import LANES, Simulator
from paircore.synthesis import boolean
from paircore.synthesis.liberty import Cell
from paircore.synthesis.library import Library
from paircore.synthesis.netlist import Instance, Netlist
from paircore.targets.testbench import Bench
from paircore.toolchain.cache import cached
from paircore.toolchain.progress import activity
from paircore.toolchain.roms import Rom


@dataclass(frozen=True)
class Check:
    """Of a netlist that gave the model's results in the model's number of cycles."""

    cycles: int
    planted: int  # copies of the netlist that ran beside it, each with one wrong gate
    caught: int  # those of them that answered differently


Host = Callable[[Simulator], None]  # runs a job through the ports, and raises MismatchError


def checked(verilog: Path, library: Library, rom: Rom, bench: Bench) -> Check:
    """Raises MismatchError unless the ASIC netlist of a core passes."""

    def read() -> tuple[Logic, int]:
        netlist = read_verilog(verilog.read_text(), library.cells)
        wrong = planted(netlist, library)
        return LibraryLogic(netlist, wrong), len(wrong)

    return _checked(verilog, library.files, read, rom, bench, None)


def checked_fpga(
    netlist: Path, rom: Rom, bench: Bench, host: Host | None = None, host_files: Sequence[Path] = ()
) -> Check:
    """The same for an FPGA's netlist, in Yosys's JSON. A top of another kind needs its `host`."""

    def read() -> tuple[Logic, int]:
        circuit = read_json(netlist.read_text())
        return circuit, circuit.plant(LANES)

    return _checked(netlist, host_files, read, rom, bench, host)


def _checked(
    netlist: Path,
    files: Sequence[Path],
    read: Callable[[], tuple[Logic, int]],
    rom: Rom,
    bench: Bench,
    host: Host | None,
) -> Check:
    loadable = rom.image.loadable(rom.machine)

    def build(folder: Path) -> None:
        with activity(f"Simulating the gates of {rom.machine} for {bench.cycles:,} cycles"):
            logic, wrong = read()
            simulator = Simulator(logic)
            if rom.machine.profile.hardened:
                hosts.supply_entropy(simulator, bench)
            if host:
                host(simulator)
            elif "irq_o" in logic.outputs:
                hosts.run_axi(simulator, bench, loadable)
            else:
                hosts.run_bare(simulator, bench)
        check = Check(bench.cycles, wrong, simulator.differing.bit_count())
        (folder / "check.json").write_text(json.dumps(asdict(check)))

    files = (netlist, *files, Path(__file__).parent)
    try:
        folder = cached("gates", [bench.package(), loadable, *files], build)
    except MismatchError as error:
        raise MismatchError(f"{netlist} does not do what the RTL does: {error}") from None
    return Check(**json.loads((folder / "check.json").read_text()))


def planted(netlist: Netlist, library: Library) -> dict[Instance, str]:
    """For each spare lane, a random gate takes the function of another cell with as many inputs."""
    cells = [x for x in library.cells.values() if x.is_gate and len(x.inputs) > 1]
    tables = {x: boolean.truth_table(_function(x), list(x.inputs)) for x in cells}
    rivals = {
        cell: [x for x in cells if len(x.inputs) == len(cell.inputs) and tables[x] != tables[cell]]
        for cell in cells
    }
    gates = [instance for instance in netlist.instances if rivals.get(instance.cell)]
    random, formulas = Random(len(gates)), {}
    for lane, gate in enumerate(random.sample(gates, min(LANES - 1, len(gates))), start=1):
        rival = random.choice(rivals[gate.cell])
        pins = dict(zip(rival.inputs, gate.cell.inputs, strict=True))
        right, wrong = as_c(_function(gate.cell)), as_c(_renamed(_function(rival), pins))
        formulas[gate] = f"{right} & ~{1 << lane} | {wrong} & {1 << lane}"
    return formulas


def _function(gate: Cell) -> boolean.Expression:
    function = gate.outputs[gate.output]
    assert function is not None
    return function


def _renamed(function: boolean.Expression, names: dict[str, str]) -> boolean.Expression:
    match function:
        case (operator, left, right):
            return operator, _renamed(left, names), _renamed(right, names)
        case (operator, operand):
            return operator, _renamed(operand, names)
        case name:
            return names.get(name, name)
