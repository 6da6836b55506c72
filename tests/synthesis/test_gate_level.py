"""Mapped netlists compute a whole pairing, and a faulty one is found out."""

import re
from dataclasses import replace

import pytest

from paircore.errors import InputError, MismatchError
from paircore.exports.known_answer import pairing_bench
from paircore.synthesis.core import mapped_core, target_mhz
from paircore.targets.choice import configure
from paircore.targets.core import Job
from paircore.targets.testbench import Bench
from paircore.toolchain.roms import pairing_rom
from paircore.toolchain.tools import SOURCE_ROOT
from tests.support.gate_level import simulate_netlist
from tests.support.synthesis import require, sg13g2

# With the core's ports: busy for one cycle, in which it echoes a word.
ECHO = """
  toy_dff u_busy (.clk_i, .rst_ni, .d(start_i), .q(busy_o));
  toy_dff u_done (.clk_i, .rst_ni, .d(busy_o), .q(done_o));
  assign {in_ready_o, out_valid_o, out_data_o, error_o} = {{2{busy_o}}, in_data_i, FaultNone};
endmodule
"""
CELLS = """
module toy_dff (input clk_i, rst_ni, d, output logic q);
  always_ff @(posedge clk_i or negedge rst_ni) q <= rst_ni ? d : 0;
endmodule
"""


@pytest.mark.slow
@pytest.mark.parametrize("profile", ["compact", "fast"])
def test_the_mapped_core_computes_a_pairing(profile):
    require("yosys", "sta", "verilator")
    machine = configure(profile=profile)
    rom = pairing_rom(machine)
    netlist = mapped_core(rom, sg13g2(), target_mhz(machine)) / "netlist.v"
    bench = pairing_bench(rom)
    assert simulate_netlist(netlist, machine, bench) == bench.cycles


@pytest.mark.slow
def test_a_netlist_is_held_to_the_result_and_the_cycles(tmp_path):
    top = (SOURCE_ROOT / "rtl/paircore.sv").read_text()
    ports = re.findall(r"^ *((?:in|out)put .* \w+_n?[io])\b", top, re.M)
    netlist = tmp_path / "my netlist.v"
    netlist.write_text(f"module paircore import pc_config_pkg::*; ({', '.join(ports)});{ECHO}")
    (tmp_path / "cells.sv").write_text(CELLS)
    machine, bench = configure(), Bench(Job(words=[7]), results=[7], cycles=1, wipe_cycles=1)
    assert simulate_netlist(netlist, machine, bench) == 1
    with pytest.raises(MismatchError, match="word 0 is 00000007, not 00000006"):
        simulate_netlist(netlist, machine, replace(bench, results=[6]))
    with pytest.raises(MismatchError, match="1 cycles, not 2"):
        simulate_netlist(netlist, machine, replace(bench, cycles=2))


def test_a_netlist_needs_its_cell_models(tmp_path):
    (tmp_path / "netlist.v").touch()
    with pytest.raises(InputError, match=r"cells\.sv is missing"):
        simulate_netlist(tmp_path / "netlist.v", configure(), Bench(Job(), [], 0, 0))
