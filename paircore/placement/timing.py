"""OpenSTA on a placed netlist, with its estimated wires and IHP's margins."""

import re
from dataclasses import dataclass

from paircore.errors import ToolError
from paircore.placement import technology, trees, wires
from paircore.placement.die import Die, Pin
from paircore.synthesis.timing import CLOCK, Timer, critical_path, driver_slacks, tagged

SPEF = "placed.spef"

_MARGINS = f"""\
set_clock_uncertainty {technology.UNCERTAINTY_NS} [get_clocks clk]
set_timing_derate -early {1 - technology.DERATE}
set_timing_derate -late {1 + technology.DERATE}
set_load {technology.OUTPUT_PF} [all_outputs]
"""

_PRINT_HOLD = """\
foreach pin [get_pins {NAME/*}] {
  set vertex [lindex [$pin vertices] 0]
  if {$vertex eq "" || $vertex eq "NULL" || [$pin is_driver] || [$vertex is_clock]} continue
  set path [sta::vertex_worst_slack_path $vertex min]
  if {$path ne "NULL"} { puts "@hold [get_full_name $pin] [$path slack]" }
}"""


@dataclass(frozen=True)
class Slacks:
    """In nanoseconds."""

    worst: float
    nets: dict[int, float]
    ends: dict[Pin, float]  # the inputs of registers and macros
    holds: dict[Pin, float]  # the inputs of macros
    critical_path: str

    @property
    def hold(self) -> float:
        return min(self.holds.values(), default=0)


def margins(die: Die) -> str:
    """As SDC, to follow the constraints of synthesis."""
    driven = f"set_driving_cell -lib_cell {trees.input_driver(die.library).name}"
    ports = (port for port in die.netlist.inputs if port != CLOCK)
    return _MARGINS + "".join(f"{driven} [get_ports {port}]\n" for port in ports)


def measure(die: Die, timer: Timer) -> Slacks:
    """Leaves the netlist, its constraints and its parasitics in the timer's folder."""
    (timer.scratch / SPEF).write_text(wires.spef(die))
    instances = die.netlist.identifiers()
    commands = [margins(die), "puts @wires", f"read_spef {SPEF}", "print_worst_slack placed"]
    commands += ["print_driver_slacks", "print_endpoint_slacks", "print_critical_path"]
    commands += [_PRINT_HOLD.replace("NAME", k) for k, v in instances.items() if die.is_macro(v)]
    log = timer.run(die.netlist, *commands)
    # A net that OpenSTA cannot find would count as having no wire.
    if warning := re.search(r"^Warning.*", log.partition("@wires")[2], re.M):
        raise ToolError(f"sta could not use the wires: {warning[0]}")

    def by_pin(tag: str) -> dict[Pin, float]:
        paths = ((path.rpartition("/"), slack) for path, slack in tagged(log, tag).items())
        return {Pin(instances.get(owner), pin): slack * 1e9 for (owner, _, pin), slack in paths}

    worst, path = tagged(log, "placed")["-"] * 1e9, critical_path(instances, log)
    return Slacks(worst, driver_slacks(die.netlist, log), by_pin("endpoint"), by_pin("hold"), path)
