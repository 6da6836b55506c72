"""The ECP5 placer. nextpnr is the judge of its sites, and of the delays that it adds up."""

import json
import re
from itertools import permutations

import numpy as np
import pytest

from paircore.synthesis import fpga
from paircore.synthesis.fpga_placer.delays import longest_path
from paircore.synthesis.fpga_placer.design import Design
from paircore.synthesis.fpga_placer.device import BLOCK_SITES, DSP, FF, LUT, RAM, Site
from paircore.synthesis.fpga_placer.express import keep_open_pins
from paircore.synthesis.fpga_placer.flip_flops import add_copies, detach_late
from paircore.synthesis.fpga_placer.flow import place
from paircore.synthesis.fpga_placer.legalising import Fabric, nearest_sites
from paircore.synthesis.fpga_placer.refining import refine
from paircore.synthesis.fpga_placer.timing import Timing
from paircore.toolchain.tools import find_tool
from tests.support.synthesis import require

TOY = """
module toy (input logic clk_i, rst_i, input logic [9:0] a_i, b_i, output logic y_o);
  logic [9:0] words[1024], word;
  logic [199:0] sum;
  logic flip;
  always_ff @(posedge clk_i) begin
    words[a_i] <= b_i;
    word <= words[b_i];
    flip <= ^a_i;
    if (rst_i) sum <= '0;
    else if (a_i[0]) sum <= (flip ? sum >> 1 : sum) + 200'(20'(word) * 20'(a_i));
  end
  assign y_o = ^sum;
endmodule
"""


def cell(kind, inputs, outputs, **parameters):
    return {
        "type": kind,
        "parameters": parameters,
        "attributes": {},
        "connections": {pin: [net] for pin, net in (inputs | outputs).items()},
        "port_directions": dict.fromkeys(inputs, "input") | dict.fromkeys(outputs, "output"),
    }


def module(cells):
    return {"cells": dict(enumerate(cells)), "netnames": {"last": {"bits": [9999]}}}


def test_the_device_has_as_many_blocks_as_its_data_sheet():
    capacity = fpga.FAMILIES["ecp5"].capacity
    assert len(set(BLOCK_SITES[DSP])) == capacity["dsps"]
    assert len(set(BLOCK_SITES[RAM])) == capacity["brams"]


@pytest.mark.parametrize("seed", range(10))
def test_no_other_choice_of_sites_is_nearer(seed):
    random = np.random.default_rng(seed)
    places = random.uniform(3, 6, (2, 4))
    sites = [Site(*random.integers(0, 9, 2), str(n)) for n in range(6)]

    def cost(chosen):
        return ((places.T - [site[:2] for site in chosen]) ** 2).sum()

    chosen = nearest_sites(places, sites)
    assert len(set(chosen)) == 4
    assert cost(chosen) == pytest.approx(min(map(cost, permutations(sites, 4))))


def test_a_tile_has_one_reset_and_a_slice_one_enable():
    ffs = [cell(FF, {"LSR": n % 2, "CE": n % 3}, {}) for n in range(60)]
    fabric = Fabric()
    for piece in Design(module(ffs)).pieces:
        fabric.add(piece, 30, 30)
    assert len(set(fabric.sites.values())) == len(ffs)
    resets, enables = {}, {}
    for ff, (x, y, name) in fabric.sites.items():
        assert resets.setdefault((x, y), ff.inputs["LSR"]) == ff.inputs["LSR"]
        assert enables.setdefault((x, y, name.split(".")[0]), ff.inputs["CE"]) == ff.inputs["CE"]


def test_every_reader_of_a_copied_flip_flop_gets_the_same_value():
    shared = {"CLK": 1, "CE": 2, "LSR": 3}
    tables = [cell(LUT, {"A": 5, "B": 2}, {"F": 100 + n}) for n in range(300)]
    netlist = module([cell(FF, {"DI": 100} | shared, {"Q": 5}, SD="1 ", REGSET="SET"), *tables])
    places = add_copies(netlist, Design(netlist), np.random.default_rng(0).random((2, 301)))
    design = Design(netlist)
    read = {design.cells[design.drivers[it.inputs["A"]]] for it in design.cells if it.kind == LUT}
    copies = [ff for ff in read if ff.outputs != {"Q": 5}]
    assert len(read) - 1 == len(copies) == len(places) == 3
    for ff in copies:
        assert (ff.inputs, ff.parameters) == ({"M": 100} | shared, {"SD": "0 ", "REGSET": "SET"})
    assert all(table["connections"]["B"] == [2] for table in tables)


def relay(tables):
    """A flip-flop, one table, a second flip-flop, so many tables in a row, and a third."""
    row = [cell(LUT, {"A": 10 + n}, {"F": 11 + n}) for n in range(tables)]
    return module(
        [
            cell(FF, {"M": 99}, {"Q": 2}, SD="0 "),
            cell(LUT, {"A": 2}, {"F": 3}),
            cell(FF, {"DI": 3}, {"Q": 10}, SD="1 "),
            *row,
            cell(FF, {"DI": 10 + tables}, {"Q": 4}, SD="1 "),
        ]
    )


@pytest.mark.parametrize(("tables", "pin", "setting"), [(1, "DI", "1 "), (9, "M", "0 ")])
def test_a_flip_flop_leaves_its_table_only_for_a_later_path(tables, pin, setting):
    netlist = relay(tables)
    design = Design(netlist)
    detach_late(design, Timing(design), np.zeros((2, len(design.cells))))
    middle, last = netlist["cells"][2], netlist["cells"][3 + tables]
    assert (middle["connections"], middle["parameters"]) == ({pin: [3], "Q": [10]}, {"SD": setting})
    assert "DI" in last["connections"]


def test_refining_shortens_the_longest_path_and_shares_no_site():
    design, fabric, random = Design(relay(20)), Fabric(), np.random.default_rng(0)
    for piece in design.pieces:
        fabric.add(piece, *random.uniform(25, 40, 2))

    def longest():
        return Timing(design).update(np.transpose([fabric.sites[it][:2] for it in design.cells]))

    before = longest()
    refine(design, Timing(design), fabric)
    assert longest() < 0.6 * before
    assert len(set(fabric.sites.values())) == len(design.cells)


@pytest.fixture
def nextpnr(tmp_path):
    """Runs it beside the toy's netlist."""
    require("yosys", "nextpnr-ecp5")
    (tmp_path / "toy.sv").write_text(TOY)
    script = "read_verilog -sv toy.sv; synth_lattice -family ecp5 -nowidelut -json toy.json"
    find_tool("yosys").run("-q", "-p", script, cwd=tmp_path)
    options = (*fpga.FAMILIES["ecp5"].route, "--timing-allow-fail")
    return lambda more: find_tool("nextpnr-ecp5").run(*options, *more.split(), cwd=tmp_path)


@pytest.mark.slow
def test_two_runs_of_nextpnr_keep_the_clock_and_the_settings_of_one(nextpnr, tmp_path):
    def read(name):
        return (tmp_path / name).read_text()

    def ties(name):
        return sorted(re.findall(r"enum: CIB\.J\w+MUX [01]", read(name)))

    nextpnr("--json toy.json --pack-only --write packed.json --sdf packed.sdf")
    design, toy = json.loads(read("packed.json")), json.loads(read("toy.json"))
    (placed,) = design["modules"].values()
    place(placed)
    keep_open_pins(placed)
    # A block's site decides which wires tie its pins, so both runs get the same sites.
    for name, block in toy["modules"]["toy"]["cells"].items():
        if block["type"] in BLOCK_SITES:
            block["attributes"]["BEL"] = placed["cells"][name]["attributes"]["BEL"]
    for name, netlist in (("placed.json", design), ("toy.json", toy)):
        (tmp_path / name).write_text(json.dumps(netlist))

    log = nextpnr("--json toy.json --write whole.json --sdf whole.sdf --textcfg whole.config")
    again = nextpnr("--json whole.json --no-pack --no-place --sdf again.sdf")
    whole, misread = (
        float(re.findall(r"Max frequency .*: ([\d.]+) MHz", x)[-1]) for x in (log, again)
    )
    assert misread < 0.9 * whole
    for cells, mhz in (("packed.sdf", whole), ("again.sdf", misread)):
        _, picoseconds = longest_path(read(cells), read("again.sdf"))[-1]
        assert 1e6 / picoseconds == pytest.approx(mhz, abs=0.01)

    nextpnr("--json placed.json --no-pack --textcfg placed.config")
    assert ties("placed.config") == ties("whole.config") != []
